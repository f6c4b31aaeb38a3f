"""What was undecidable, skipped or assumed."""

from collections.abc import Callable

_MOST_NOTES = 30


class Notes(list[str]):
    _watcher: Callable[[str], None] | None = None

    def add(self, note: str) -> None:
        """Tell the user, once."""
        if len(self) >= _MOST_NOTES:
            note = "There are more notes like these. Read fewer files at once to see them."
        if note not in self:
            self.append(note)
            if self._watcher:
                self._watcher(note)

    def watch(self, watcher: Callable[[str], None]) -> None:
        """Pass on the notes so far, and each later one as it is made."""
        self._watcher = watcher
        for note in self:
            watcher(note)
