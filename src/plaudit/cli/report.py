"""`plaudit report`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, open_in_browser, say, with_progress
from plaudit.cli.parameters import Cluster, Files, ModelName, Reading, Switch
from plaudit.io.atomic import expand_home

Day = Annotated[str | None, Parameter(metavar="DATE")]


def report(
    *files: Files,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    by: Annotated[str | None, Parameter(metavar="COLUMN")] = None,
    only: Annotated[str | None, Parameter(metavar="NAME")] = None,
    since: Day = None,
    until: Day = None,
    topics: Path | None = None,
    report_language: Annotated[str | None, Parameter(metavar="CODE")] = None,
    model: ModelName = "fast",
    cluster: Cluster = None,
    open_it: Annotated[Switch, Parameter(name="--open")] = False,
    reading: Reading = None,
) -> None:
    """Say how customers feel, what to fix first and what they love.

    Parameters
    ----------
    output
        A .html, .xlsx or .json file. Without it, NAME.report.html is written in this folder.
    by
        The column to compare by, such as the app's version. The product, by default.
    only
        Report on one product, or on one value of the --by column.
    since
        Leave out reviews before this date, month or year, such as 2025-03.
    until
        Leave out reviews after this date, month or year.
    topics
        A file that names, merges and hides topics.
    report_language
        en, zh or ja. The language of most reviews, by default.
    open_it
        Open the report once it is written.
    """
    from plaudit.io.reading import open_reviews
    from plaudit.library import run_report
    from plaudit.reporting.result import Report
    from plaudit.reporting.scope import Scope

    scope = Scope.parse(by, since, until, only)
    source = open_reviews(files, reading)
    output = output or Path(f"{source.name}.report.html")
    Report.check_destination(output, source.paths)
    announce(source)
    result = run_report(source, model, scope, topics, report_language, cluster, with_progress)
    result.save(output)
    result.show()
    say(f"Wrote {output}")
    if open_it:
        open_in_browser(expand_home(output).resolve().as_uri())
