"""The words to quote for each mention."""

import numpy as np
from numpy.typing import NDArray

from plaudit.text.roles import Role
from plaudit.text.words import Part
from plaudit.topics.scopes import Runs, Scopes
from plaudit.topics.tagging import Parsed

LONGEST_QUOTE_BYTES = 200
# A passage of so few words may be one item of a list, and is quoted with the rest.
FEWEST_WORDS = 4
MOST_TRIMMED = 3


def choose_quotes(parsed: Parsed, scopes: Scopes, sides: NDArray[np.int8]) -> Runs:
    """The widest scope that is short, and in which no other mention is judged the other way."""
    firsts, ends = scopes.near
    is_brief = scopes.passage[1] - scopes.passage[0] < FEWEST_WORDS
    for scope, is_wanted in (
        (scopes.clause, True),
        (scopes.passage, True),
        (scopes.side, is_brief),
    ):
        text = parsed.words.stretch(*scope)
        fits = is_wanted & (text.ends - text.starts <= LONGEST_QUOTE_BYTES)
        if scope is scopes.side:
            fits &= ~_holds_opposite(scope, scopes.core[0], sides)
        firsts, ends = np.where(fits, scope[0], firsts), np.where(fits, scope[1], ends)

    parts, roles = parsed.words.parts, parsed.roles
    for _ in range(MOST_TRIMMED):
        is_loose = (parts[firsts] == Part.CONJUNCTION) | (
            roles[firsts] & (Role.PAUSE | Role.STOP) != 0
        )
        firsts = firsts + (is_loose & (firsts < scopes.core[0]))
        is_loose = roles[ends - 1] & (Role.PAUSE | Role.STOP) != 0
        ends = ends - (is_loose & (ends > scopes.core[1]))
    return firsts, ends


def _holds_opposite(
    scope: Runs, mentions: NDArray[np.int64], sides: NDArray[np.int8]
) -> NDArray[np.bool_]:
    low, high = np.searchsorted(mentions, scope)
    positives, negatives = (np.append(0, np.cumsum(sides == side)) for side in (1, -1))
    return (positives[high] > positives[low]) & (negatives[high] > negatives[low])
