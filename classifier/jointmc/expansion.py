"""Algorithm 1, lines 13 to 19 and 29 to 32: choose the senses of class terms, and expand with their glosses.

Steps pass tables. ``count`` is a term frequency, and ``synset`` is -1 where there is none.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from classifier.names import terms_of
from kbindex.arrays import Floats, Ints, best_columns, matrix, row_maxima, scale_columns, unit_rows
from kbindex.index.interface import Queries
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, column_of, is_noun, lemmas_of, sense_priors
from kbindex.vocabulary import Vocabulary

NOUN_SHARE = 0.5
"""Glosses are not tagged, so a word counts as a noun if at least this share of its use is as one."""


@dataclass(frozen=True, eq=False)
class Expansion:
    senses: pl.DataFrame
    """``class``, ``term``, ``synset``, ``weight``: every candidate sense, the chosen ones weighing 1."""
    terms: pl.DataFrame
    """``class``, ``term``, ``count``, ``synset``: the expanded classes, and where each term came from."""


def expand(
    lexicon: Lexicon,
    names: pl.DataFrame,
    pins: pl.DataFrame,
    target: str,
    topics: Queries | None,
    glosses: bool,
) -> Expansion:
    """Express classes in the `target` language. `names` has a ``text`` and ``language`` per ``class``."""
    words = class_terms(lexicon, names)
    senses = disambiguate(lexicon, words, pins, target, topics)
    chosen = senses.filter(pl.col("weight") > 0)
    is_own = pl.col("language") == target
    translations = translate(lexicon, chosen.filter(~is_own | pl.col("pinned")), target)
    # What has no translation is kept as spelt: it may be a name.
    untranslated = chosen.filter(~is_own).join(translations, ["class", "synset"], "anti")
    parts = [chosen.filter(is_own), untranslated, translations]
    if glosses:
        defined = chosen.filter(pl.col("outermost"), pl.col("synset") >= 0).select("class", "synset")
        nouns = gloss_terms(lexicon, defined["synset"].unique().to_numpy(), target).filter("noun")
        parts.append(defined.join(nouns, "synset"))
    columns = "class", "term", pl.col("count").cast(pl.Float64), "synset"
    return Expansion(
        senses.filter("outermost").select("class", "term", "synset", "weight"),
        pl.concat([part.select(columns) for part in parts]),
    )


def class_terms(lexicon: Lexicon, names: pl.DataFrame) -> pl.DataFrame:
    """Each term of each name, with a row for every candidate ``synset`` and its ``prior``."""
    tables = []
    for (language,), texts in names.partition_by("language", as_dict=True).items():
        words = terms_of(texts.select("class", "language", "text"), lexicon, language)
        words = words.group_by("class", "language", "term").agg(pl.col("outermost").any(), count=pl.len())
        priors = sense_priors(lexicon, language, words["term"]).tocoo()
        unknown = np.setdiff1d(np.arange(len(words)), priors.row)
        synsets = np.concatenate([priors.col, np.full(len(unknown), -1)]).astype(np.int32)
        shares = np.concatenate([priors.data, np.zeros(len(unknown))])
        tables.append(words[np.concatenate([priors.row, unknown])].with_columns(synset=synsets, prior=shares))
    return pl.concat(tables)


def disambiguate(
    lexicon: Lexicon, candidates: pl.DataFrame, pins: pl.DataFrame, target: str, topics: Queries | None
) -> pl.DataFrame:
    """Give each term the sense whose gloss is closest to any latent topic; on a tie, the most frequent."""
    synsets, rows = np.unique(candidates["synset"].to_numpy(), return_inverse=True)
    closeness = topic_closeness(lexicon, synsets, target, topics) if topics else np.zeros(len(synsets))
    marked = pins.with_columns(pinned=True)
    ranked = (
        candidates.with_columns(closeness=closeness[rows].round(6))
        .join(marked, ["class", "synset"], "left")
        .with_columns(pl.col("pinned").fill_null(False))
        .sort("class", "term", "pinned", "closeness", "prior", "synset", descending=[False] * 2 + [True] * 4)
        .with_columns(weight=pl.struct("class", "term").is_first_distinct().cast(pl.Float64))
    )
    # A pinned sense that is none of the name's own is added to them.
    added = marked.join(ranked, ["class", "synset"], "anti").with_columns(
        term=pl.lit(""), language=pl.lit(""), outermost=True, count=pl.lit(0, pl.UInt32), weight=1.0
    )
    return pl.concat([ranked, added], how="diagonal")


def topic_closeness(lexicon: Lexicon, synsets: Ints, target: str, topics: Queries) -> Floats:
    """The cosine between each synset's gloss and the latent topic nearest to it. `synsets` is sorted."""
    words = gloss_terms(lexicon, synsets, target)
    terms = Vocabulary.of(words["term"])
    rows = np.searchsorted(synsets, words["synset"].to_numpy())
    vectors = matrix(rows, terms.find(words["term"]), (len(synsets), len(terms)), words["count"])
    return row_maxima(unit_rows(vectors) @ topics.over(terms))


def gloss_terms(lexicon: Lexicon, synsets: Ints, target: str) -> pl.DataFrame:
    """``synset``, ``term``, ``count`` and ``noun``: the words of each gloss in the `target` language.

    Where it has no gloss of its own, the English one is translated by each word's most frequent sense.
    """
    own = _gloss_words(lexicon, synsets, target)
    english = _gloss_words(lexicon, np.setdiff1d(synsets, own["synset"].to_numpy()), PIVOT)
    names = english.filter(pl.col("sense") < 0).drop("sense")
    translated = translate(lexicon, english.drop("term"), target, "sense").drop("sense")
    return pl.concat([own.drop("sense"), names, translated], how="diagonal_relaxed")


def translate(lexicon: Lexicon, table: pl.DataFrame, target: str, synsets: str = "synset") -> pl.DataFrame:
    """A row for each lemma of each row's synset. The lemmas share one ``count``, the least ambiguous most."""
    lemmas = unit_rows(lemmas_of(lexicon, target, table[synsets].to_numpy()), order=1).tocoo()
    repeated: pl.DataFrame = table[lemmas.row]
    return repeated.with_columns(term=lexicon.lemmas(target).strings.gather(lemmas.col), count=lemmas.data)


def _gloss_words(lexicon: Lexicon, synsets: Ints, language: str) -> pl.DataFrame:
    texts = column_of(lexicon.glosses(language), "gloss", synsets)
    glosses = pl.DataFrame({"synset": synsets.astype(np.int32), "text": texts}).drop_nulls()
    words = terms_of(glosses, lexicon, language).filter(~pl.col("term").str.contains(" ")).drop("outermost")
    priors = sense_priors(lexicon, language, words["term"])
    nouns = scale_columns(priors, is_noun(lexicon))
    is_name = np.diff(priors.indptr) == 0
    noun = is_name | (nouns.sum(axis=1) >= NOUN_SHARE)
    sense = np.where(noun, best_columns(nouns), best_columns(priors))
    # The starter's glosses are sets of words, so word order and repetition count in none.
    return words.with_columns(count=1.0, noun=noun, sense=sense).unique(maintain_order=True)
