"""`plaudit convert`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.parameters import Files, Reading


def convert(
    *files: Files,
    output: Annotated[Path, Parameter(alias="-o")],
    reading: Reading = None,
) -> None:
    """Write the reviews as plaudit read them."""
    print(files, output, reading)
