"""One space for the documents of every language: latent semantic analysis over concepts and spellings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.weighting import Bag, Glossary
from kbindex.arrays import Floats, Ints, inverse, packed, selector, unit_rows
from kbindex.concepts import concept_graph
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import in_parallel, product
from kbindex.vocabulary import FEW, Vocabulary

DIMENSIONS = 192
"""More keep finer distinctions; fewer generalise better from a handful of labels."""
SPELLING_WEIGHT = 1.2
"""How much a term's spelling counts against its concepts. Names and jargon have only that."""
POWER_ITERATIONS = 2
ENCODER_SHARE = 0.5
"""An encoder's part in the similarity of two documents."""
CENTRE_PRIOR = 20
"""A language with few documents is centred mostly on the whole corpus, as if it had this many more."""
REMEMBERED_TERMS = 100_000
"""A server meets the same words in text after text, and keeps the vectors of this many."""


@dataclass(frozen=True, eq=False)
class Features:
    """The columns that a corpus's terms are mapped to: synsets, then spellings."""

    synsets: SynsetColumns
    spellings: Vocabulary
    _spelt: WeakKeyDictionary[Glossary, sparse.csr_array] = field(
        default_factory=WeakKeyDictionary, init=False
    )

    def __len__(self) -> int:
        return len(self.synsets) + len(self.spellings)

    def of_terms(self, glossary: Glossary, rows: Ints | None = None) -> sparse.csr_array:
        """The glossary's terms, or only these, × features."""
        spelt = self.of_spellings(glossary)
        if rows is None:
            profiles = glossary.profiles
        else:
            profiles, spelt = concept_graph(glossary.lexicon).profiles(glossary.senses[rows]), spelt[rows]
        return sparse.hstack([self.synsets.select(profiles), spelt], "csr")

    def of_spellings(self, glossary: Glossary) -> sparse.csr_array:
        """The glossary's terms × spellings."""
        if glossary not in self._spelt:
            columns = np.column_stack([self.spellings.find(keys) for keys in glossary.spellings])
            weights = np.full(columns.shape, SPELLING_WEIGHT / 2**0.5)
            spelt = packed(weights, columns, columns >= 0, len(self.spellings))
            spelt.sum_duplicates()  # a multiword is its own cognate
            self._spelt[glossary] = spelt
        return self._spelt[glossary]


@dataclass(frozen=True, eq=False)
class Space:
    features: Features
    basis: Floats
    """Features × dimensions."""
    languages: Vocabulary
    centres: Floats
    """The mean of each language, and last that of the corpus. Taking it off leaves topic, not language."""
    _remembered: dict[tuple[str, str], Floats] = field(default_factory=dict, init=False)

    @classmethod
    def fit(cls, bags: Sequence[Bag], lexicon: Lexicon, order: Ints) -> tuple[Self, Floats]:
        """The space of these documents, and their vectors, in the `order` given."""
        runs = {glossary: list(run) for glossary, run in groupby(bags, attrgetter("glossary"))}
        blocks = [sparse.vstack([bag.glossary_vectors for bag in run]) for run in runs.values()]
        documents = sparse.block_diag(blocks, "csr")[order]
        frequencies = np.bincount(documents.indices, minlength=documents.shape[1])
        features = _shared_features(lexicon, frequencies, list(runs))
        mapping = sparse.vstack(list(in_parallel(features.of_terms, runs)), "csr")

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
        raw = product(bag.glossary_vectors, self._term_vectors(bag.glossary))
        centre = self.centres[self.languages.find([bag.batch.language])[0]]
        centred: Floats = (raw - centre) * raw.any(axis=1, keepdims=True)
        return centred

    def spellings(self, bag: Bag) -> sparse.csr_array:
        """Documents × spellings, of unit length."""
        return unit_rows(bag.glossary_vectors @ self.features.of_spellings(bag.glossary))

    def _term_vectors(self, glossary: Glossary) -> Floats:
        if not 0 < len(glossary.terms) <= FEW:
            return product(self.features.of_terms(glossary), self.basis)
        keys = [(glossary.language, term) for term in glossary.terms.strings.to_list()]
        known = list(map(self._remembered.get, keys))
        new = np.flatnonzero([vector is None for vector in known])
        for row, vector in zip(new, product(self.features.of_terms(glossary, new), self.basis), strict=True):
            known[row] = vector
            if len(self._remembered) < REMEMBERED_TERMS:
                self._remembered[keys[row]] = vector
        return np.array(known)


def join_vectors(latent: Floats, encoded: Floats | None, centre: Floats | None) -> tuple[Floats, Floats]:
    """Rows of unit length, with the encoder's dimensions if any; and the factor on each latent row."""
    scales = inverse(np.linalg.norm(latent, axis=1))
    if encoded is None or centre is None:
        return latent * scales[:, None], scales
    scales *= np.float32(1 - ENCODER_SHARE) ** 0.5
    centred = (encoded - centre) * encoded.any(axis=1, keepdims=True)
    centred *= ENCODER_SHARE**0.5 * inverse(np.linalg.norm(centred, axis=1, keepdims=True))
    return np.hstack([latent * scales[:, None], centred]), scales


def _shared_features(lexicon: Lexicon, frequencies: Ints, glossaries: list[Glossary]) -> Features:
    """Features that occur only once link no documents."""
    profiles = sparse.vstack(list(in_parallel(attrgetter("profiles"), glossaries)), "csr")
    spelt = pl.concat([glossary.spellings[kind] for kind in range(2) for glossary in glossaries])
    uses = np.bincount(profiles.indices, np.repeat(frequencies, np.diff(profiles.indptr)))
    keys = pl.DataFrame({"key": spelt, "uses": np.tile(frequencies, 2)})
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
