"""An experiment in words, for every view."""

import shlex
from collections.abc import Sequence

from plaudit.evaluation.contenders import BUILT_IN_MODELS
from plaudit.evaluation.experiment import Experiment
from plaudit.evaluation.metrics import CONFIDENCE, Interval
from plaudit.evaluation.significance import SIGNIFICANCE_LEVEL
from plaudit.models.methods import METHODS

METRIC_NAMES = {"accuracy": "accuracy", "macro_f1": "macro F1"}
#: From this share of one class, accuracy says little.
LOPSIDED = 0.8
MOST_NAMED_IN_HEADLINE = 3
FEW_FOLDS = 5


def figure(share: float | None) -> str:
    """In percent, and never rounded up to all."""
    return "–" if share is None else f"{100 * (min(share, 0.999) if share < 1 else share):.1f}"


def span(interval: Interval) -> str:
    return "–".join(map(figure, interval))


def chance(p_value: float | None) -> str:
    if p_value is None:
        return "–"
    return "<0.0001" if p_value < 1e-4 else f"{p_value:.{4 if p_value < 0.001 else 3}f}"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{1000 * seconds:.{int(seconds < 0.00995)}f} ms" if seconds else "–"
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds / 60:.1f} min"


def leaders(experiment: Experiment) -> list[str]:
    """The first method, and those that it has not been shown to beat."""
    first = experiment.methods[0].name
    beaten = _beaten_by(first, experiment)
    return [method.name for method in experiment.methods if method.name not in beaten]


def headline(experiment: Experiment) -> str:
    first, names = experiment.methods[0], leaders(experiment)
    if not experiment.pairs:
        return f"{first.name} gets {figure(first.accuracy)}% of {_reviews(first.n)} right."
    if len(names) == 1:
        return f"{first.name} is {'better' if len(experiment.pairs) == 1 else 'best'}."
    if len(names) == 2:
        return f"{_listed(names)} cannot be told apart."
    if len(names) > MOST_NAMED_IN_HEADLINE:
        return f"{first.name} leads, but cannot be told apart from {len(names) - 1} others."
    return f"{first.name} leads, but cannot be told apart from {_listed(names[1:], 'or')}."


def findings(experiment: Experiment) -> list[str]:
    first, metric = experiment.methods[0], experiment.metric
    if not experiment.pairs:
        return [
            f"Its accuracy is likely to lie within {span(first.intervals['accuracy'])}% on other "
            f"reviews like these. Its macro F1 is {figure(first.macro_f1)}%."
        ]
    score = figure(getattr(first, metric))
    said = [f"{first.name} has the highest {METRIC_NAMES[metric]}, {score}%."]
    if beaten := _beaten_by(first.name, experiment):
        said.append(f"It is better than {_listed(beaten)}.")
    if tied := leaders(experiment)[1:]:
        said.append(f"Its lead over {_listed(tied)} could be chance.")
    return said


def next_step(experiment: Experiment) -> str:
    """How to use the first method, unless it is the user's own or goes by the user's name."""
    first = experiment.methods[0]
    kind, quoted = first.name.partition(":")[0], shlex.quote(first.name)
    if first.ready_made and kind in (*BUILT_IN_MODELS, *METHODS):
        return f"To use it: plaudit predict FILE --model {quoted}"
    return f"To use it: plaudit train FILE --method {quoted} -o MODEL" if kind in METHODS else ""


def design(experiment: Experiment) -> list[str]:
    """How the reviews were split, and what became of copies."""
    split, copies = experiment.design, experiment.reviews.copies
    tested = _reviews(len(experiment.predictions))
    sizes = {"to train on": split.train, "for development": split.dev, "to test on": split.test}
    parts = _listed([f"{size:,} {use}" for use, size in sizes.items() if size])
    said = [
        {
            "whole": f"{tested}, all tested at once.",
            "folds": f"{tested} in {split.folds} stratified folds.",
            "groups": f"{tested} in {split.folds} folds, grouped by {split.column!r}.",
            "percentages": f"One stratified split of the reviews: {parts}.",
            "column": f"The split in column {split.column!r}: {parts}.",
        }[split.kind]
    ]
    if split.unused:
        said.append(f"Left out {_reviews(split.unused)} marked neither train, dev nor test.")
    if not copies:
        return [*said, "No text occurs twice."]
    repeated = f"{_reviews(copies)} {'repeats' if copies == 1 else 'repeat'} another's text"
    if split.kind in ("folds", "percentages"):
        return [*said, f"{repeated}, and copies were kept together."]
    if split.withheld:
        return [*said, f"{repeated}; {split.withheld:,} that would leak were kept out of training."]
    return [*said, f"{repeated}."]


def cautions(experiment: Experiment) -> list[str]:
    """What could mislead a reader of these figures."""
    said, share = [], float(experiment.predictions["label"].to_numpy().mean())
    commoner, share = ("positive", share) if share > 0.5 else ("negative", 1 - share)
    if share == 1:
        said.append(f"Every review tested is {commoner}, so the other class is not measured.")
    elif share >= LOPSIDED:
        said.append(
            f"Always answering {commoner} would get {figure(share)}% right, "
            "so macro F1 says more than accuracy."
        )
    silent: dict[int, list[str]] = {}
    for method in experiment.methods:
        if unanswered := sum(answers["unanswered"] for answers in method.confusion.values()):
            silent.setdefault(unanswered, []).append(method.name)
    said += [
        f"{_listed(names)} gave no answer for {_reviews(count)} in another language. "
        "That counts as wrong."
        for count, names in silent.items()
    ]
    if experiment.pairs and 1 < experiment.design.folds < FEW_FOLDS:
        said.append(
            f"With only {experiment.design.folds} folds, even a large lead is hard to prove."
        )
    ready_made = (method.name for method in experiment.methods if method.ready_made)
    if own := [n for n in ready_made if n.partition(":")[0] not in (*BUILT_IN_MODELS, *METHODS)]:
        said.append(
            f"plaudit cannot tell whether {_listed(own, 'or')} learned from these reviews. "
            "If it did, its figures are too high."
        )
    return said


def testing(experiment: Experiment) -> str:
    test = (
        f"Nadeau and Bengio's corrected t-test on each fold's {METRIC_NAMES[experiment.metric]}"
        if experiment.design.folds > 1
        else "McNemar's exact test on accuracy"
    )
    count = len(experiment.pairs)
    adjusted = f", with Holm's adjustment for {count} pairs" if count > 1 else ""
    return f"Verdicts rest on {test}{adjusted}, and need p below {SIGNIFICANCE_LEVEL}."


def reading_the_figures() -> str:
    return f"Figures are percentages, with {CONFIDENCE:.0%} intervals."


def _beaten_by(name: str, experiment: Experiment) -> list[str]:
    return [pair.b for pair in experiment.pairs if pair.a == name and pair.significant]


def _reviews(count: int) -> str:
    return f"{count:,} review{'s' * (count != 1)}"


def _listed(words: Sequence[str], last_link: str = "and") -> str:
    return f" {last_link} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
