"""What every finished result can do: be saved, printed, or shown in a notebook."""

import json
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from plaudit.errors import PlauditError
from plaudit.io.atomic import atomic_output, check_output

if TYPE_CHECKING:
    from rich.console import RenderableType

WIDEST_IN_A_TERMINAL, PLAIN_WIDTH = 100, 88


class Presentable(ABC):
    #: The method that makes each kind of file.
    formats: ClassVar[dict[str, str]] = {".html": "to_html", ".json": "to_json"}
    #: The files that it was made from, which it must not replace.
    _inputs: Sequence[Path]

    @abstractmethod
    def to_html(self) -> str: ...

    @abstractmethod
    def to_json(self) -> str: ...

    @abstractmethod
    def __rich__(self) -> "RenderableType": ...

    def to_dict(self) -> dict[str, Any]:
        return json.loads(self.to_json())

    def save(self, path: str | Path) -> None:
        """Write the kind of file that the name ends in, such as `.html` or `.json`."""
        self.check_destination(path, self._inputs)
        content = getattr(self, self.formats[_suffix(path)])()
        with atomic_output(path, inputs=self._inputs) as file:
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)

    @classmethod
    def check_destination(cls, path: str | Path, inputs: Sequence[Path]) -> None:
        check_output(path, inputs=inputs)
        if _suffix(path) not in cls.formats:
            *others, last = cls.formats
            raise PlauditError(
                f"Cannot tell which kind of report to write from the name {path}. "
                f"End it in {', '.join(others)} or {last}."
            )

    def show(self) -> None:
        """Print it, in colour where standard output is a terminal."""
        if not sys.stdout.isatty():
            encoding = sys.stdout.encoding or "utf-8"  # A pipe's may lack the bars, or Chinese.
            print(str(self).encode(encoding, "replace").decode(encoding), flush=True)
            return
        from rich.console import Console

        console = Console()
        console.print(self, width=min(console.width, WIDEST_IN_A_TERMINAL))

    def __repr__(self) -> str:
        from rich.console import Console

        console = Console(width=PLAIN_WIDTH, color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(self)
        return "\n".join(line.rstrip() for line in captured.get().splitlines()).rstrip()

    def _repr_html_(self) -> str:
        """In a frame, so that the page and the notebook cannot style or script each other."""
        return (
            f'<iframe sandbox="allow-scripts" title="{type(self).__name__}" '
            f'style="width:100%;height:800px;border:0" srcdoc="{escape(self.to_html())}"></iframe>'
        )


def _suffix(path: str | Path) -> str:
    suffix = Path(path).suffix.lower()
    return ".html" if suffix == ".htm" else suffix
