"""`-v`: the library's log, on standard error."""

import logging

import click

from scrapefit.cli.output import say
from scrapefit.terminal_text import printable


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(printable(self.format(record)))


def verbose_option() -> click.Option:
    help_text = "Show each request, retry and decision."
    return click.Option(["-v", "--verbose"], is_flag=True, expose_value=False, callback=_show_log, help=help_text)


def _show_log(context: click.Context, _: click.Parameter, given: bool) -> None:
    if not given or context.meta.get("verbose"):
        return
    context.meta["verbose"] = True
    logger, handler = logging.getLogger("scrapefit"), _Saying()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    context.call_on_close(lambda: logger.removeHandler(handler))
    context.call_on_close(lambda: logger.setLevel(logging.NOTSET))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
