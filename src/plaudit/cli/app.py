"""The `plaudit` command, and how it ends."""

import sys

from cyclopts import App, CycloptsError, Parameter

from plaudit.cli.convert import convert
from plaudit.errors import PlauditError

app = App(
    name="plaudit",
    help="How customers feel, what they praise and what they complain about.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
for command in (convert,):
    app.command(command)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except (PlauditError, CycloptsError) as error:
        print(f"plaudit: {error}", file=sys.stderr)
        sys.exit(2)
