"""Files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plaudit.errors import PlauditError

_OPEN_FILES = Path("/proc/self/fd")
_STANDARD_INPUT = 0


def expand_home(path: str | Path) -> Path:
    """`Path.expanduser` would fail on a name that only starts with a tilde, such as `~old.csv`."""
    return Path(path if os.path.lexists(path) else os.path.expanduser(path))  # noqa: PTH111


def check_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a place that must not or cannot be written, before any work is spent on it."""
    path = expand_home(path)
    if path.is_dir():
        raise PlauditError(f"{path} is a folder. Name a file to write, such as {path / 'out.csv'}.")
    if not path.resolve().parent.is_dir():
        raise PlauditError(f"There is no folder {path.parent}. Create it or write elsewhere.")
    if path.is_file() and any(_is_same(path, source) for source in (*inputs, _STANDARD_INPUT)):
        raise PlauditError(f"{path} is an input and would be overwritten. Choose another name.")


def _is_same(path: Path, source: str | Path | int) -> bool:
    with suppress(OSError, ValueError):
        return os.path.samestat(path.stat(), os.stat(source))  # noqa: PTH116
    return False


@contextmanager
def atomic_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` if the block ends without an error."""
    check_output(path, inputs=inputs)
    target = expand_home(path)
    if target.exists() and not target.is_file():  # A pipe or a device has no earlier content.
        with target.open("wb") as file:
            yield file
        return
    target = target.resolve()
    draft = target.with_name(f".plaudit-{os.urandom(8).hex()}.part")
    try:
        with _open_draft(draft) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not draft.exists():
                # Giving a descriptor makes Python call `linkat`, which follows the link.
                os.link(_OPEN_FILES / str(file.fileno()), draft, src_dir_fd=file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        try:
            draft.replace(target)
        except PermissionError:
            raise PlauditError(
                f"{path} cannot be replaced. If another program has it open, close it there."
            ) from None
    except OSError as error:
        if error.errno and error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def _open_draft(draft: Path) -> BinaryIO:
    """Where the system allows it, a file with no name yet: even `kill -9` then leaves nothing."""
    nameless = getattr(os, "O_TMPFILE", 0)
    if nameless and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(draft.parent, nameless | os.O_RDWR, 0o666), "w+b")
    return draft.open("x+b")
