"""`plaudit compare`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, say
from plaudit.cli.parameters import Files, Reading, Switch
from plaudit.evaluation.options import SplitOptions
from plaudit.io.escaping import plain
from plaudit.io.options import ReadOptions

if TYPE_CHECKING:
    from plaudit.evaluation.contenders import Contender
    from plaudit.evaluation.experiment import OnProgress
    from plaudit.reporting.comparison.result import Result

Splitting = Annotated[SplitOptions | None, Parameter(name="*", group="Splitting")]
Output = Annotated[Path | None, Parameter(alias="-o", help="Also write a .html page or .json.")]
WordLists = Annotated[
    list[Path] | None,
    Parameter(json_list=False, help="Your own words for lexicon and rules: files or a folder."),
]
AsJson = Annotated[Switch, Parameter(name="--json", help="Print JSON in place of the tables.")]


def compare(
    *files: Files,
    methods: Annotated[list[str] | None, Parameter(json_list=False)] = None,
    lexicon: WordLists = None,
    metric: str | None = None,
    as_json: AsJson = False,
    output: Output = None,
    splitting: Splitting = None,
    reading: Reading = None,
) -> None:
    """Say which methods are really better on reviews that have labels or stars.

    Parameters
    ----------
    methods
        Methods to train, such as nbsvm,maxent:ngrams=1, and models to score as they are: fast,
        accurate, hf:NAME or a saved model's path. By default, six quick ones.
    metric
        What to rank and test on: macro_f1 (the default over folds) or accuracy.
    """
    from plaudit.evaluation.contenders import contenders
    from plaudit.reporting.comparison.result import Comparison

    chosen = contenders(methods and ",".join(methods), lexicon)
    measure(Comparison, chosen, files, reading, splitting, as_json, output, metric)


def measure(
    kind: type[Result],
    chosen: Sequence[Contender],
    files: Sequence[str],
    reading: ReadOptions | None,
    splitting: SplitOptions | None,
    as_json: bool,
    output: Path | None,
    metric: str | None = None,
) -> None:
    from plaudit.evaluation.experiment import input_files, run_experiment
    from plaudit.io.reading import open_reviews

    source = open_reviews(files, reading)
    if output:
        kind.check_destination(output, input_files(source, chosen))
    announce(source)
    with _progress_bar() as progress:
        result = kind(run_experiment(source, chosen, splitting or SplitOptions(), metric, progress))
    if output:
        result.save(output)
        say(f"Wrote {output}")
    if as_json:
        print(result.to_json(), end="")
    else:
        result.show()


@contextmanager
def _progress_bar() -> Iterator[OnProgress]:
    """Drawn only between folds, so that a network's own bar can use the line meanwhile."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stderr=False,
        disable=not sys.stderr.isatty(),
    )
    task = bar.add_task("", total=1, visible=False)
    with bar:
        yield lambda name, done: bar.update(
            task, description=escape(plain(name)), completed=done, visible=True, refresh=True
        )
