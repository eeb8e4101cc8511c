"""One space for the documents of every language: latent semantic analysis over concepts and spellings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.weighting import Bag, spellings
from kbindex.arrays import Floats, Ints, inverse, selector, unit_rows
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel, product
from kbindex.vocabulary import Vocabulary

DIMENSIONS = 192
"""More keep finer distinctions; fewer generalise better from a handful of labels."""
SPELLING_WEIGHT = 1.2
"""How much a term's spelling counts against its concepts. Names and jargon have only that."""
POWER_ITERATIONS = 2
ENCODER_SHARE = 0.5
"""An encoder's part in the similarity of two documents."""
CENTRE_PRIOR = 20
"""A language with few documents is centred mostly on the whole corpus, as if it had this many more."""


@dataclass(frozen=True, eq=False)
class Features:
    """The columns that a corpus's terms are mapped to: synsets, then spellings."""

    synsets: SynsetColumns
    spellings: Vocabulary

    def __len__(self) -> int:
        return len(self.synsets) + len(self.spellings)

    def of_bag(self, bag: Bag) -> sparse.csr_array:
        """The bag's terms × features."""
        return sparse.hstack([self.synsets.select(bag.profiles), self.of_spellings(bag)], "csr")

    def of_spellings(self, bag: Bag) -> sparse.csr_array:
        """The bag's terms × spellings."""
        whole, cognate = (selector(self.spellings.find(keys), len(self.spellings)) for keys in bag.spellings)
        return (whole + cognate) * np.float32(SPELLING_WEIGHT / 2**0.5)


@dataclass(frozen=True, eq=False)
class Space:
    features: Features
    basis: Floats
    """Features × dimensions."""
    languages: Vocabulary
    centres: Floats
    """The mean of each language, and last that of the corpus. Taking it off leaves topic, not language."""

    @classmethod
    def fit(cls, bags: Sequence[Bag], lexicon: Lexicon, order: Ints) -> tuple[Self, Floats]:
        """The space of these documents, and their vectors, in the `order` given."""
        documents = sparse.block_diag([bag.vectors for bag in bags], "csr")[order]
        profiles = sparse.vstack(list(in_parallel(lambda bag: bag.profiles, bags)), "csr")
        frequencies = np.bincount(documents.indices, minlength=documents.shape[1])
        features = _shared_features(lexicon, frequencies, profiles, pl.concat([bag.terms for bag in bags]))
        mapping = sparse.vstack(list(in_parallel(features.of_bag, bags)), "csr")

        languages = Vocabulary.of(bag.batch.language for bag in bags)
        own = languages.find(bag.batch.language for bag in bags)
        members = selector(np.repeat(own, [len(bag.batch) for bag in bags])[order], len(languages))
        sizes = members.sum(axis=0)[:, None]

        def centres(rows: Floats) -> Floats:
            overall = rows.sum(axis=0) / (len(rows) + 1)
            return np.vstack([(members.T @ rows + CENTRE_PRIOR * overall) / (sizes + CENTRE_PRIOR), overall])

        def centred(rows: Floats) -> Floats:
            rest: Floats = rows - members @ centres(rows)[:-1]
            return rest

        back = mapping.T.tocsr(), documents.T.tocsr()
        basis = _leading_directions(
            lambda columns: centred(product(documents, product(mapping, columns))),
            lambda rows: product(back[0], product(back[1], centred(rows))),
            len(order),
        )
        raw = product(documents, product(mapping, basis))
        return cls(features, basis, languages, centres(raw)), centred(raw) * raw.any(axis=1, keepdims=True)

    def embed(self, bag: Bag) -> Floats:
        """Documents × dimensions; zeros for a document with no known feature."""
        raw = product(bag.vectors, product(self.features.of_bag(bag), self.basis))
        centre = self.centres[self.languages.find([bag.batch.language])[0]]
        centred: Floats = (raw - centre) * raw.any(axis=1, keepdims=True)
        return centred

    def spellings(self, bag: Bag) -> sparse.csr_array:
        """Documents × spellings, of unit length."""
        return unit_rows(bag.vectors @ self.features.of_spellings(bag))


def join_vectors(latent: Floats, encoded: Floats | None, centre: Floats | None) -> tuple[Floats, Floats]:
    """Rows of unit length, with the encoder's dimensions if any; and the factor on each latent row."""
    scales = inverse(np.linalg.norm(latent, axis=1))
    if encoded is None or centre is None:
        return latent * scales[:, None], scales
    scales *= np.float32(1 - ENCODER_SHARE) ** 0.5
    centred = (encoded - centre) * encoded.any(axis=1, keepdims=True)
    centred *= ENCODER_SHARE**0.5 * inverse(np.linalg.norm(centred, axis=1, keepdims=True))
    return np.hstack([latent * scales[:, None], centred]), scales


def _shared_features(
    lexicon: Lexicon, frequencies: Ints, profiles: sparse.csr_array, terms: pl.Series
) -> Features:
    """Features that occur only once link no documents."""
    uses = np.bincount(profiles.indices, np.repeat(frequencies, np.diff(profiles.indptr)))
    keys = pl.DataFrame({"key": pl.concat(spellings(terms)), "uses": np.tile(frequencies, 2)})
    shared = keys.group_by("key").sum().filter(pl.col("uses") > 1)["key"]
    return Features(SynsetColumns.of(lexicon, np.flatnonzero(uses > 1)), Vocabulary.of(shared))


def _leading_directions(
    times: Callable[[Floats], Floats], transposed_times: Callable[[Floats], Floats], rows: int
) -> Floats:
    """Right singular vectors of a matrix known only by its products (Halko et al. 2011)."""
    sketch: Floats = np.random.default_rng(0).standard_normal((rows, min(rows, DIMENSIONS)), np.float32)
    for _ in range(POWER_ITERATIONS - 1):
        sketch = _orthonormal(times(transposed_times(sketch)))
    return _orthonormal(transposed_times(sketch))


def _orthonormal(columns: Floats) -> Floats:
    """By the small Gram matrix, which is several times quicker than QR."""
    values, vectors = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    kept = values > 1e-6 * values.max(initial=0)
    basis: Floats = columns @ (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
    return basis
