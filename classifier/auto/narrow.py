"""Ranking the classes of a large thesaurus: match their names, add the neighbours', correct by labels."""

from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Self

import numpy as np
from scipy import sparse

from classifier.auto.calibration import Calibration, Candidates
from classifier.auto.correction import Correction, Examples
from classifier.auto.matching import Matchers
from classifier.auto.ranking import Reading
from classifier.auto.weighting import Bag
from kbindex.arrays import (
    Floats,
    Ints,
    best_columns,
    inverse,
    locate,
    matrix,
    ranges,
    row_maxima,
    row_norms,
    row_numbers,
    scale_columns,
    scale_rows,
    selector,
    top_entries,
    top_product,
    unit_rows,
)
from kbindex.parallel import in_parallel
from kbindex.senses import sense_priors
from kbindex.vocabulary import Vocabulary

KEPT = 64
"""Classes kept for each document between steps."""
WORD_WEIGHT = 0.8
"""Matches word by word, against matches of whole labels."""
NEIGHBOUR_WEIGHT = 2.0
"""The mean of the neighbours' matches counts this much against a document's own, times the cosine
between the two: in a small or mixed corpus, the nearest documents may still be about other things."""
TRUST = 0.2
"""The probability that a unit of name score is worth, until labels say otherwise."""
CALIBRATION = Calibration((1.33, 0.0, 1.06, -0.86), 0.16)


@dataclass(frozen=True, eq=False)
class Narrow:
    """A `Ranker`. Its `Reading.names` are sparse, documents × classes."""

    matchers: Matchers
    depth: int
    rarity: dict[str, Floats]
    """The idf of each class's labels, by language."""
    lent: sparse.csr_array | None = None
    """Anchors × classes."""
    correction: Correction | None = None

    @property
    def calibration(self) -> Calibration:
        return CALIBRATION

    @classmethod
    def of(cls, matchers: Matchers, bags: list[Bag], depth: int) -> Self:
        rarity = {}
        for language, run in groupby(bags, attrgetter("batch.language")):
            own = [found.phrases for found in in_parallel(matchers.of(language).match, run)]
            holding = sum(np.bincount(part.indices, minlength=matchers.classes) for part in own)
            rarity[language] = np.log((sum(part.shape[0] for part in own) + 10) / (holding + 0.5)).astype(
                np.float32
            )
        return cls(matchers, depth, rarity)

    def read_names(self, bag: Bag, encoded: Floats | None) -> sparse.csr_array:
        phrases, words = self._matches(bag)
        return top_entries(phrases + words, KEPT)

    def fit(self, anchors: Reading, examples: Examples) -> tuple[Self, Candidates]:
        fitted = replace(self, lent=anchors.names, correction=None)
        if len(examples):
            known = anchors.take(examples.rows)
            correction = Correction.fit(
                examples, known.spellings, known.vectors, fitted._scores(known), TRUST
            )
            fitted = replace(fitted, correction=correction)
        return fitted, fitted.rank(anchors)

    def rank(self, documents: Reading) -> Candidates:
        best = top_entries(self._scores(documents), self.depth)
        rows = row_numbers(best)
        tops = row_maxima(best)[rows]
        cues = np.column_stack([np.log(best.data / tops), best.data, np.log(tops)])
        return Candidates(best.shape, rows, best.indices, cues)

    def name_gains(self, bag: Bag, rows: Ints, columns: Ints) -> sparse.csr_array:
        """A score by words is shared among them, and one by whole labels among the terms that spell those."""
        found, terms = self.matchers.of(bag.batch.language).match(bag), bag.batch.terms
        by_word = bag.vectors[rows] * found.term_weights.T.tocsr()[columns]

        keys = rows.astype(np.int64) * self.matchers.classes + columns
        order, mentions = np.argsort(keys), found.mentions
        pairs = locate(keys[order], mentions.rows.astype(np.int64) * self.matchers.classes + mentions.classes)
        wanted = np.flatnonzero((pairs >= 0) & (mentions.weights > 0))
        first, last = (
            np.searchsorted(terms.starts, ends[wanted].astype(np.int32))
            for ends in (mentions.starts, mentions.ends)
        )
        inside, mention = ranges(first, last - first), np.repeat(wanted, last - first)
        fits = terms.starts[inside] + terms.lengths[inside] <= mentions.ends[mention]
        weights = mentions.weights[mention] * terms.lengths[inside] * fits
        by_label = matrix(order[pairs[mention]], terms.ids[inside], by_word.shape, weights)

        phrases, words = self._matches(bag)
        parts = (by_label, phrases), (by_word, words)
        gains = sum(
            scale_rows(part, inverse(row_norms(part, 1)) * whole[rows, columns]) for part, whole in parts
        )
        return gains * (self.correction.trust / TRUST if self.correction else 1)

    def encoder_gains(self, documents: Reading, rows: Ints, columns: Ints) -> Floats:
        """An encoder cannot tell thousands of names apart, so it only helps to find neighbours."""
        return np.zeros(len(rows))

    def learnt_weights(self, classes: Ints) -> tuple[Floats, Floats] | None:
        if not self.correction:
            return None
        by_vector, by_spelling = self.correction.weights(classes)
        return by_vector / TRUST, by_spelling / TRUST

    def origins(self, bag: Bag, terms: Ints, columns: Ints) -> Ints:
        """Only a name in another language is matched through a synset."""
        return best_columns(bag.senses[terms] * self.matchers.of(bag.batch.language).class_senses[columns])

    def expansion(self, language: str, terms: Vocabulary) -> sparse.csr_array:
        senses = sense_priors(self.matchers.lexicon, language, terms.strings)
        return self.matchers.of(language).term_weights(terms.strings, senses).T.tocsr()

    def _matches(self, bag: Bag) -> tuple[sparse.csr_array, sparse.csr_array]:
        found, rarity = self.matchers.of(bag.batch.language).match(bag), self.rarity.get(bag.batch.language)
        phrases = found.phrases if rarity is None else scale_columns(found.phrases, rarity)
        return unit_rows(phrases), WORD_WEIGHT * unit_rows(found.words)

    def _scores(self, documents: Reading) -> sparse.csr_array:
        names, near = sparse.csr_array(documents.names), top_product(documents.links, self.lent, KEPT)
        agreement = (unit_rows(names) * unit_rows(near)).sum(axis=1)
        # A document that names no class has only its neighbours to go by.
        agreement[np.diff(names.indptr) == 0] = 0.5
        scores = names + scale_rows(near, NEIGHBOUR_WEIGHT * agreement)
        if not self.correction:
            return scores
        shifts = self.correction.apply(documents.spellings, documents.vectors)
        shifts *= (np.abs(shifts) > 0.01) & documents.vectors.any(axis=1, keepdims=True)  # keeps them sparse
        placed = sparse.csr_array(shifts) @ selector(self.correction.classes, scores.shape[1])
        return (self.correction.trust * scores + placed) / TRUST
