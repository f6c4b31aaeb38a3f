"""Words with a vector each, and the word2vec files that hold them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from plaudit.errors import PlauditError
from plaudit.extras import require
from plaudit.io.atomic import atomic_output
from plaudit.models.neural.limits import MOST_DIMENSIONS
from plaudit.models.tokenising import hash_words, token_keys
from plaudit.text.spans import KeyIndex

NO_WORD = -1
#: Google's news vectors have 900 million.
MOST_NUMBERS = 2_000_000_000
MOST_WORDS = 20_000_000
BINARY_SUFFIX, TEXT_SUFFIXES = ".bin", (".txt", ".vec")
LONGEST_LINE = 200_000
HEADER = re.compile(rb"(\d{1,18}) (\d{1,18})\s*")
TEXT_LINE = re.compile(rb"\S+ [ -~]+\s*")


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`matrix[i]` is the vector of `words[i]`. Commoner words come first."""

    words: pl.Series
    matrix: NDArray[np.float32]
    #: Each word's hash as a token, by which it is looked up whatever its case, width or script.
    hashes: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words, {self.matrix.shape[1]} dimensions>"

    def __contains__(self, word: str) -> bool:
        return bool(self.rows(hash_words([word]))[0] != NO_WORD)

    def __getitem__(self, word: str) -> NDArray[np.float32]:
        if word not in self:
            raise PlauditError(f"{word!r} has no vector. Look for it first, with `in`.")
        return self.matrix[self.rows(hash_words([word]))[0]]

    @cached_property
    def _index(self) -> KeyIndex:
        # A word that holds no token has the hash 0, which no query must find.
        return KeyIndex(token_keys(self.hashes) + (self.hashes == 0))

    def rows(self, hashes: NDArray[np.uint32]) -> NDArray[np.int32]:
        """The first row that has each hash, or `NO_WORD`."""
        return self._index.rows(token_keys(hashes))

    def nearest(self, word: str, count: int = 10) -> pl.DataFrame:
        """The other words whose vectors are most like this one's, by their cosine."""
        similarity = unit_rows(self.matrix) @ unit_rows(self[word])
        table = pl.DataFrame({"word": self.words, "similarity": similarity})
        others = table.filter(self.hashes != hash_words([word])[0])
        return others.sort("similarity", descending=True, maintain_order=True).head(count)

    def save(self, path: str | Path) -> None:
        """Write word2vec's binary format to a `.bin` file, or its text to a `.txt` or `.vec`."""
        binary = is_binary_name(path)
        numbers = " ".join(["%.9g"] * self.matrix.shape[1])
        with atomic_output(path) as file:
            file.write(b"%d %d\n" % self.matrix.shape)
            for word, vector in zip(self.words, self.matrix.astype("<f4"), strict=True):
                values = vector.tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
                file.write(b"%s %s\n" % (word.encode(), values))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a word2vec file, binary or text, or a GloVe file. It may be gzipped."""
        require("neural", "gensim")
        path = Path(path).expanduser()
        if not path.is_file():
            raise PlauditError(f"There is no file of word vectors at {path}.")
        try:
            words, matrix = _read(path.absolute())
        except (ValueError, EOFError, OSError) as error:
            raise PlauditError(
                f"{path} cannot be read as word vectors ({str(error)[:100]}). "
                "Give a whole word2vec or GloVe file, in UTF-8."
            ) from error
        return cls(words, matrix, hash_words(words))


def _read(path: Path) -> tuple[pl.Series, NDArray[np.float32]]:
    from gensim import utils
    from gensim.models import KeyedVectors

    with utils.open(path, "rb") as file:
        first, second = file.readline(LONGEST_LINE), file.readline(LONGEST_LINE)
    header = HEADER.fullmatch(first)
    if header:
        count, dimensions = map(int, header.groups())
        # Names are no guide: the original tool writes either format to any name.
        binary = len(second) <= 2 * dimensions or not TEXT_LINE.fullmatch(second)
    elif TEXT_LINE.fullmatch(first):
        count, dimensions, binary = 1, len(first.split()) - 1, False
    else:
        raise ValueError("it begins with neither a header nor a word and its numbers")
    fits = 0 < count <= MOST_WORDS and 0 < dimensions <= MOST_DIMENSIONS
    if not fits or count * dimensions > MOST_NUMBERS:
        raise ValueError(f"{count:,} words of {dimensions:,} dimensions are outside the limits")

    found = KeyedVectors.load_word2vec_format(path, binary=binary, no_header=not header)
    # A repeated word leaves an empty place at the end.
    words = pl.Series("word", found.index_to_key, pl.String).drop_nulls()
    if not np.isfinite(found.vectors).all():
        raise ValueError("some values are not numbers")
    return words, found.vectors[: len(words)]


def is_binary_name(path: str | Path) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix not in (BINARY_SUFFIX, *TEXT_SUFFIXES):
        raise PlauditError(
            f"Word vectors cannot be written to {path}. End its name in {BINARY_SUFFIX} for "
            f"word2vec's binary format, or in {' or '.join(TEXT_SUFFIXES)} for its text format."
        )
    return suffix == BINARY_SUFFIX


def unit_rows(matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True).clip(1e-12)
