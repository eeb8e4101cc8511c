"""The texts that describe classes, as tables."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from classifier.taxonomy.classes import Class
from kbindex.arrays import Floats, inverse
from kbindex.errors import UserError
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel
from kbindex.senses import pivot_first
from kbindex.text.analysis import analyser
from kbindex.text.language import UNDETERMINED
from kbindex.text.lemmas import inflections
from kbindex.text.tokens import fold

_TEXTS = pl.Schema({"class": pl.Int32(), "kind": pl.String(), "language": pl.String(), "text": pl.String()})

LIST_LANGUAGE_WEIGHT = 2.0
"""How much the language of the whole list counts against a single name's own words."""


def class_texts(classes: Sequence[Class], lexicon: Lexicon) -> pl.DataFrame:
    """Columns ``class``, ``kind`` (name, alternative or description), ``language`` and ``text``.

    A text of unstated language gets the one in which the knowledge base knows it, and its fellows, best.
    """
    texts = pl.DataFrame(list(_rows(classes)), _TEXTS, orient="row")
    unstated = (texts["language"] == UNDETERMINED).arg_true()
    if unstated.is_empty() or not lexicon.languages:
        return texts
    languages = pivot_first(lexicon.languages)
    doubtful = texts["text"].gather(unstated)
    known = np.array(list(in_parallel(lambda each: _share_known(doubtful, lexicon, each), languages)))
    best = (known + LIST_LANGUAGE_WEIGHT * known.mean(axis=1, keepdims=True) * (known > 0)).argmax(axis=0)
    best[known.max(axis=0) == 0] = known.mean(axis=1).argmax()
    return texts.with_columns(texts["language"].clone().scatter(unstated, [languages[i] for i in best]))


def pinned_senses(classes: Sequence[Class], lexicon: Lexicon) -> pl.DataFrame:
    """Columns ``class`` and ``synset``."""
    pins = [(column, id_) for column, class_ in enumerate(classes) for id_ in class_.senses]
    synsets = lexicon.synsets.find(id_ for _, id_ in pins)
    for (column, id_), synset in zip(pins, synsets, strict=True):
        if synset < 0:
            remedy = "'kbclassify kb lookup WORD' lists the ids of a word's senses"
            raise UserError(f"class {classes[column].id!r}: there is no synset {id_!r}; {remedy}")
    columns = pl.Series([column for column, _ in pins], dtype=pl.Int32)
    return pl.DataFrame({"class": columns, "synset": synsets})


def excluded_terms(classes: Sequence[Class], lexicon: Lexicon, language: str) -> pl.DataFrame:
    """Columns ``class`` and ``term``: what must not count for each class in documents of a language."""
    words = [(column, word) for column, class_ in enumerate(classes) for word in class_.excluded_terms]
    table = pl.DataFrame(words, {"class": pl.Int32, "text": pl.String}, orient="row")
    return terms_of(table, lexicon, language).filter("outermost").select("class", "term")


def terms_of(texts: pl.DataFrame, lexicon: Lexicon, language: str) -> pl.DataFrame:
    """A row for each occurrence of a ``term`` in the column ``text``, with whether it is ``outermost``."""
    terms = analyser(lexicon, language).analyse_texts(texts["text"])
    found = {"term": terms.vocabulary.strings.gather(terms.ids), "outermost": pl.Series(terms.is_outermost())}
    return texts.drop("text")[terms.rows].with_columns(**found)


def _rows(classes: Sequence[Class]) -> Iterator[tuple[int, str, str, str]]:
    for column, class_ in enumerate(classes):
        for language, name in (class_.names or {UNDETERMINED: class_.id}).items():
            yield column, "name", language, name
        for language, alternatives in class_.alternatives.items():
            yield from ((column, "alternative", language, text) for text in alternatives)
        for language, description in class_.descriptions.items():
            yield column, "description", language, description


def _share_known(texts: pl.Series, lexicon: Lexicon, language: str) -> Floats:
    """The share of each text's words that are lemmas of the language, or forms or compounds of them."""
    terms = analyser(lexicon, language).analyse_texts(texts)
    is_known = lexicon.lemmas(language).find(terms.vocabulary.strings) >= 0
    spelt = fold(terms.tokens.words.strings)
    is_exact = lexicon.lemmas(language).find(inflections(language).lemmatise(spelt)) >= 0
    # A match through a stem or a part of a compound may be chance, so it counts less.
    credit = np.zeros(len(terms.tokens.ids), np.float32)
    credit[terms.starts[is_known[terms.ids]]] = 0.6
    credit[is_exact[terms.tokens.ids]] = 1
    words = np.unique(terms.starts)
    rows = np.searchsorted(terms.tokens.bounds, words, side="right") - 1
    share: Floats = np.bincount(rows, credit[words], len(texts)) * inverse(
        np.bincount(rows, minlength=len(texts)).astype(np.float32)
    )
    return share
