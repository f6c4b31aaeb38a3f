"""Files that appear whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from plaudit.errors import PlauditError

_OPEN_FILES = Path("/proc/self/fd")


def check_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse a place that must not or cannot be written, before any work is spent on it."""
    path = Path(path).expanduser()
    if path.is_dir():
        raise PlauditError(f"{path} is a folder. Name a file to write, such as {path / 'out.csv'}.")
    if not path.resolve().parent.is_dir():
        raise PlauditError(f"There is no folder {path.parent}. Create it or write elsewhere.")
    sources = map(Path, (*inputs, "/dev/stdin"))
    if path.is_file() and any(source.exists() and path.samefile(source) for source in sources):
        raise PlauditError(f"{path} is an input and would be overwritten. Choose another name.")


@contextmanager
def atomic_output(path: str | Path, *, inputs: Iterable[str | Path] = ()) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` if the block ends without an error."""
    check_output(path, inputs=inputs)
    target = Path(path).expanduser()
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
        draft.replace(target)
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
