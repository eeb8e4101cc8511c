import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from kbindex.text.phrases import Phrases


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("abc", max_size=4), max_size=8), st.text("abcd", max_size=30))
def test_every_occurrence_is_found(phrases, text):
    trie = Phrases.of(pl.Series(list("".join(phrases)), dtype=pl.String), np.array([*map(len, phrases)], int))
    found = trie.find(pl.Series(list("abcd")), np.array([*map("abcd".index, text)], int))
    expected = [
        (start, len(phrase), number)
        for number, phrase in enumerate(phrases)
        for start in range(len(text))
        if phrase and text.startswith(phrase, start)
    ]
    assert sorted(zip(found.starts, found.lengths, found.phrases, strict=True)) == sorted(expected)
