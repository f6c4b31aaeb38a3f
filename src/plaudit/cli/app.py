"""The `plaudit` command, and how it ends."""

import gc
import io
import logging
import os
import signal
import sys
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from plaudit.cli.collect import collect
from plaudit.cli.compare import compare
from plaudit.cli.console import say
from plaudit.cli.convert import convert
from plaudit.cli.evaluate import evaluate
from plaudit.cli.opinions import opinions
from plaudit.cli.predict import predict
from plaudit.cli.report import report
from plaudit.cli.serve import serve
from plaudit.cli.train import train
from plaudit.cli.vectors import vectors
from plaudit.errors import PlauditError

app = App(
    name="plaudit",
    help="How customers feel, what they praise and what they complain about.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
COMMANDS = report, predict, opinions, convert, train, evaluate, compare, collect, serve, vectors
for command in COMMANDS:
    app.command(command)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows only its own encoding. Files and pipes get UTF-8 in any locale.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    compiling = logging.getLogger("plaudit.text.compiling")
    compiling.setLevel(logging.INFO)
    compiling.handlers = [logging.StreamHandler()]
    # Leaving by an exception lets an unfinished output be removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        gc.freeze()  # Python would spend a fifth of a second collecting Numba's objects at exit.
    except BrokenPipeError:
        _drop_output()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (PlauditError, CycloptsError) as error:
        _refuse(error)
    except OSError as error:
        _drop_output()
        cause = error.strerror or error
        _refuse(f"{error.filename}: {cause}." if error.filename else cause)
    except MemoryError:
        _refuse("Out of memory. Split the input, or save it as CSV or Parquet, which are streamed.")


def _refuse(cause: object) -> NoReturn:
    say(f"plaudit: {cause}")
    sys.exit(2)


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
