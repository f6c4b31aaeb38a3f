"""The `plaudit` command, and how it ends."""

import errno
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter, UnknownCommandError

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

# Imports make many objects and no garbage. At Python's own rate, looking costs a tenth of a second.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = App(
    name="plaudit",
    help="How customers feel, what they praise and what they complain about.",
    help_epilogue="To start: plaudit report reviews.csv",
    help_format="plaintext",  # Markdown would load a parser, and double the wait.
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
_USAGES: dict[Callable[..., None], str] = {
    report: "FILE...",
    predict: "FILE... | --text TEXT",
    opinions: "FILE...",
    convert: "FILE...",
    train: "FILE... -o MODEL",
    evaluate: "FILE...",
    compare: "FILE...",
    serve: "",
    collect: "URL... -o PATH",
    vectors: "FILE... -o PATH",
}
for place, (command, usage) in enumerate(_USAGES.items()):
    usage = f"Usage: plaudit {command.__name__} [OPTIONS] {usage}"
    app.command(command, sort_key=place, usage=usage)


def main(arguments: list[str] | None = None) -> None:
    if arguments is None and sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        # No Chinese or Japanese argument or file name has a meaning in such a locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A terminal shows only its own encoding. Files and pipes get UTF-8 in any locale.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    compiling = logging.getLogger("plaudit.text.compiling")
    compiling.setLevel(logging.INFO)
    compiling.handlers = [logging.StreamHandler()]
    signal.signal(signal.SIGTERM, interrupt)
    try:
        app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        gc.freeze()  # Python would spend a fifth of a second collecting Numba's objects at exit.
    except KeyboardInterrupt as stop:
        sys.exit(128 + (signal.SIGTERM if signal.SIGTERM in stop.args else signal.SIGINT))
    except UnknownCommandError as error:
        given = (error.unused_tokens or [""])[0]
        _refuse(f"Name a command: plaudit report {given}" if os.path.exists(given) else error)  # noqa: PTH110
    except (PlauditError, CycloptsError) as error:
        _refuse(error)
    except OSError as error:
        _drop_output()
        if not _is_closed_pipe(error):
            cause = error.strerror or error
            _refuse(f"{error.filename}: {cause}." if error.filename else cause)
    except MemoryError:
        _refuse("Out of memory. Split the input, or save it as CSV or Parquet, which are streamed.")


def interrupt(number: int, _: object) -> NoReturn:
    """End as Ctrl-C does, which removes an unfinished output.

    Python drops any other exception that is raised while it works out a module's constants.
    """
    raise KeyboardInterrupt(number)


def _is_closed_pipe(error: OSError) -> bool:
    """As `plaudit ... | head` leaves it. Windows calls that an invalid argument."""
    is_invalid = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return is_invalid or isinstance(error, BrokenPipeError)


def _refuse(cause: object) -> NoReturn:
    say(f"plaudit: {cause}")
    sys.exit(2)


def _drop_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
