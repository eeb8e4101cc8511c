"""Ranking up to a few hundred classes: spread their names, correct by labels, smooth, and self-train."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.calibration import Calibration, Candidates
from classifier.auto.correction import Correction, Examples
from classifier.auto.neighbourhood import smooth
from classifier.auto.ranking import Reading
from classifier.auto.spreading import Spread
from classifier.auto.teaching import FIRST_SHARE, STEPS, Lesson
from classifier.auto.weighting import Bag
from classifier.names import excluded_terms
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, Ints, inverse, row_numbers, with_data
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import product
from kbindex.senses import sense_priors
from kbindex.vocabulary import Vocabulary

AGAINST = -10.0
"""The weight of a term that the user has excluded: enough to outweigh what the corpus may teach about it."""
TELLING = 2.0
"""A term supports a class by what its weight exceeds this. Below, it only tips the balance between classes."""
USUAL_SPREAD = 1.6
SPREAD_PRIOR = 30
"""Name scores are divided by their standard deviation in the corpus, which starts from the usual one with
the weight of this many documents."""
ENCODER_WEIGHT = 12.0
"""What a unit of cosine between a document and a class name counts against the name scores."""
CORRECTION_WEIGHT = 6.0
SKILL_WEIGHT = 16.0
"""What the labels' correction, a probability, counts against the name scores: the first, and more of the
second the better the labelled documents predict each other."""
LABEL_SUPPORT = 1.0
"""The support of a class among neighbours that are all labelled with it."""
TEMPERATURE = 2.0
CALIBRATION = Calibration((0.8, 0.0, 0.5, 0.0))


@dataclass(frozen=True, eq=False)
class Broad:
    """A `Ranker`. Its `Reading.names` are documents × 3 × classes: score, support, and encoder cosine."""

    taxonomy: Taxonomy
    spread: Spread
    encoded_names: Floats | None
    depth: int
    rounds: int
    scale: float = 1 / USUAL_SPREAD
    correction: Correction | None = None
    lesson: Lesson | None = None
    lent_support: Floats | None = None
    """Anchors × classes."""

    @property
    def calibration(self) -> Calibration:
        return CALIBRATION

    def read_names(self, bag: Bag, encoded: Floats | None) -> Floats:
        contrasts, noise, weights = self._contrasts(bag)
        names = np.zeros((len(bag.batch), 3, len(self.taxonomy)), np.float32)
        names[:, 0] = product(bag.vectors, contrasts) * inverse(noise)[:, None]
        names[:, 1] = product(bag.vectors, (weights - TELLING).clip(0))
        if encoded is not None and self.encoded_names is not None:
            names[:, 2] = _centred(encoded @ self.encoded_names.T)
        return names

    def fit(self, anchors: Reading, examples: Examples) -> tuple[Self, Candidates]:
        variance = np.square(anchors.names[:, 0]).mean(axis=1).sum() + SPREAD_PRIOR * USUAL_SPREAD**2
        named = replace(
            self, scale=float(variance / (len(anchors.names) + SPREAD_PRIOR)) ** -0.5, correction=None
        )
        if len(examples):
            rows = examples.rows
            guesses = _softmax(
                TEMPERATURE * smooth(named._scores(anchors), anchors.links, FIRST_SHARE, STEPS)
            )
            correction = Correction.fit(
                examples, anchors.spellings[rows], anchors.vectors[rows], sparse.csr_array(guesses[rows]), 1.0
            )
            named = replace(named, correction=correction)
        scores = named._scores(anchors)
        lesson, gains = Lesson.teach(scores, anchors.vectors, anchors.links, examples, self.rounds)
        support = anchors.names[:, 1].copy()
        support[examples.rows] += (
            LABEL_SUPPORT * len(support) / max(len(examples), 1) * examples.positive.toarray()
        )
        fitted = replace(
            named, lesson=lesson, lent_support=smooth(support, anchors.links, FIRST_SHARE, STEPS)
        )
        return fitted, fitted._candidates(anchors, scores + gains)

    def rank(self, documents: Reading) -> Candidates:
        assert self.lesson
        scores = self._scores(documents) + self.lesson.apply(documents.vectors, documents.links)
        return self._candidates(documents, scores)

    def name_gains(self, bag: Bag, rows: Ints, columns: Ints) -> sparse.csr_array:
        contrasts, noise, _ = self._contrasts(bag)
        vectors = bag.vectors[rows]
        pairs = row_numbers(vectors)
        factors = self.scale * inverse(noise)[rows]
        return with_data(vectors, vectors.data * contrasts[vectors.indices, columns[pairs]] * factors[pairs])

    def learnt_weights(self, classes: Ints) -> tuple[Floats, Floats]:
        assert self.lesson
        # Neighbours lend much the same as a document's own vector earns, so its words stand for both.
        taught = self.lesson.weights[:-1, classes]
        if not self.correction:
            return taught, np.zeros((0, len(classes)), np.float32)
        by_vector, by_spelling = self.correction.weights(classes)
        return taught + _weight(self.correction) * by_vector, _weight(self.correction) * by_spelling

    def origins(self, bag: Bag, terms: Ints, columns: Ints) -> Ints:
        return self.spread.origins(bag.senses[terms], columns)

    def expansion(self, language: str, terms: Vocabulary) -> sparse.csr_array:
        weights = self._term_weights(language, terms, sense_priors(self._lexicon, language, terms.strings))
        return sparse.csr_array((_centred(weights) * (weights > TELLING)).T.clip(0))

    @property
    def _lexicon(self) -> Lexicon:
        return self.spread.synsets.lexicon

    def _term_weights(self, language: str, terms: Vocabulary, senses: sparse.csr_array) -> Floats:
        weights = self.spread.term_weights(terms.strings, senses)
        if any(class_.excluded_terms for class_ in self.taxonomy.classes):
            excluded = excluded_terms(self.taxonomy.classes, self._lexicon, language)
            found = excluded.with_columns(row=terms.find(excluded["term"])).filter(pl.col("row") >= 0)
            weights[found["row"].to_numpy(), found["class"].to_numpy()] = AGAINST
        return weights

    def _contrasts(self, bag: Bag) -> tuple[Floats, Floats, Floats]:
        """Terms × classes, less their mean; how much a document's scores would vary by chance; the weights.

        Dividing by the second puts every language and every length on one scale, with no help from a corpus.
        """
        weights = self._term_weights(bag.batch.language, bag.batch.terms.vocabulary, bag.senses)
        contrasts = _centred(weights)
        return contrasts, np.sqrt(bag.vectors.power(2) @ np.square(contrasts).mean(axis=1)), weights

    def _scores(self, documents: Reading) -> Floats:
        scores: Floats = self.scale * documents.names[:, 0] + ENCODER_WEIGHT * documents.names[:, 2]
        if self.correction:
            shifts = self.correction.apply(documents.spellings, documents.vectors)
            scores[:, self.correction.classes] += _weight(self.correction) * shifts
        return scores

    def _candidates(self, documents: Reading, scores: Floats) -> Candidates:
        support = (1 - FIRST_SHARE) * documents.names[:, 1] + FIRST_SHARE * (
            documents.links @ self.lent_support
        )
        # A document that says nothing for any class must not get the first.
        rows = np.flatnonzero(
            documents.names.any(axis=(1, 2)) | (support.any(axis=1) & documents.vectors.any(axis=1))
        )
        columns = np.argsort(-scores[rows], axis=1, kind="stable")[:, : self.depth]
        best = np.take_along_axis(scores[rows], columns, axis=1)
        shares = np.take_along_axis(_softmax(scores[rows].astype(np.float64) / TEMPERATURE), columns, axis=1)
        standing = np.log(shares + 1e-12) - np.log(1.01 - shares)
        backing = np.log(0.01 + support[rows, columns[:, 0]])
        cues = np.stack([standing, best, np.broadcast_to(backing[:, None], best.shape)], axis=-1)
        return Candidates(
            scores.shape, np.repeat(rows, columns.shape[1]), columns.ravel(), cues.reshape(-1, 3)
        )


def _weight(correction: Correction) -> float:
    return CORRECTION_WEIGHT + SKILL_WEIGHT * correction.skill


def _centred(values: Floats) -> Floats:
    """Each row less its mean. A single class has no others to stand out from, and is left as it is."""
    return values - values.mean(axis=1, keepdims=True) if values.shape[1] > 1 else values


def _softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=1, keepdims=True)
    return shares
