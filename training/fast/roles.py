"""What each kind of cue word does to the words around it. The cues are in `cues/`.

These numbers were set on held-out sets. Learning them by gradient did worse: the model used them
to fit its training rows more tightly.
"""

import tomllib
from pathlib import Path

import numpy as np

from plaudit.models.fast_kernel import ROLES, STEP

CUES = Path(__file__).with_name("cues")


def _step(
    scope: float,
    reach: float = 0.96,
    negation: float = 0,
    emphasis: float = 0,
    measure: float | None = None,
    worth: float = 0,
):
    """Keep `scope` of the negation, `reach` of the emphasis and `measure` of the worth so far.

    Then add some of each.
    """
    measure = scope if measure is None else measure
    # Emphasis rests at a half in each direction, which makes 1 together.
    emphasis += (1 - reach) / 2
    return scope, 1 - scope - negation, reach, emphasis, measure, 1 - measure + worth


WORD, CHARACTER, BOUNDARY = _step(0.8), _step(0.87, 0.976), _step(0)
NEGATING, SUPPOSING = _step(0, negation=1, measure=1), _step(0, negation=0.4)

# Forwards, then backwards. The kernel knows the first three by their place. Where two cues end at
# one token, the longer counts.
STEPS = {
    "word": (WORD, WORD),
    "character": (CHARACTER, CHARACTER),
    "edge": (_step(0, 0, emphasis=0.4),) * 2,  # Reviews open and close with their verdict.
    "pauses": (BOUNDARY, BOUNDARY),
    "ends_sentence": (_step(0, 0.7),) * 2,
    "carries": (_step(1),) * 2,  # Small words, over which a negation does not fade.
    "concedes": (_step(0, emphasis=-0.3), BOUNDARY),
    "supposes_next": (SUPPOSING, WORD),
    "supposes_last": (CHARACTER, SUPPOSING),
    "negates_next": (NEGATING, WORD),
    "negates_last": (CHARACTER, NEGATING),
    "turns": (_step(0, 0, emphasis=0.6), _step(0, 0, emphasis=-0.5)),
    "ends_scope": (BOUNDARY, BOUNDARY),
    "costs": (_step(0.87, measure=0, worth=-1), CHARACTER),  # "The wait was long."
    "benefits": (_step(0.87, measure=0, worth=1), CHARACTER),  # "The battery life is long."
    "asks": (_step(0, 0.7), _step(1, 0.7)),  # An answer of "no" reaches back into its question.
}


def step_table() -> np.ndarray:
    steps = [step for pair in STEPS.values() for step in pair]
    return np.array(steps + [WORD] * (2 * ROLES - len(steps)), STEP)


def cue_roles() -> dict[str, int]:
    return {
        cue: list(STEPS).index(role)
        for path in sorted(CUES.glob("*.toml"))
        for role, cues in tomllib.loads(path.read_text("utf-8")).items()
        for cue in cues
    }
