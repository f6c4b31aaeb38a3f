"""Putting one stand-in for all names, nations and genders, so that none can move a score."""

import re
import tomllib
from functools import cache

import numpy as np

from plaudit.models.corpus import Corpus
from plaudit.models.fast import FastModel
from plaudit.text.buffer import TextBuffer
from plaudit.text.languages import LANGUAGE_NAMES, language_codes
from plaudit.text.wordlists import language_file
from plaudit.text.words import LANGUAGES

_NO_WORD = "qzxqj"


@cache
def _patterns(language: str, kind: str) -> list[tuple[str, re.Pattern[str]]]:
    tables = tomllib.loads(language_file(language, "people.toml").read_text("utf-8"))
    return [(stand_in, re.compile(pattern)) for stand_in, pattern in tables.get(kind, {}).items()]


def _unknown(words: list[str], model: FastModel) -> set[str]:
    """The words that score just as a meaningless one does."""
    evidence = np.column_stack(model.evidence(Corpus([_NO_WORD, *words]).buffer))
    is_unknown = (evidence[1:] == evidence[0]).all(axis=1)
    return {word for word, unknown in zip(words, is_unknown, strict=True) if unknown}


def _without_names(text: str, stand_in: str, pattern: re.Pattern[str], model: FastModel) -> str:
    words = pattern.findall(text)
    names = _unknown(words, model) if words else set()
    text = pattern.sub(lambda found: stand_in if found[0] in names else found[0], text)
    return re.sub(rf"\b{stand_in}(?: {stand_in}\b)+", stand_in, text)


def _anonymous(text: str, language: str, model: FastModel) -> str:
    for stand_in, pattern in _patterns(language, "stand_ins"):
        text = pattern.sub(stand_in, text)
    for stand_in, pattern in _patterns(language, "unknown"):
        text = _without_names(text, stand_in, pattern, model)
    return text


def anonymous(texts: TextBuffer, model: FastModel) -> list[str]:
    languages = LANGUAGE_NAMES[language_codes(texts)]
    return [
        _anonymous(text, language, model) if language in LANGUAGES else text
        for text, language in zip(Corpus(texts).texts(), languages, strict=True)
    ]
