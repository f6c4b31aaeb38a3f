"""The words to quote for each mention."""

import numpy as np
from numpy.typing import NDArray

from plaudit.text.roles import Role
from plaudit.text.words import Part
from plaudit.topics.parsing import Parsed
from plaudit.topics.scopes import Runs, Scopes, holds_any

LONGEST_QUOTE_BYTES = 200
# A passage of fewer words may be one item of a list, and is quoted with the rest.
FEWEST_WORDS = 4
MOST_TRIMMED = 3
BREAK = Role.PAUSE | Role.STOP


def choose_quotes(
    parsed: Parsed, scopes: Scopes, sides: NDArray[np.int8]
) -> tuple[Runs, NDArray[np.bool_]]:
    """The widest short scope that judges no term the other way, and whether it is whole clauses."""
    praised, blamed = scopes.core[0][sides > 0], scopes.core[0][sides < 0]

    def is_one_sided(scope: Runs) -> NDArray[np.bool_]:
        return ~(holds_any(scope, praised) & holds_any(scope, blamed))

    is_brief = scopes.passage[1] - scopes.passage[0] < FEWEST_WORDS
    firsts, ends = scopes.core
    for scope, is_fit in (
        (scopes.near, True),
        (scopes.piece, True),
        (scopes.clause, is_one_sided(scopes.clause)),
        (scopes.passage, is_one_sided(scopes.passage)),
        (scopes.side, is_one_sided(scopes.side) & is_brief),
    ):
        text = parsed.words.stretch(*scope)
        is_chosen = is_fit & (text.ends - text.starts <= LONGEST_QUOTE_BYTES)
        firsts, ends = np.where(is_chosen, scope[0], firsts), np.where(is_chosen, scope[1], ends)
    is_cut = np.zeros(len(parsed.words) + 1, np.bool_)
    is_cut[parsed.cuts.clauses] = True
    return _trimmed(parsed, (firsts, ends), scopes.core), is_cut[firsts] & is_cut[ends]


def _trimmed(parsed: Parsed, quotes: Runs, cores: Runs) -> Runs:
    """Without the marks and joining words that are left hanging at either end."""
    (firsts, ends), parts, roles = quotes, parsed.words.parts, parsed.roles
    for _ in range(MOST_TRIMMED):
        is_loose = (parts[firsts] == Part.CONJUNCTION) | (roles[firsts] & BREAK != 0)
        is_loose |= (parts[firsts] == Part.PARTICLE) & (roles[firsts] & Role.LINK != 0)
        firsts = firsts + (is_loose & (firsts < cores[0]))
        ends = ends - ((roles[ends - 1] & BREAK != 0) & (ends > cores[1]))
    return firsts, ends
