import unicodedata

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbindex.text.tokens import Tokens, fold, tokenise

TEXTS = st.lists(st.text(st.characters(exclude_categories=["Cs"]), max_size=40), max_size=6)
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def spelt(tokens):
    words = tokens.words.strings.gather(tokens.ids).to_list()
    return [words[start:end] for start, end in zip(tokens.bounds, tokens.bounds[1:], strict=False)]


def split(*texts):
    return spelt(tokenise(pl.Series(texts, dtype=pl.String)))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("C++ and 5G, l'eau", "C++ and 5G , l eau"),
        ("One. Two!\nThree", "One . Two . Three"),
        ("version 2.0 of a.b", "version 2 0 of a b"),
        ("Heading\r\n\r\nhard\r\nwrapped", "Heading . hard wrapped"),
        ("tab\tand\u00a0space", "tab and space"),
        ("a\0b", "a b"),
        ("コンピューターを使う。", "コンピューター を 使う ."),
        ("土耳其西部", "土耳其 西部"),
    ],
)
def test_words_stops_and_pauses(text, tokens):
    assert split(text) == [[".", *tokens.split(), "."]]


def test_a_title_is_a_sentence_of_its_own():
    tokens = tokenise(pl.Series(["Wind blows. Sun shines", ""]), pl.Series(["Green energy", ""]))
    assert tokens.title_lengths.tolist() == [3, 1]
    assert tokens.sentence_bounds().tolist() == [0, 3, 6, 9, 10, 11]


def test_spellings_of_one_word_fold_alike():
    words = ["Größe", unicodedata.normalize("NFD", "Größe"), "GRÖSSE", "Grö\u00adße"]
    assert fold(pl.Series([split(word)[0][1] for word in words])).to_list() == ["grösse"] * 4


def test_vowel_marks_and_stress_accents_are_folded_away():
    marked = ["كِتَابٌ", "كتـــاب", "أَرْض", "שָׁלוֹם", "Соба\u0301ка", "ё\u0301лка"]
    plain = ["كتاب", "كتاب", "أرض", "שלום", "собака", "ёлка"]
    assert fold(pl.Series(marked)).to_list() == plain
    assert fold(pl.Series([split(word)[0][1] for word in marked])).to_list() == plain


def test_marks_that_make_another_letter_stay():
    words = ["йод", "ѓавол", "ќерка", "آب", "café", "किताब"]
    assert fold(pl.Series([unicodedata.normalize("NFD", word) for word in words])).to_list() == words


@seeded
@given(TEXTS)
def test_a_text_is_split_alike_in_any_company(texts):
    assert split(*texts) == [split(text)[0] for text in texts]


@seeded
@given(TEXTS, TEXTS)
def test_joining_and_taking_keep_every_document(first, second):
    parts = [tokenise(pl.Series(texts, dtype=pl.String)) for texts in (first, second)]
    joined = Tokens.concatenate(parts)
    assert spelt(joined) == split(*first, *second)
    assert spelt(joined.take(np.arange(len(first), len(joined)))) == split(*second)


@seeded
@given(st.lists(st.text("abcÄéßΩж", min_size=1, max_size=8), max_size=10), st.sampled_from(" \t\n-"))
def test_no_word_is_lost(words, separator):
    assert split(separator.join(words)) == [[".", *words, "."]]
