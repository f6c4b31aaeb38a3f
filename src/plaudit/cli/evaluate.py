"""`plaudit evaluate`."""

from plaudit.cli.compare import AsJson, Output, Splitting, WordLists, measure
from plaudit.cli.parameters import Files, Reading


def evaluate(
    *files: Files,
    model: str | None = None,
    method: str | None = None,
    lexicon: WordLists = None,
    as_json: AsJson = False,
    output: Output = None,
    splitting: Splitting = None,
    reading: Reading = None,
) -> None:
    """Measure one model or method on reviews that have labels or stars.

    Parameters
    ----------
    model
        The model to score as it is: fast (the default), accurate, hf:NAME or a saved model's path.
    method
        A method to cross-validate instead, such as nbsvm or maxent:ngrams=1.
    """
    from plaudit.evaluation.contenders import sole_contender
    from plaudit.reporting.comparison.result import Evaluation

    chosen = [sole_contender(model, method, lexicon)]
    measure(Evaluation, chosen, files, reading, splitting, as_json, output)
