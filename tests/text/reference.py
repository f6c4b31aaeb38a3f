"""The tokeniser in plain Python, which the kernel must match."""

import re
from itertools import groupby

from plaudit.text import characters as kinds
from plaudit.text.markup import ENTITIES, LONGEST_MARKUP, TAGS

STIR, WORD = 0x9E3779B97F4A7C15, 2**64 - 1


def meaning_of(opener, body):
    """The character that `&body;` or `<body>` stands for, if any."""
    if opener == "<":
        return TAGS.get(re.sub("[/ ]", "", body).lower()) if body.isascii() else None
    number = re.fullmatch("#([0-9]+)|#[xX]([0-9a-fA-F]+)", body)
    if not number:
        return ENTITIES.get(body)
    code = int(number[1]) if number[1] else int(number[2], 16)
    return code if 0 < code <= 0x10FFFF else None


def without_markup(text):
    """Each code point, with the span of characters that spelled it."""
    at = 0
    while at < len(text):
        first, code, at = at, ord(text[at]), at + 1
        openers = "&<"
        while chr(code) in openers:
            opener, openers = chr(code), "&"
            body, closed, _ = text[at : at + LONGEST_MARKUP].partition(";>"[opener == "<"])
            meaning = meaning_of(opener, body) if closed else None
            if meaning is None:
                break
            code, at = meaning, at + len(body) + 1
        yield code, first, at


def describe(code):
    if code < kinds.TABLE_SIZE:
        return divmod(int(kinds.character_table()[code]), 1 << kinds.KIND_SHIFT)
    return (kinds.HAN, code) if code <= kinds.LAST_HAN else (kinds.IGNORED, 0)


def hash_letters(codes):
    packed = 0
    for position, code in enumerate(codes):
        if position % 8 == 0:
            packed *= STIR
        packed = (packed ^ (code if code < 0x80 else code * STIR) << 8 * (position % 8)) & WORD
    return ((packed ^ packed >> 29) * STIR & WORD) >> 32


def word_token(letters):
    codes = []
    for (kind, code), run in groupby(letters, key=lambda letter: letter[:2]):
        repeats = len(list(run))
        codes += [code] * (repeats if kind == kinds.DIGIT else min(repeats, 2))
    kind = max(letter[0] for letter in letters)
    return [hash_letters(codes), hash_letters(codes[:5]), kind, letters[0][2], letters[-1][3]]


def tokenise(text):
    """`[hash, stem, kind, start, end]` for each token, with the span in bytes."""
    described = [(*describe(code), start, end) for code, start, end in without_markup(text)]
    kept = [character for character in described if character[0] != kinds.IGNORED]
    tokens = []
    for is_word, run in groupby(kept, key=lambda character: character[0] >= kinds.DIGIT):
        if is_word:
            tokens.append(word_token(list(run)))
            continue
        for kind, code, start, end in run:
            last_kind = tokens[-1][2] if tokens else None
            if kind >= kinds.PUNCTUATION:
                tokens.append([code, code, kind, start, end])
            elif kind == kinds.LINE_BREAK and last_kind not in (None, kinds.PUNCTUATION):
                tokens.append([code, code, kinds.PUNCTUATION, start, end])
            elif kind == kinds.VOICING and last_kind == kinds.KANA:
                voiced = tokens[-1][0] | code
                tokens[-1] = [voiced, voiced, kinds.KANA, tokens[-1][3], end]
    return [[*token[:3], *(len(text[:at].encode()) for at in token[3:])] for token in tokens]
