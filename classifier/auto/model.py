"""The fitted model: reads a batch, has it ranked, and says why."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.calibration import Calibration
from classifier.auto.encoder import Encoder
from classifier.auto.explanation import explain
from classifier.auto.neighbourhood import Anchors
from classifier.auto.ranking import Ranker, Reading, class_terms
from classifier.auto.space import Space, join_vectors
from classifier.auto.weighting import Bag, Frequencies, Glossary, bag_of, weighted_counts
from classifier.meaning import Meaning, meanings
from classifier.predictions import Evidence
from classifier.taxonomy.classes import Taxonomy
from kbindex.arrays import Floats, Ints, locate
from kbindex.index.batch import Batch
from kbindex.index.cutoff import Cutoff
from kbindex.kb.lexicon import Lexicon

NO_SCORE = "none of its words is related to a class, or shared with other documents"


@dataclass(frozen=True, eq=False)
class AutoModel:
    taxonomy: Taxonomy
    lexicon: Lexicon
    senses: pl.DataFrame
    """As `Seeds.table` gives them."""
    frequencies: Mapping[str, Frequencies]
    space: Space
    encoder: Encoder | None
    encoder_centre: Floats | None
    anchors: Anchors
    verdicts: sparse.csr_array
    """Anchors × classes: their labels, or their probable classes."""
    ranker: Ranker
    calibration: Calibration
    _read: WeakKeyDictionary[Batch, tuple[Bag, Reading]] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    @property
    def cutoff(self) -> Cutoff:
        return Cutoff(score=self.calibration.threshold)

    def score(self, batch: Batch) -> sparse.csr_array:
        return self.calibration.probabilities(self.ranker.rank(self.read(batch)[1]))

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        return explain(self, *self.read(batch), rows, columns)

    def reason(self, language: str) -> str:
        return NO_SCORE

    def meanings(self, languages: list[str]) -> list[Meaning]:
        senses = self.senses.with_columns(synset=self.lexicon.synsets.find(self.senses["synset"]))
        terms = {each: class_terms(self.ranker, self.lexicon, self.frequencies, each) for each in languages}
        return meanings(self.taxonomy, self.lexicon, senses, terms)

    def bag(self, batch: Batch) -> Bag:
        glossary = Glossary(self.lexicon, batch.language, batch.terms.vocabulary)
        return bag_of(batch, weighted_counts(batch), glossary, self.frequencies)

    def read(self, batch: Batch) -> tuple[Bag, Reading]:
        """Remembered while the batch lives, as scoring and evidence both ask."""
        if batch not in self._read:
            bag = self.bag(replace(batch))  # a copy, or the value would keep its own key alive
            encoded = self.encoder.encode_documents(batch) if self.encoder else None
            vectors, scales = join_vectors(self.space.embed(bag), encoded, self.encoder_centre)
            links = self.anchors.links(vectors, batch.language)
            names = self.ranker.read_names(bag, encoded)
            self._read[batch] = bag, Reading(names, vectors, scales, self.space.spellings(bag), links)
        return self._read[batch]


@dataclass(frozen=True, eq=False)
class Anchored:
    """Scores the documents that the model was fitted on, as the whole graph has settled them."""

    model: AutoModel
    places: Ints
    """Of the anchors, sorted."""
    rows: Ints
    """The anchor at each of those places."""
    reading: Reading
    probabilities: sparse.csr_array
    bags: list[Bag]

    @property
    def cutoff(self) -> Cutoff:
        return self.model.cutoff

    def score(self, batch: Batch) -> sparse.csr_array:
        return self.probabilities[self.rows[locate(self.places, batch.places)]]

    def explain(self, batch: Batch, rows: Ints, columns: Ints) -> list[tuple[Evidence, ...]]:
        same = (bag for bag in self.bags if np.array_equal(bag.batch.places, batch.places))
        reading = self.reading.take(self.rows[locate(self.places, batch.places)])
        return explain(self.model, next(same, None) or self.model.bag(batch), reading, rows, columns)

    def reason(self, language: str) -> str:
        return NO_SCORE
