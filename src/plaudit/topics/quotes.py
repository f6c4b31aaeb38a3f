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
# What a quote keeps of its worth for each end that falls there.
WITHIN_CLAUSE, WITHIN_SENTENCE = 0.8, 0.93
BREAK = Role.PAUSE | Role.STOP


def choose_quotes(
    parsed: Parsed, scopes: Scopes, sides: NDArray[np.int8]
) -> tuple[Runs, NDArray[np.float64]]:
    """The widest short scope that judges no term the other way, and how whole it is, up to 1."""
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
    worth = np.full(len(parsed.words) + 1, WITHIN_CLAUSE)
    worth[parsed.cuts.clauses] = WITHIN_SENTENCE
    worth[parsed.cuts.sides] = 1
    quotes = _trimmed(parsed, (firsts, ends), scopes.core)
    lasts = quotes[1] - 1
    dangles = np.isin(parsed.words.parts[lasts], (Part.DETERMINER, Part.CONJUNCTION))
    dangles |= parsed.roles[lasts] & Role.PREPOSITION.value != 0
    return quotes, worth[firsts] * np.where(dangles, WITHIN_CLAUSE, worth[ends])


def _trimmed(parsed: Parsed, quotes: Runs, cores: Runs) -> Runs:
    """Without the marks and joining words that are left hanging at either end."""
    (firsts, ends), parts, roles = quotes, parsed.words.parts, parsed.roles
    forms, types = parsed.words.vocabulary["form"], parsed.words.types
    closes = forms.str.contains(r"^[\s\p{Pe},、]+$").to_numpy()
    opens = forms.str.contains(r"^[\s\p{Ps},、]+$").to_numpy()
    for _ in range(MOST_TRIMMED):
        is_loose = (parts[firsts] == Part.CONJUNCTION) | (roles[firsts] & BREAK != 0)
        is_loose |= (parts[firsts] == Part.PARTICLE) & (roles[firsts] & Role.LINK != 0)
        firsts = firsts + ((is_loose | closes[types[firsts]]) & (firsts < cores[0]))
        is_loose = (roles[ends - 1] & BREAK != 0) | opens[types[ends - 1]]
        ends = ends - (is_loose & (ends > cores[1]))
    return firsts, ends
