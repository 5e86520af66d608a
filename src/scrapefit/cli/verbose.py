"""`-v`: the library's log, on standard error."""

import click

from scrapefit.cli.output import say
from scrapefit.terminal_text import printable


def verbose_option() -> click.Option:
    help_text = "Show each request, retry and decision."
    return click.Option(["-v", "--verbose"], is_flag=True, expose_value=False, callback=_show_log, help=help_text)


def _show_log(context: click.Context, _: click.Parameter, given: bool) -> None:
    if not given or context.meta.get("verbose"):
        return
    import logging

    class Saying(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            say(printable(self.format(record)))

    context.meta["verbose"] = True
    logger, handler = logging.getLogger("scrapefit"), Saying()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    context.call_on_close(lambda: logger.removeHandler(handler))
    context.call_on_close(lambda: logger.setLevel(logging.NOTSET))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
