"""The command line: arguments in, a library call, output out."""

import gc
import io
import os
import sys
import warnings
from typing import Any

import click

from scrapefit.cli import changes, crawl, demo, fixtures, pages, pick, predict, schema, serve, train
from scrapefit.cli.output import say
from scrapefit.cli.verbose import verbose_option
from scrapefit.errors import DataWarning, Error, UsageError
from scrapefit.version import VERSION

_INTERRUPTED = 130
_WAVE_OF_IMPORTS = 50  # modules


def _note_debug(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.meta["debug"] = given or context.meta.get("debug", False)


def _debug_option() -> click.Option:
    return click.Option(["--debug"], is_flag=True, expose_value=False, callback=_note_debug, help="Show tracebacks.")


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def add_command(self, command: click.Command, name: str | None = None) -> None:
        command.params += [verbose_option(), _debug_option()]
        super().add_command(command, name)

    def invoke(self, context: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", DataWarning)
                warnings.showwarning = lambda message, *_: say(f"Note: {message}")
                return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            say("Interrupted. A crawl resumes when the same job is run again.")
            sys.stdout.flush()
            os._exit(_INTERRUPTED)  # all is saved; threads that wait on a slow site need not be waited for
        except Exception as error:
            if context.meta.get("debug"):
                raise
            unexpected = f"{type(error).__name__}: {error}. This is a fault in scrapefit; --debug shows where."
            say(f"Error: {error if isinstance(error, Error) else unexpected}")
            context.exit(2 if isinstance(error, UsageError) else 1)


@click.group(
    cls=_Commands, params=[verbose_option(), _debug_option()], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(VERSION, prog_name="scrapefit")
def main() -> None:
    """From web pages to a scored model, with one YAML file."""


_IN_THE_ORDER_OF_HELP = (
    demo.demo,
    crawl.run,
    crawl.crawl,
    changes.changes,
    train.train,
    predict.predict,
    serve.serve,
    pages.select,
    pages.tables,
    pages.init,
    pick.pick,
    fixtures.snapshot,
    fixtures.test,
    schema.schema,
)
for _command in _IN_THE_ORDER_OF_HELP:
    main.add_command(_command)


def _spare_imports_from_collection() -> None:
    """What a wave of imports has made lives to the end, so the collection that it sets off would find nothing."""
    modules = len(sys.modules)

    def freeze_after_imports(phase: str, _: object) -> None:
        nonlocal modules
        if phase == "start" and len(sys.modules) > modules + _WAVE_OF_IMPORTS:
            modules = len(sys.modules)
            gc.freeze()

    gc.callbacks.append(freeze_after_imports)


def console_script() -> None:
    """`main`, for a process that is ours alone, where collecting garbage less often saves a tenth of the time."""
    gc.set_threshold(50_000)
    _spare_imports_from_collection()
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # or NumPy's idle threads spin for 0.1 s once it is imported
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")  # Windows would give a pipe its legacy code page, which loses letters
    try:
        main(prog_name="scrapefit")
    finally:
        gc.freeze()  # the last collection, at exit, would only free what the system is about to
