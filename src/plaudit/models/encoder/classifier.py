"""`hf:NAME`: anyone's sentiment classifier from the Hugging Face hub, run as it is."""

import re
from collections.abc import Sequence

import numpy as np

from plaudit.errors import PlauditError
from plaudit.models.contract import ReadyModel, Verdicts
from plaudit.models.encoder.download import model_folder
from plaudit.text.buffer import TextBuffer

NEGATIVE, NEUTRAL, POSITIVE = range(3)
NAMED = {
    NEGATIVE: re.compile(r"\bneg(ative)?\b|ネガティブ|负面|消极|差评"),
    NEUTRAL: re.compile(r"\bneu(tral)?\b|\bmixed\b|ニュートラル|中立|中性|中评"),
    POSITIVE: re.compile(r"\bpos(itive)?\b|ポジティブ|正面|积极|好评"),
}
NUMBERED = re.compile(r"(?:label|stars?)? ?(\d+)(?: ?stars?)?")


def polarities(labels: Sequence[str]) -> list[int]:
    """What each label means. Numbered labels are taken to run from worst to best."""
    plain = [label.lower().replace("_", " ").strip() for label in labels]
    numbers = [int(match[1]) for label in plain if (match := NUMBERED.fullmatch(label))]
    if len(numbers) == len(labels):
        middle = (min(numbers) + max(numbers)) / 2
        found = [NEUTRAL + (number > middle) - (number < middle) for number in numbers]
    else:
        found = [kind for label in plain for kind in NAMED if NAMED[kind].search(label)]
    if len(found) != len(labels) or not {NEGATIVE, POSITIVE} <= set(found):
        raise PlauditError(
            f"This model's labels ({', '.join(labels[:8])}) are not sentiments. "
            "Choose a classifier of positive and negative, or of stars."
        )
    return found


class HubClassifier(ReadyModel):
    scores_any_language = True

    def __init__(self, source: str) -> None:
        """`source` is a folder, or a name on the hub with an optional `@revision`."""
        if not source:
            raise PlauditError("Name a classifier on the Hugging Face hub, as in hf:owner/model.")
        self.source = source
        folder = model_folder(source)
        from plaudit.models.encoder.scoring import classifier_scorer  # Torch is known to be there.

        self._scorer, labels = classifier_scorer(folder)
        self._into_sentiments = np.eye(3)[polarities(labels)]

    def judge(self, texts: TextBuffer) -> Verdicts:
        by_label = self._scorer([texts.text(row) for row in range(len(texts))])
        chances = (by_label @ self._into_sentiments).clip(1e-12)
        p_positive = chances[:, POSITIVE] / (chances[:, POSITIVE] + chances[:, NEGATIVE])
        return Verdicts(p_positive, chances.argmax(1) == NEUTRAL)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return type(self), (self.source,)
