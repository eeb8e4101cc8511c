"""Ranking up to a few hundred classes: spread their names, correct by labels, smooth, and self-train."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.calibration import Calibration, Candidates
from classifier.auto.confidence import Confidence, rival_topics, softmax
from classifier.auto.correction import Correction, Examples
from classifier.auto.neighbourhood import smooth
from classifier.auto.ranking import Reading
from classifier.auto.spreading import Spread
from classifier.auto.teaching import FIRST_SHARE, STEPS, Lesson
from classifier.auto.weighting import Bag
from classifier.names import excluded_terms
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, Ints, row_numbers, with_data
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import product
from kbindex.senses import sense_priors
from kbindex.vocabulary import Vocabulary

AGAINST = -10.0
"""The weight of a term that the user has excluded: enough to outweigh what the corpus may teach about it."""
TELLING = 2.0
"""A term of lower weight only tips the balance between classes, and is not shown as one of a class's own."""
LEAST_NOISE = 0.25
"""Without this floor, a document with no telling word would have its tiny differences blown up."""
USUAL_SPREAD = 1.6
SPREAD_PRIOR = 30
"""Name scores are divided by their standard deviation in the corpus, which starts from the usual one with
the weight of this many documents."""
ENCODER_WEIGHT = 15.0
"""What a unit of cosine between a document and a class name counts against the name scores."""
CORRECTION_WEIGHT = 6.0
SKILL_WEIGHT = 16.0
"""What the labels' correction, a probability, counts against the name scores: the first, and more of the
second the better the labelled documents predict each other."""
TEMPERATURE = 2.0
"""Turns smoothed name scores into the probabilities that labels correct."""
SHARPNESS = 1.5
"""The same for final scores, in units of their standard deviation."""
CALIBRATION = Calibration((0.6, 0.0, 0.48, 0.66, -0.47), 0.45)


@dataclass(frozen=True, eq=False)
class Broad:
    """A `Ranker`. Its `Reading.names` have a column for each class by its spread name, one for each
    class by the encoder, and one for each rival topic."""

    taxonomy: Taxonomy
    spread: Spread
    rivals: tuple[str, ...]
    """Synset ids."""
    encoded_names: Floats | None
    depth: int
    rounds: int
    scale: float = 1 / USUAL_SPREAD
    correction: Correction | None = None
    lesson: Lesson | None = None
    confidence: Confidence | None = None

    @property
    def calibration(self) -> Calibration:
        return CALIBRATION

    def read_names(self, bag: Bag, encoded: Floats | None) -> Floats:
        contrasts, noise, means = self._contrasts(bag)
        rivals = rival_topics(self._lexicon, self.rivals).term_weights(bag.terms, bag.senses) - means
        by_name, by_rival = (product(bag.vectors, each) / noise[:, None] for each in (contrasts, rivals))
        by_encoder: Floats = np.zeros_like(by_name)
        if encoded is not None and self.encoded_names is not None:
            by_encoder = _centred(encoded @ self.encoded_names.T)
        return np.hstack([by_name, by_encoder, by_rival])

    def fit(self, anchors: Reading, examples: Examples) -> tuple[Self, Candidates]:
        by_name, _, by_rival = self._parts(anchors)
        named = replace(self, scale=1 / _spread(by_name, USUAL_SPREAD), correction=None)
        if len(examples):
            rows = examples.rows
            guesses = softmax(TEMPERATURE * smooth(named._scores(anchors), anchors.links, FIRST_SHARE, STEPS))
            correction = Correction.fit(
                examples, anchors.spellings[rows], anchors.vectors[rows], sparse.csr_array(guesses[rows]), 1.0
            )
            named = replace(named, correction=correction)
        first = named._scores(anchors)
        lesson, gains = Lesson.teach(first, anchors.vectors, anchors.links, examples, self.rounds)
        sharpness = SHARPNESS / _spread(_centred(first + gains), 1.0)
        confidence = Confidence(sharpness, first, by_name, by_rival, examples.positive.sum(axis=0) > 0)
        fitted = replace(named, lesson=lesson, confidence=confidence)
        return fitted, fitted._candidates(anchors, first, gains)

    def rank(self, documents: Reading) -> Candidates:
        assert self.lesson
        gains = self.lesson.apply(documents.vectors, documents.links)
        return self._candidates(documents, self._scores(documents), gains)

    def encoder_gains(self, documents: Reading, rows: Ints, columns: Ints) -> Floats:
        return ENCODER_WEIGHT * self._parts(documents)[1][rows, columns]

    def name_gains(self, bag: Bag, rows: Ints, columns: Ints) -> sparse.csr_array:
        contrasts, noise, _ = self._contrasts(bag)
        vectors = bag.vectors[rows]
        pairs = row_numbers(vectors)
        factors = self.scale / noise[rows]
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
        """Terms × classes, less their mean; how much a document's scores would vary by chance; that mean.

        Dividing by the second puts every language and every length on one scale, with no help from a corpus.
        """
        weights = self._term_weights(bag.batch.language, bag.batch.terms.vocabulary, bag.senses)
        contrasts = _centred(weights)
        return (
            contrasts,
            np.sqrt(bag.vectors.power(2) @ np.square(contrasts).mean(axis=1) + LEAST_NOISE**2),
            (weights - contrasts)[:, :1],
        )

    def _parts(self, documents: Reading) -> list[Floats]:
        return np.hsplit(documents.names, [len(self.taxonomy), 2 * len(self.taxonomy)])

    def _scores(self, documents: Reading) -> Floats:
        by_name, by_encoder, _ = self._parts(documents)
        scores: Floats = self.scale * by_name + ENCODER_WEIGHT * by_encoder
        if self.correction:
            shifts = self.correction.apply(documents.spellings, documents.vectors)
            scores[:, self.correction.classes] += _weight(self.correction) * shifts
        return scores

    def _candidates(self, documents: Reading, first: Floats, gains: Floats) -> Candidates:
        assert self.confidence
        by_name, by_encoder, by_rival = self._parts(documents)
        # A document that says nothing for any class must not get the first.
        is_placed = (
            documents.vectors.any(axis=1)
            & (first + gains).any(axis=1)
            & (np.diff(documents.links.indptr) > 0)
        )
        is_like_an_example = documents.vectors.any(axis=1) & bool(self.correction)
        rows = np.flatnonzero(by_name.any(axis=1) | by_encoder.any(axis=1) | is_placed | is_like_an_example)
        scores = (first + gains)[rows]
        columns = np.argsort(-scores, axis=1, kind="stable")[:, : self.depth]
        cues = self.confidence.cues(
            scores, columns, first[rows], by_name[rows], by_rival[rows], documents.links[rows]
        )
        return Candidates(first.shape, np.repeat(rows, columns.shape[1]), columns.ravel(), cues)


def _spread(scores: Floats, usual: float) -> float:
    variances = np.square(scores).mean(axis=1).sum() + SPREAD_PRIOR * usual**2
    return float(np.sqrt(variances / (len(scores) + SPREAD_PRIOR)))


def _weight(correction: Correction) -> float:
    return CORRECTION_WEIGHT + SKILL_WEIGHT * correction.skill


def _centred(values: Floats) -> Floats:
    """Each row less its mean. A single class has no others to stand out from, and is left as it is."""
    return values - values.mean(axis=1, keepdims=True) if values.shape[1] > 1 else values
