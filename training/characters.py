"""Rebuild the character table from Unicode's data and OpenCC's Traditional-to-Simplified table.

Saved models depend on this table: changing what it folds needs a new model format version.
"""

import unicodedata

import numpy as np
import opencc

from plaudit.text import characters as kinds

APOSTROPHES = "'‘’`´ʼ′＇｀"
LINE_BREAKS = "\n\r\x85\u2028\u2029"
VOICING_MARKS = dict.fromkeys("\u3099゛ﾞ", kinds.VOICED) | dict.fromkeys(
    "\u309a゜ﾟ", kinds.HALF_VOICED
)
PUNCTUATION = {".": ".。", ",": ",、", "!": "!", "?": "?", ";": ";", "…": "…⋯‥"}
# Brackets and colons stay because emoticons are made of them.
SYMBOLS = {'"': '"“”„「」『』', "(": "([{【", ")": ")]}】", ":": ":", "~": "~〜", "*": "*"}
SYMBOLS |= {"%": "%", "&": "&"}
KATAKANA_TO_HIRAGANA = ord("あ") - ord("ア")
SCRIPTS = {
    kinds.HAN: ("CJK ", "IDEOGRAPHIC "),
    kinds.KANA: ("HIRAGANA", "KATAKANA"),
    kinds.UNSPACED: ("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"),
    kinds.LATIN: ("LATIN", "COMBINING"),
}

to_simplified = opencc.OpenCC("t2s").convert


def fold(character: str) -> str:
    """Width and case, where that leaves one character."""
    normal = unicodedata.normalize("NFKC", character)
    if len(normal) == 1 or normal[0] in "!?":
        character = normal[0]
    return character.lower()[0]


def fold_kana(kana: str) -> int:
    plain, *marks = unicodedata.normalize("NFD", kana)
    code = ord(plain) + (KATAKANA_TO_HIRAGANA if "ァ" <= plain <= "ヶ" else 0)
    return code | sum(VOICING_MARKS[mark] for mark in marks)


def is_ignored(character: str) -> bool:
    name = unicodedata.name(character, "")
    return (
        character in APOSTROPHES
        or name.startswith(("VARIATION SELECTOR", "EMOJI MODIFIER"))
        or (unicodedata.category(character) in ("Cf", "Me") and character != "\u200b")
    )


def describe(original: str) -> tuple[int, int]:
    """A character's kind, and the code that it folds to."""
    if is_ignored(original):
        return kinds.IGNORED, 0
    if original in VOICING_MARKS:
        return kinds.VOICING, VOICING_MARKS[original]
    if original in LINE_BREAKS:
        return kinds.LINE_BREAK, ord(".")
    character = fold(original)
    for kind, marks in ((kinds.PUNCTUATION, PUNCTUATION), (kinds.SYMBOL, SYMBOLS)):
        for mark, spellings in marks.items():
            if character in spellings:
                return kind, ord(mark)

    category = unicodedata.category(character)
    if category == "Nd":
        return kinds.DIGIT, ord("0") + unicodedata.digit(character)
    if category[0] in "LM":
        name = unicodedata.name(character, "")
        kind = next((k for k in SCRIPTS if name.startswith(SCRIPTS[k])), kinds.OTHER_LETTER)
        if kind == kinds.HAN:
            return kind, ord(to_simplified(character))
        return kind, fold_kana(character) if kind == kinds.KANA else ord(character)
    # The range takes in emoji that are newer than this Python's Unicode data.
    is_emoji = "\U0001f000" <= character <= "\U0001faff"
    if is_emoji or (category[0] == "S" and character != "\ufffd"):
        return kinds.SYMBOL, ord(character)
    return kinds.SPACE, 0


def main() -> None:
    described = (describe(chr(code)) for code in range(kinds.TABLE_SIZE))
    entries = [kind << kinds.KIND_SHIFT | code for kind, code in described]
    np.save(kinds.TABLE_PATH, np.array(entries, "<u4"))


if __name__ == "__main__":
    main()
