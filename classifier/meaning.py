"""How a class was understood."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl
from scipy import sparse

from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import by_row, ranked_entries
from kbindex.kb.lexicon import Lexicon
from kbindex.senses import PIVOT, column_of, synset_ids, synset_names
from kbindex.vocabulary import Vocabulary

TERMS_SHOWN = 12


@dataclass(frozen=True, slots=True)
class Sense:
    """One thing that a word of a class's name may mean."""

    term: str
    id: str
    """The synset; put it in the classes file to pin this sense."""
    name: str
    gloss: str | None
    weight: float
    """Its share of the word's meaning; 0 for a sense that was passed over."""


@dataclass(frozen=True, slots=True)
class Meaning:
    id: str
    name: str
    senses: tuple[Sense, ...]
    terms: Mapping[str, tuple[str, ...]]
    """The weightiest terms in each language."""
    unknown: tuple[str, ...]
    """Words of the name that the knowledge base lacks. They match only as spelt."""


def meanings(
    taxonomy: Taxonomy,
    lexicon: Lexicon,
    senses: pl.DataFrame,
    terms: Mapping[str, tuple[Vocabulary, sparse.csr_array]],
) -> list[Meaning]:
    """`senses` has the columns ``class``, ``term``, ``synset`` (-1 if unknown) and ``weight``.

    `terms` gives, by language, a vocabulary and the weights of classes × its terms.
    """
    senses = senses.sort("class", "term", "weight", "synset", descending=[False, False, True, False])
    synsets = senses["synset"].to_numpy()
    described = senses.with_columns(
        id=synset_ids(lexicon, synsets),
        name=synset_names(lexicon, synsets),
        gloss=column_of(lexicon.glosses(PIVOT), "gloss", synsets),
    )
    by_class = described.select("class", "term", "id", "name", "gloss", "weight").rows_by_key("class")
    best = {language: best_terms(*weights) for language, weights in terms.items()}
    return [
        Meaning(
            class_.id,
            class_.name(),
            tuple(Sense(*row) for row in by_class.get(column, ()) if row[1]),
            {language: lists[column] for language, lists in best.items()},
            tuple(row[0] for row in by_class.get(column, ()) if not row[1]),
        )
        for column, class_ in enumerate(taxonomy.classes)
    ]


def best_terms(vocabulary: Vocabulary, weights: sparse.csr_array) -> list[tuple[str, ...]]:
    best = ranked_entries(weights, TERMS_SHOWN)
    return by_row(vocabulary.strings.gather(best.col).to_list(), best.row, weights.shape[0])
