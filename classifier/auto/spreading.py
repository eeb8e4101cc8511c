"""Broad classes: each is spread over the concept graph, so that words which its name never mentions count."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.seeds import Seeds
from classifier.auto.weighting import Bag
from kbindex.arrays import Floats, Ints, Mask, best_columns, matrix, row_numbers, unit_rows, with_data
from kbindex.concepts import FLATTENING, concept_graph
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import product
from kbindex.vocabulary import Vocabulary

AS_SPELT = 30.0
"""The weight of a word of the name that the knowledge base lacks: about that of a known one."""
UNRELATED = 0.35
"""The usual affinity of a class to a synset that has nothing to do with it. An unknown word is given this to
all, or its class would lose by every word in a document."""
CORPUS_PRIOR = 30
"""A corpus of this many documents has half the say in choosing senses that a large one has."""


def sense_fitness(bags: list[Bag], lexicon: Lexicon) -> Floats:
    """How well each synset suits as a class's meaning: near what the corpus is about, and well connected."""
    graph = concept_graph(lexicon)
    nearness = np.ones(len(lexicon.synsets), np.float32)
    if documents := sum(len(bag.batch) for bag in bags):
        concepts = sum(sparse.csr_array(bag.vectors.sum(axis=0)[None]) @ bag.senses for bag in bags)
        walked, ratios = graph.affinities(unit_rows(concepts, order=1))
        nearness[walked] = (documents * ratios[:, 0] + CORPUS_PRIOR) / (documents + CORPUS_PRIOR)
    fitness: Floats = nearness * np.sqrt(graph.degrees + 1)
    return fitness


@dataclass(frozen=True, eq=False)
class Spread:
    synsets: SynsetColumns
    weights: Floats
    """Synsets × classes; about 1 or less where they are unrelated."""
    spellings: Vocabulary
    spelling_weights: sparse.csr_array
    """The names' unknown words × classes."""

    @classmethod
    def of(cls, seeds: Seeds, classes: int, lexicon: Lexicon) -> Self:
        walked, ratios = concept_graph(lexicon).affinities(seeds.of_classes(classes))
        unknown = seeds.unknown
        spellings = Vocabulary.of(unknown["term"])
        shape = len(spellings), classes
        shares = matrix(spellings.find(unknown["term"]), unknown["class"], shape, unknown["weight"])
        ratios = ratios + UNRELATED * shares.sum(axis=0)
        as_spelt = with_data(shares, AS_SPELT * shares.data**FLATTENING)
        return cls(SynsetColumns.of(lexicon, walked), ratios**FLATTENING, spellings, as_spelt)

    @property
    def has_senses(self) -> Mask:
        """For each class, whether the knowledge base knows any of its words."""
        known: Mask = np.ptp(self.weights, axis=0) > 0
        return known

    def term_weights(self, terms: pl.Series, senses: sparse.csr_array) -> Floats:
        """Terms × classes."""
        weights = product(self._columns(senses), self.weights)
        found = self.spellings.find(terms)
        if len(rows := np.flatnonzero(found >= 0)):
            weights[rows] += self.spelling_weights[found[rows]].toarray()
        return weights

    def origins(self, senses: sparse.csr_array, columns: Ints) -> Ints:
        """For pairs of a term's senses and a class, the sense that gives most; -1 if none is related."""
        own = self._columns(senses)
        weights = self.weights[own.indices, columns[row_numbers(own)]]
        best = best_columns(with_data(own, own.data * weights * (weights > 1)))
        numbers: Ints = np.append(self.synsets.numbers, -1)[best]
        return numbers

    def _columns(self, senses: sparse.csr_array) -> sparse.csr_array:
        return self.synsets.select(concept_graph(self.synsets.lexicon).bridged(senses))
