"""Walks on the concept graph: relations and gloss links together."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from kbindex.arrays import (
    Floats,
    Ints,
    bounds_of,
    inverse,
    scale_columns,
    top_entries,
    top_product,
    unit_rows,
    with_data,
)
from kbindex.graph import gloss_links, relation_links
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import product
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.analysis import VERSION

GLOSS_WEIGHT = 0.5
"""A gloss link of average rarity, against a relation."""
CONTINUE = 0.9
STEPS = 8
"""Personalised PageRank. Longer walks reach more of a broad topic, and more noise."""
WALKED_SYNSETS = 200_000
"""In a larger knowledge base, walks keep to this many of the best-connected synsets and to the seeds'
neighbours, so that their cost stays bounded."""
STAY = 0.3
STRONG_LINKS = 20
PROFILE_STEPS = 3
PROFILE_SYNSETS = 48
"""A profile is a short walk along each synset's strongest links. Wider ones help short texts, and are slower."""
FEW_TERMS = 2000
"""Profiles of so few terms are remembered: a server meets the same words in text after text."""


@dataclass(frozen=True, eq=False)
class ConceptGraph:
    links: sparse.csr_array
    """Synsets × synsets, symmetric."""
    degrees: Floats
    short_step: sparse.csr_array
    _remembered: dict[bytes, tuple[Floats, Ints]] = field(default_factory=dict, init=False)

    def affinities(self, seeds: sparse.csr_array) -> tuple[Ints, Floats]:
        """Personalised PageRank from each row of `seeds`, over that of a walk with no seeds.

        Gives the synsets walked, and their ratios (synsets × rows), where 1 means unrelated.
        """
        walked, links = self._walked(seeds)
        degrees = links.sum(axis=1)[:, None]
        share = CONTINUE * inverse(degrees)
        start = seeds[:, walked].T.toarray() * inverse(degrees) * degrees.sum()
        ratios = start
        start = (1 - CONTINUE) * start
        for _ in range(STEPS):
            ratios = start + share * product(links, ratios)
        return walked, ratios

    def profiles(self, seeds: sparse.csr_array) -> sparse.csr_array:
        """Rows × synsets, of unit length: the close surroundings of each row of `seeds`."""
        if not 0 < seeds.shape[0] <= FEW_TERMS:
            return self._profiles(seeds)
        keys = [weights.tobytes() + synsets.tobytes() for weights, synsets in _rows(seeds)]
        if new := {key: row for row, key in enumerate(keys) if key not in self._remembered}:
            self._remembered.update(zip(new, _rows(self._profiles(seeds[list(new.values())])), strict=True))
        weights, synsets = zip(*(self._remembered[key] for key in keys), strict=True)
        bounds = bounds_of(list(map(len, synsets))).astype(np.int32)
        return sparse.csr_array((np.concatenate(weights), np.concatenate(synsets), bounds), seeds.shape)

    def _profiles(self, seeds: sparse.csr_array) -> sparse.csr_array:
        for _ in range(PROFILE_STEPS):
            seeds = top_product(seeds, self.short_step, PROFILE_SYNSETS)
        return unit_rows(with_data(seeds, np.sqrt(seeds.data)))

    def _walked(self, seeds: sparse.csr_array) -> tuple[Ints, sparse.csr_array]:
        if len(self.degrees) <= WALKED_SYNSETS:
            return np.arange(len(self.degrees)), self.links
        core = np.argpartition(-self.degrees, WALKED_SYNSETS)[:WALKED_SYNSETS]
        walked = np.union1d(core, (seeds @ self.short_step).indices)
        return walked, self.links[walked][:, walked]


def _rows(values: sparse.csr_array) -> list[tuple[Floats, Ints]]:
    return [(values.data[a:b], values.indices[a:b]) for a, b in pairwise(values.indptr.tolist())]


@lru_cache(maxsize=4)
def concept_graph(lexicon: Lexicon) -> ConceptGraph:
    def build() -> Arrays:
        glosses = gloss_links(lexicon)
        size = len(lexicon.synsets)
        rarity = np.log((size + 1) / (glosses.sum(axis=0) + 1)).clip(0)
        glosses = scale_columns(glosses, GLOSS_WEIGHT * (rarity / rarity.mean()) ** 2)
        links = (relation_links(lexicon) + glosses + glosses.T).tocsr()
        degrees = links.sum(axis=1)
        # Hubs such as "person" say little, so links to them are the first to go.
        strong = unit_rows(top_entries(scale_columns(links, inverse(degrees) ** 0.25), STRONG_LINKS), order=1)
        short_step = STAY * sparse.eye_array(size, dtype=np.float32, format="csr") + (1 - STAY) * strong
        return {"links": links, "degrees": degrees, "short_step": short_step}

    return ConceptGraph(**cached_arrays(lexicon.cache / f"concept-graph-{VERSION}", build))
