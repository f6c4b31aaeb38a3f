"""What each kind of cue word does to the words around it. The cues are in `cues/`.

These numbers were set on held-out sets. Learning them by gradient did worse: the model used them
to fit its training rows more tightly.
"""

import tomllib
from pathlib import Path

import numpy as np

from plaudit.models.fast_kernel import EMPHASIS, KEEP, PLAIN, PUSH, ROLES

CUES = Path(__file__).with_name("cues")


def _step(scope: float, reach: float = 0.96, negation: float = 0, emphasis: float = 0):
    """Keep `scope` of the negation and `reach` of the emphasis so far, and add some of each."""
    step = np.empty((2, 2))
    step[KEEP, PLAIN], step[PUSH, PLAIN] = scope, 1 - scope - negation
    # Emphasis rests at a half in each direction, which makes 1 together.
    step[KEEP, EMPHASIS], step[PUSH, EMPHASIS] = reach, (1 - reach) / 2 + emphasis
    return step


WORD, CHARACTER, BOUNDARY = _step(0.8), _step(0.87, 0.976), _step(0)
NEGATING, SUPPOSING = _step(0, negation=1), _step(0, negation=0.4)

# Forwards, then backwards. The kernel knows the first three by their place. Where two cues end at
# one token, the later role wins.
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
}


def role_table() -> np.ndarray:
    table = np.zeros((ROLES, 2, 2, 2), np.float32)
    table[: len(STEPS)] = list(STEPS.values())
    return table


def cue_roles() -> dict[str, int]:
    return {
        cue: list(STEPS).index(role)
        for path in sorted(CUES.glob("*.toml"))
        for role, cues in tomllib.loads(path.read_text("utf-8")).items()
        for cue in cues
    }
