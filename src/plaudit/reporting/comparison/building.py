"""`evaluate` and `compare`."""

from collections.abc import Iterable, Mapping
from typing import Any

from plaudit.evaluation.contenders import contenders, sole_contender
from plaudit.evaluation.experiment import run_experiment
from plaudit.evaluation.options import SplitOptions
from plaudit.io.reading import open_aloud
from plaudit.models.loading import ModelSource
from plaudit.reporting.comparison.result import Comparison, Evaluation


def evaluate(
    reviews: Any,
    *,
    model: ModelSource | None = None,
    method: Any = None,
    lexicon: Any = None,
    folds: int | None = None,
    split: str = "folds",
    split_column: str | None = None,
    seed: int = 0,
    **read_options: Any,
) -> Evaluation:
    """Measure a ready-made `model` (`fast` by default), or cross-validate a `method`.

    `reviews` is anything that `read` takes, with labels or stars. The rest is as in `compare`.
    """
    options = SplitOptions(split=split, folds=folds, split_column=split_column, seed=seed)
    source = open_aloud(reviews, read_options)
    return Evaluation(run_experiment(source, [sole_contender(model, method, lexicon)], options))


def compare(
    reviews: Any,
    methods: str | Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    lexicon: Any = None,
    folds: int | None = None,
    split: str = "folds",
    split_column: str | None = None,
    seed: int = 0,
    metric: str | None = None,
    **read_options: Any,
) -> Comparison:
    """Say which methods are really better on these reviews, which need labels or stars.

    Each of `methods` is a spec such as `maxent:ngrams=2` or any scikit-learn classifier of raw
    text, which is trained anew for each fold; or else a ready-made model (`fast`, `accurate`,
    `hf:NAME` or a saved model's path), which is only scored. A mapping gives them names.
    `lexicon` is a file or folder of opinion words, or a list of them, for `lexicon` and `rules`.

    `split` is `folds` (ten stratified ones, unless `folds` says otherwise), `product`, or
    percentages such as `80/10/10`. `split_column` names a column of `train`, `dev` and `test`, or
    of groups that must stay whole. `metric` is `macro_f1` or `accuracy`.
    """
    options = SplitOptions(split=split, folds=folds, split_column=split_column, seed=seed)
    source = open_aloud(reviews, read_options)
    return Comparison(run_experiment(source, contenders(methods, lexicon), options, metric))
