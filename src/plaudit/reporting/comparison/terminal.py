"""An evaluation or a comparison as text."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from plaudit.evaluation.experiment import Experiment
from plaudit.evaluation.metrics import ANSWERS, CLASSES, ClassQuality, Quality
from plaudit.evaluation.trials import Measurement
from plaudit.reporting.comparison import narrative
from plaudit.reporting.comparison.narrative import chance, duration, figure, span
from plaudit.reporting.views.terminal import safe_text

ERRORS_SHOWN, ERROR_CELLS = 5, 120
# Past this many pairs, only those of the best method are shown.
MOST_PAIRS = 6
CLASS_METRICS = ("precision", "recall", "f1")


def render_summary(experiment: Experiment) -> Group:
    blocks = [part for block in _blocks(experiment) for part in (Text(), block)]
    return Group(*blocks[1:])


def _blocks(experiment: Experiment) -> Iterator[RenderableType]:
    first = experiment.methods[0]
    yield safe_text(
        " ".join([str(experiment.reviews.counts), *narrative.design(experiment)]), "dim"
    )
    yield Group(
        safe_text(narrative.headline(experiment), "bold"),
        *(safe_text(caution, "dark_orange3") for caution in narrative.cautions(experiment)),
        safe_text(" ".join(narrative.findings(experiment))),
    )
    yield from _overview(experiment)
    if experiment.pairs:
        yield _classes_of_all(experiment.methods)
        yield _pairs(experiment)
    else:
        yield _classes(first)
        yield _confusion(first)
    if first.errors:
        yield _errors(first)
    testing = narrative.testing(experiment) if experiment.pairs else ""
    yield safe_text(f"{narrative.reading_the_figures()} {testing}", "dim")
    if experiment.pairs:  # Again, since the first may have scrolled away.
        yield safe_text(f"{narrative.headline(experiment)} {narrative.next_step(experiment)}")


def _table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A label and then figures. A column with nothing but dashes is left out."""
    rows = list(rows)
    shown = [at for at in range(len(headers)) if any(row[at] != "–" for row in rows)]
    table = Table(box=None, pad_edge=False)
    for at in shown:
        table.add_column(
            headers[at], justify="right" if at else "left", overflow="fold", no_wrap=at > 0
        )
    for row in rows:
        table.add_row(*(c if isinstance(c := row[at], Text) else safe_text(str(c)) for at in shown))
    return table


def _estimate(quality: Quality | ClassQuality, metric: str) -> Text:
    interval = f" ({span(quality.intervals[metric])})"
    return Text.assemble(figure(getattr(quality, metric)), (interval, "dim"))


def _overview(experiment: Experiment) -> list[Table]:
    headers = ["", "accuracy", "macro F1", "on dev", "on train", "one fit", "scoring"]
    rows = [
        [
            method.name,
            *(_estimate(method, metric) for metric in ("accuracy", "macro_f1")),
            *map(figure, (method.dev_accuracy, method.train_accuracy)),
            *map(duration, (method.fit_seconds, method.score_seconds)),
        ]
        for method in experiment.methods
    ]
    if not experiment.design.dev:
        return [_table(headers, rows)]
    # All seven columns would leave no room for the names.
    times = _table(["", *headers[-2:]], ([row[0], *row[-2:]] for row in rows))
    return [_table(headers[:-2], rows), times]


def _classes(method: Measurement) -> Table:
    rows = [
        [name, *(_estimate(quality, metric) for metric in CLASS_METRICS), f"{quality.support:,}"]
        for name, quality in method.classes.items()
    ]
    average = (_estimate(method, f"macro_{metric}") for metric in CLASS_METRICS)
    rows.append(["average", *average, f"{method.n:,}"])
    return _table(["", "precision", "recall", "F1", "reviews"], rows)


def _classes_of_all(methods: Sequence[Measurement]) -> Table:
    headers = [h for name in CLASSES for h in (f"{name}:\nprecision", "recall", "F1", "missed")]

    def cells(method: Measurement, name: str) -> list[str]:
        figures = (getattr(method.classes.get(name), metric, None) for metric in CLASS_METRICS)
        answers = method.confusion[name]
        return [*map(figure, figures), f"{sum(answers.values()) - answers[name]:,}"]

    rows = ([m.name, *(cell for name in CLASSES for cell in cells(m, name))] for m in methods)
    return _table(["", *headers], rows)


def _confusion(method: Measurement) -> Table:
    answers = [a for a in ANSWERS if a in CLASSES or any(c[a] for c in method.confusion.values())]
    rows = (
        [f"truly {name}", *(f"{counts[answer]:,}" for answer in answers)]
        for name, counts in method.confusion.items()
    )
    return _table(["", *(f"called {a}" if a in CLASSES else a for a in answers)], rows)


def _pairs(experiment: Experiment) -> RenderableType:
    pairs, best = experiment.pairs, experiment.methods[0].name
    shown = pairs if len(pairs) <= MOST_PAIRS else [pair for pair in pairs if pair.a == best]
    rows = (
        [
            safe_text(pair.verdict, "" if pair.significant else "dim"),
            figure(pair.difference),
            *map(chance, (pair.p_value, pair.t_test_p_value)),
        ]
        for pair in shown
    )
    table = _table(["", "lead", "p", "plain t-test"], rows)
    rest = f"The page (-o) and --json have all {len(pairs)} pairs."
    return table if shown is pairs else Group(table, safe_text(rest, "dim"))


def _errors(method: Measurement) -> Group:
    table = Table(box=None, pad_edge=False)
    for header in ("row", "truly", "p_positive"):
        table.add_column(header, justify="right", no_wrap=True)
    table.add_column("text", overflow="fold")
    for error in method.errors[:ERRORS_SHOWN]:
        text = safe_text(error.text[: 2 * ERROR_CELLS].replace("\n", " / ", 1), "italic")
        if text.cell_len > ERROR_CELLS:
            text.truncate(ERROR_CELLS)
            text.plain = f"{text.plain.rstrip()}…"
        table.add_row(str(error.row), error.label, f"{error.p_positive:.3f}", text)
    return Group(safe_text(f"The surest errors of {method.name}", "bold"), table)
