import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from plaudit.text.buffer import TextBuffer
from plaudit.text.spans import Index, characters_before

words = st.lists(st.text("aé語\0", max_size=4))


@given(words, words)
def test_an_index_finds_the_first_of_each_word(indexed, sought):
    rows = Index(pl.Series(indexed, dtype=pl.String)).rows_of(pl.Series(sought, dtype=pl.String))
    assert rows.tolist() == [indexed.index(word) if word in indexed else -1 for word in sought]


@given(st.text("aé語😀", max_size=30))
def test_bytes_become_characters_in_any_order(text):
    places = range(len(text), -1, -1)
    positions = np.array([len(text[:place].encode()) for place in places])
    assert characters_before(TextBuffer.from_series(pl.Series([text])), positions).tolist() == [
        *places
    ]
