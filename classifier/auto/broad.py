"""Ranking up to a few hundred classes: spread their names, correct by labels, smooth, and self-train."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.calibration import Calibration, Candidates
from classifier.auto.confidence import Confidence, softmax
from classifier.auto.correction import Correction, Examples
from classifier.auto.neighbourhood import smooth
from classifier.auto.ranking import Reading
from classifier.auto.rivals import contenders, distinctive, list_mean, rival_topics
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
    """A `Ranker`. Its `Reading.names` have a column for each class and each rival topic by the spread name,
    and the same again by the encoder."""

    taxonomy: Taxonomy
    spread: Spread
    rivals: tuple[str, ...]
    """Synset ids."""
    encoded_names: Floats | None
    depth: int
    rounds: int
    scale: float = 1 / USUAL_SPREAD
    correction: Correction | None = None
    contenders: Ints | None = None
    """The columns that the lesson is about."""
    lesson: Lesson | None = None
    confidence: Confidence | None = None

    @property
    def calibration(self) -> Calibration:
        return CALIBRATION

    def read_names(self, bag: Bag, encoded: Floats | None) -> Floats:
        contrasts, noise = self._contrasts(bag)
        by_name = product(bag.vectors, contrasts) / noise[:, None]
        by_encoder: Floats = np.zeros_like(by_name)
        if encoded is not None and self.encoded_names is not None:
            by_encoder = self._centred(encoded @ self.encoded_names.T)
        return np.hstack([by_name, by_encoder])

    def fit(self, anchors: Reading, examples: Examples) -> tuple[Self, Candidates]:
        classes, graph = len(self.taxonomy), anchors.links
        variances = list_mean(np.square(self._parts(anchors)[0]), classes)
        named = replace(self, scale=1 / _spread(variances, USUAL_SPREAD), correction=None)
        has_senses, labels = self.spread.has_senses, examples.positive.sum(axis=0)
        reliance = (has_senses | (labels == 0)) / (1 + labels)

        def contest(ranker: Self) -> tuple[Floats, Ints, Floats]:
            """The first scores, the columns that compete, and the scores that they start from."""
            first = ranker._scores(anchors)
            own = distinctive(first, classes)
            columns = contenders(own, has_senses, graph)
            return first, columns, own[:, columns]

        if len(examples):
            rows, smoothed = examples.rows, smooth(contest(named)[2], graph, FIRST_SHARE, STEPS)
            guesses = sparse.csr_array(softmax(TEMPERATURE * smoothed[rows])[:, :classes])
            correction = Correction.fit(
                examples, anchors.spellings[rows], anchors.vectors[rows], guesses, 1.0
            )
            named = replace(named, correction=correction)
        first, columns, starting = contest(named)
        lesson, gains = Lesson.teach(starting, anchors.vectors, graph, examples, self.rounds)
        sharpness = SHARPNESS / _spread((first[:, columns] + gains).var(axis=1), 1.0)
        confidence = Confidence(sharpness, first, reliance)
        fitted = replace(named, contenders=columns, lesson=lesson, confidence=confidence)
        return fitted, fitted._candidates(anchors, first, gains)

    def rank(self, documents: Reading) -> Candidates:
        assert self.lesson
        gains = self.lesson.apply(documents.vectors, documents.links)
        return self._candidates(documents, self._scores(documents), gains)

    def encoder_gains(self, documents: Reading, rows: Ints, columns: Ints) -> Floats:
        return ENCODER_WEIGHT * self._parts(documents)[1][rows, columns]

    def name_gains(self, bag: Bag, rows: Ints, columns: Ints) -> sparse.csr_array:
        contrasts, noise = self._contrasts(bag)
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
        return sparse.csr_array(
            (self._centred(weights) * (weights > TELLING))[:, : len(self.taxonomy)].T.clip(0)
        )

    @property
    def _lexicon(self) -> Lexicon:
        return self.spread.synsets.lexicon

    def _term_weights(self, language: str, terms: Vocabulary, senses: sparse.csr_array) -> Floats:
        """Terms × classes and rivals."""
        spreads = self.spread, rival_topics(self._lexicon, self.rivals)
        weights = np.hstack([spread.term_weights(terms.strings, senses) for spread in spreads])
        if any(class_.excluded_terms for class_ in self.taxonomy.classes):
            excluded = excluded_terms(self.taxonomy.classes, self._lexicon, language)
            found = excluded.with_columns(row=terms.find(excluded["term"])).filter(pl.col("row") >= 0)
            weights[found["row"].to_numpy(), found["class"].to_numpy()] = AGAINST
        return weights

    def _contrasts(self, bag: Bag) -> tuple[Floats, Floats]:
        """The terms' weights less their mean, and how much a document's scores would vary by chance.

        Dividing by the second puts every language and every length on one scale, with no help from a corpus.
        """
        contrasts = self._centred(
            self._term_weights(bag.batch.language, bag.batch.terms.vocabulary, bag.senses)
        )
        variances = list_mean(np.square(contrasts), len(self.taxonomy))
        return contrasts, np.sqrt(bag.vectors.power(2) @ variances + LEAST_NOISE**2)

    def _centred(self, values: Floats) -> Floats:
        return values - list_mean(values, len(self.taxonomy))[:, None]

    def _parts(self, documents: Reading) -> list[Floats]:
        return np.hsplit(documents.names, 2)

    def _scores(self, documents: Reading) -> Floats:
        by_name, by_encoder = self._parts(documents)
        scores: Floats = self.scale * by_name + ENCODER_WEIGHT * by_encoder
        if self.correction:
            shifts = self.correction.apply(documents.spellings, documents.vectors)
            scores[:, self.correction.classes] += _weight(self.correction) * shifts
        return scores

    def _candidates(self, documents: Reading, first: Floats, gains: Floats) -> Candidates:
        assert self.confidence
        scores, classes = first[:, self.contenders] + gains, len(self.taxonomy)
        # A document that says nothing for any class must not get the first.
        is_named = np.hstack([part[:, :classes] for part in self._parts(documents)]).any(axis=1)
        is_placed = scores.any(axis=1) & (np.diff(documents.links.indptr) > 0)
        rows = np.flatnonzero(
            is_named | (documents.vectors.any(axis=1) & (is_placed | bool(self.correction)))
        )
        columns = np.argsort(-scores[rows, :classes], axis=1, kind="stable")[:, : self.depth]
        cues = self.confidence.cues(scores[rows], columns, first[rows], documents.links[rows])
        return Candidates((len(first), classes), np.repeat(rows, columns.shape[1]), columns.ravel(), cues)


def _spread(variances: Floats, usual: float) -> float:
    return float(np.sqrt((variances.sum() + SPREAD_PRIOR * usual**2) / (len(variances) + SPREAD_PRIOR)))


def _weight(correction: Correction) -> float:
    return CORRECTION_WEIGHT + SKILL_WEIGHT * correction.skill
