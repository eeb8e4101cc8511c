"""The one pipeline from documents to vectors: bags, counts, weights, and for LSI a projection."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.neighbours import Vectors
from classifier.rmgt.bags import Bag, bag_of_synsets, bag_of_translations, bag_of_words
from classifier.rmgt.options import DEFAULT_FEATURES, Features, Senses, Weighting
from kbindex.arrays import Floats, Ints, inverse, selector, unit_rows, with_data
from kbindex.corpus.document import Document
from kbindex.corpus.reports import counted
from kbindex.errors import UserError
from kbindex.index.batch import Batch, batch_of, tables
from kbindex.index.interface import Index, all_batches, idf, shuffled
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel
from kbindex.progress import track
from kbindex.senses import PIVOT
from kbindex.vocabulary import Vocabulary

logger = logging.getLogger(__name__)

DIMENSIONS = 200
LSI_SAMPLE = 30_000
"""LSI learns its `DIMENSIONS` from at most this many documents."""
WEIGHED_AT_ONCE = 20_000
"""Documents. It bounds the copies that weighing makes."""


@dataclass(frozen=True, eq=False)
class Counts:
    """How often documents have each feature."""

    features: Vocabulary
    values: sparse.csr_array

    def over(self, features: Vocabulary) -> sparse.csr_array:
        """Documents × other `features`."""
        values = self.values @ selector(features.find(self.features.strings), len(features))
        values.sort_indices()
        return values


@dataclass(frozen=True)
class Representation:
    """What documents are compared by. The paper's is ``Representation("synsets", "degree", "counts")``."""

    features: Features = DEFAULT_FEATURES
    senses: Senses = Senses.frequent
    weighting: Weighting = Weighting.tfidf
    pos_tags: bool = False
    """Narrow each word's senses to its part of speech. This needs spaCy and a model."""
    anchor: str = PIVOT
    """The language that ``translated`` puts words into."""

    def __post_init__(self) -> None:
        for name, choices in (("features", Features), ("senses", Senses), ("weighting", Weighting)):
            if (value := getattr(self, name)) not in list(choices):
                raise UserError(f"{name} cannot be {value!r}; choose from {', '.join(choices)}")

    def check(self, lexicon: Lexicon) -> None:
        if self.features == Features.translated and self.anchor not in lexicon.languages:
            remedy = f"add it with 'kbclassify kb fetch {self.anchor}', or choose another --anchor"
            raise UserError(f"the knowledge base lacks the language {self.anchor!r}; {remedy}")

    def bag(self, batch: Batch, lexicon: Lexicon) -> Bag:
        if self.features == Features.translated:
            return bag_of_translations(batch, lexicon, self.anchor)
        if self.features in (Features.words, Features.lsi):
            return bag_of_words(batch)
        return bag_of_synsets(batch, lexicon, self.senses, self.pos_tags)

    def count(self, batches: Iterable[Batch], lexicon: Lexicon) -> Counts:
        """A row for each document, in order of place. Of two with the same place, the later counts."""

        def of_batch(batch: Batch) -> tuple[Ints, Counts]:
            bag = self.bag(batch, lexicon)
            return batch.places, Counts(bag.features, bag.matrix(len(batch)))

        parts = list(track(in_parallel(of_batch, batches), "Counting", "batches"))
        if not parts:
            return Counts(Vocabulary.of([]), sparse.csr_array((0, 0), dtype=np.float32))
        # A batch's vocabulary may list terms that none of its documents has.
        used = [part.features.strings.filter(part.values.sum(axis=0) > 0) for _, part in parts]
        features = Vocabulary.of(pl.concat(used))
        places = np.concatenate([places for places, _ in parts])
        last = len(places) - 1 - np.unique(places[::-1], return_index=True)[1]
        # Each part is freed once it is used, since every copy is as large as the corpus.
        values = sparse.vstack([parts.pop(0)[1].over(features) for _ in used], "csr")
        return Counts(features, values[last])

    def count_index(self, index: Index, translations: Mapping[str, Document] | None = None) -> Counts:
        """The index's documents. `translations` into the anchor language stand in for those with their id."""
        self.check(index.lexicon)
        translated = _translated(index, translations, self.anchor) if translations else ()
        return self.count(chain(all_batches(index), translated), index.lexicon)


def _translated(index: Index, translations: Mapping[str, Document], anchor: str) -> Iterable[Batch]:
    """The translations that have any text, in the places of their originals."""
    ids = index.ids()
    if unknown := sorted(translations.keys() - set(ids["id"])):
        if len(unknown) == len(translations):
            raise UserError("no translation has the id of a document; give each the id of its original")
        logger.warning("left out %s whose id no document has", counted(unknown, "translation"))
    ids = ids.filter(pl.col("id").is_in([id for id, each in translations.items() if each.text or each.title]))
    for table in tables(replace(translations[id], language=anchor) for id in ids["id"]):
        yield batch_of(table.with_columns(place=ids["place"].gather(table["place"])), index.lexicon)


@dataclass(frozen=True, eq=False)
class Space:
    """What a representation learns from a corpus, so that it can place new text too."""

    features: Vocabulary
    idf: Floats | None
    """None for raw counts."""
    projection: Floats | None = None
    """For LSI, features × dimensions."""

    @classmethod
    def fit(cls, representation: Representation, counts: Counts, ids: pl.Series) -> Self:
        documents, size = counts.values.shape
        frequencies = np.bincount(counts.values.indices, minlength=size)
        weights = idf(frequencies, documents) if representation.weighting == Weighting.tfidf else None
        space = cls(counts.features, weights)
        if representation.features != Features.lsi:
            return space
        return replace(space, projection=_latent(space.weigh(counts.values[shuffled(ids)[:LSI_SAMPLE]])))

    def weigh(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Rows of length 1."""
        if counts.shape[0] > WEIGHED_AT_ONCE:
            starts = range(0, counts.shape[0], WEIGHED_AT_ONCE)
            blocks = in_parallel(lambda start: self.weigh(counts[start : start + WEIGHED_AT_ONCE]), starts)
            return sparse.vstack(list(blocks), "csr")
        if self.idf is not None:
            counts = with_data(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])
        return unit_rows(counts)

    def project(self, weighted: sparse.csr_array) -> Vectors:
        """The vectors whose cosines make the graph."""
        if self.projection is None:
            return weighted
        reduced = weighted @ self.projection
        # Rounding leaves a trace of what lies outside the latent space, which must not become a direction.
        lengths = np.linalg.norm(reduced, axis=1, keepdims=True)
        return reduced * inverse(lengths * (lengths > 1e-4))


def _latent(weighted: sparse.csr_array) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    used = np.unique(weighted.indices)
    projection = np.zeros((weighted.shape[1], min(DIMENSIONS, len(used), weighted.shape[0])), np.float32)
    if len(used):
        projection[used] = randomized_svd(weighted[:, used], projection.shape[1], n_iter=4, random_state=0)[
            2
        ].T
    return projection
