"""The lexicon with negation, degree words and contrast."""

from typing import ClassVar

from plaudit.models.unsupervised.lexicon import Lexicon
from plaudit.models.unsupervised.lists import OpinionWords
from plaudit.models.unsupervised.weighing import BREAKS, Groups, Kind
from plaudit.text.wordlists import word_lists


class Rules(Lexicon):
    """Adds up opinion words, after negation, degree words and contrast have changed them."""

    name: ClassVar[str] = "rules"

    @staticmethod
    def groups(language: str, listed: OpinionWords) -> Groups:
        grammar, roles = dict(word_lists(language, "rules")), word_lists(language, "roles")
        prefixes = grammar.pop("denying_prefix", [])
        return [
            *((Kind[name.upper()], words) for name, words in grammar.items()),
            (Kind.DENIES_NEXT, roles.get("negator", [])),
            *Lexicon.groups(language, listed),
            (Kind.NEGATIVE, [prefix + word for prefix in prefixes for word in listed.positive]),
            (Kind.POSITIVE, [prefix + word for prefix in prefixes for word in listed.negative]),
            *((kind, roles.get(kind.name.lower(), [])) for kind in Kind if kind & BREAKS),
            (Kind.PAUSE, [" "]),  # A word of its own where a language puts none between words.
        ]
