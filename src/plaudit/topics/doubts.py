"""Signs that the feeling in a clause is not a verdict on the term in it."""

from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.text.matching import match_phrases, phrase_keys
from plaudit.text.roles import Role
from plaudit.text.wordlists import replacements
from plaudit.text.words import Part, Words, words_in
from plaudit.topics.mentions import Flags, Mentions
from plaudit.topics.parsing import Parsed
from plaudit.topics.scopes import Runs, Scopes, holds_any

# So many words may stand between a preposition and its noun, as in "in my living room".
MOST_MODIFIERS = 3
_IS_MODIFIER = np.isin(
    np.arange(len(Part)), (Part.DETERMINER, Part.ADJECTIVE, Part.NOUN, Part.NAME, Part.NUMBER)
)


def are_settings(parsed: Parsed, nouns: Runs, clauses: Runs) -> Flags:
    """Whether each noun only says where or when: "I love it in my bedroom"."""
    before = nouns[0] - 1
    for _ in range(MOST_MODIFIERS):
        before = before - ((before > clauses[0]) & _IS_MODIFIER[parsed.words.parts[before]])
    after = np.minimum(nouns[1], clauses[1] - 1)
    is_setting = (before >= clauses[0]) & (parsed.roles[before] & Role.PREPOSITION.value != 0)
    return is_setting | (parsed.roles[after] & Role.POSTPOSITION.value != 0)


def are_parts_of_names(parsed: Parsed, mentions: Mentions) -> Flags:
    """Whether each thing runs on into another noun, as "pizza" does in "Pizza Hut"."""
    lasts = mentions.ends - 1
    has_capital = parsed.words.vocabulary["spelling"].str.contains(r"^\p{Lu}\p{Ll}").to_numpy()
    ends_in_name = (lasts > mentions.firsts) & has_capital[parsed.words.types[lasts]]
    return (ends_in_name | ~parsed.phrase_ends()[lasts]) & ~mentions.is_statement


def go_against_their_words(parsed: Parsed, scopes: Scopes, sides: NDArray[np.int64]) -> Flags:
    """Whether the term's phrase or the words near it lean the other way, and are not denied."""
    totals = np.append(0, np.cumsum(parsed.leanings(), dtype=np.int32))
    core, near = (sides * (totals[ends] - totals[firsts]) for firsts, ends in scopes[:2])
    denials = np.flatnonzero(parsed.roles & (Role.NEGATOR | Role.ENDING))
    return ((core < 0) | (near < 0)) & ~holds_any(scopes.near, denials)


def are_questions(parsed: Parsed, sentences: Runs) -> Flags:
    words = parsed.words
    asks = words.vocabulary["form"].str.contains(r"\?|^[吗か]$").to_numpy()
    lasts = sentences[1] - 1
    return asks[words.types[lasts]] | asks[words.types[np.maximum(lasts - 1, sentences[0])]]


def find_wishes(words: Words, mentions: Mentions, runs: Runs, among: Flags) -> tuple[Flags, Flags]:
    """Which `among` some mentions are in a request, and which belong to another time or product."""
    keys, kinds = _wordings(words.language)
    inside, bounds = words_in(runs[0][among], runs[1][among])
    rows, _ = match_phrases(replace(words, types=words.types[inside], offsets=bounds), keys)
    lasts = np.flatnonzero(rows >= 0)
    holders = np.flatnonzero(among)[np.searchsorted(bounds, lasts, "right") - 1]
    found = kinds[rows[lasts]]
    is_request, is_elsewhere = np.zeros((2, len(among)), np.bool_)
    is_request[holders[found == "request"]] = True
    # "A better screen than my old one" is praise.
    comes_first = inside[lasts] < mentions.firsts[holders]
    is_elsewhere[holders[(found == "elsewhere") & comes_first]] = True
    return is_request, is_elsewhere


@cache
def _wordings(language: str) -> tuple[pl.Series, NDArray[np.str_]]:
    kinds = replacements(language, "wishes")
    table = pl.DataFrame({"key": phrase_keys(list(kinds), language), "kind": kinds.values()})
    table = table.unique("key", maintain_order=True)
    return table["key"], np.array(table["kind"].to_list())
