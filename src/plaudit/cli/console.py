"""What commands say on standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from plaudit.io.escaping import plain

if TYPE_CHECKING:
    from plaudit.io.reading import Batch, ReviewSource


def say(message: object) -> None:
    print(plain(message), file=sys.stderr)


def open_in_browser(address: str) -> None:
    import webbrowser

    if not webbrowser.open(address):
        say("Found no browser to open it with.")


def announce(source: ReviewSource) -> None:
    """Say which columns were chosen and what was assumed, now and as later rows add to it."""
    say(source.describe())
    source.watch_notes(lambda note: say(f"Note: {note}"))


def with_progress(batches: Iterable[Batch], description: str) -> Iterator[Batch]:
    """Pass the batches on, with a bar on standard error if it is a terminal and there are many."""
    batches = iter(batches)
    for batch in batches:
        yield batch
        if batch.progress < 1 and sys.stderr.isatty():
            yield from _with_bar(batches, description, batch.progress)


def _with_bar(batches: Iterator[Batch], description: str, done: float) -> Iterator[Batch]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(plain(description)), total=1, completed=done)  # type: ignore[arg-type]
        for batch in batches:
            yield batch
            bar.update(task, completed=batch.progress)
