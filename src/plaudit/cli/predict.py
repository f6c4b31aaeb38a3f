"""`plaudit predict`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, with_progress
from plaudit.cli.parameters import Cluster, Files, ModelName, Reading, Switch
from plaudit.errors import PlauditError


def predict(
    *files: Files,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    text: Annotated[str | None, Parameter(metavar="TEXT", allow_leading_hyphen=True)] = None,
    explain: Switch = False,
    json: Switch = False,
    model: ModelName = "fast",
    cluster: Cluster = None,
    reading: Reading = None,
) -> None:
    """Give every row its language, sentiment and chance of being positive.

    Parameters
    ----------
    output
        A .csv, .tsv, .parquet, .jsonl, .json or .xlsx file. Without it, a terminal shows a line
        for each review, and a pipe gets CSV.
    text
        Score this one review, in place of files.
    explain
        Show which words moved the score.
    json
        Print JSON: an object for --text, or a line for each row of a file.
    """
    if bool(files) == (text is not None):
        raise PlauditError('Give either review files or --text "a review".')
    if cluster is not None and not files:
        raise PlauditError("--cluster is for files. Leave it out to score one text.")
    if json and output:
        raise PlauditError("--json is for printing. For a file, end its name in .json or .jsonl.")

    from plaudit.cli.verdicts import Tally, print_json_lines, print_verdict, print_verdicts
    from plaudit.io.reading import open_reviews, texts_as_table
    from plaudit.io.writing import write_table
    from plaudit.library import run_predict
    from plaudit.models.loading import load

    if text is not None and not output:
        print_verdict(text, load(model), explained=explain, as_json=json)
        return
    source = open_reviews(files or texts_as_table([text]), reading)
    announce(source)
    tally = Tally()
    scored = map(tally.add, run_predict(source, model, explain, cluster, with_progress))
    if json:
        print_json_lines(scored)
    elif output is None and sys.stdout.isatty():
        print_verdicts(scored, source)
    else:
        write_table(scored, output, inputs=[*source.paths, model])
    tally.announce(output)
