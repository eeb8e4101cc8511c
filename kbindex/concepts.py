"""Walks on the concept graph: relations and gloss links together."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from kbindex.arrays import (
    Floats,
    Ints,
    Mask,
    inverse,
    locate,
    matrix,
    row_numbers,
    scale_columns,
    scale_rows,
    selector,
    take_rows,
    top_entries,
    top_product,
    unit_rows,
    with_data,
)
from kbindex.graph import gloss_links_of, relation_links
from kbindex.kb.lexicon import Lexicon
from kbindex.parallel import THREADS, product
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.analysis import VERSION

GLOSS_WEIGHT = 0.5
"""A gloss link of average rarity, against a relation."""
CONTINUE = 0.9
STEPS = 8
"""Personalised PageRank. Longer walks reach more of a broad topic, and more noise."""
FLATTENING = 0.4
"""The power to which affinities are raised as weights. Lower lets distant words outvote a few close ones."""
WALKED_SYNSETS = 200_000
"""In a larger knowledge base, walks keep to a core of this many synsets, so that their cost stays bounded."""
WORDNET_ID = r"^i\d+$|@wordnet-"
"""WordNet's synsets are the first in the core: they are the general concepts that classes are named after."""
BRIDGES = 3
"""A synset outside the core stands for this many within it."""
BLOCK = 250_000
"""Synsets whose bridges are found at once, which bounds the memory."""
STAY = 0.3
STRONG_LINKS = 20
PROFILE_STEPS = 3
PROFILE_SYNSETS = 48
"""A profile is a short walk along the strongest links. Wider ones help short texts but are slower."""


@dataclass(frozen=True, eq=False)
class ConceptGraph:
    core: Ints
    """The synsets that walks run on, sorted: all of them, unless there are more than `WALKED_SYNSETS`."""
    links: sparse.csr_array
    """Core × core, symmetric."""
    degrees: Floats
    """Of every synset."""
    bridges: sparse.csr_array
    """Synsets × synsets: for each outside the core, shares of those within that it is most related to."""
    surroundings: sparse.csr_array
    """Synsets × synsets: where a short walk from each ends. From outside the core, only by staying."""

    def affinities(self, seeds: sparse.csr_array) -> tuple[Ints, Floats]:
        """Personalised PageRank from each row of `seeds`, over that of a walk with no seeds.

        Gives the synsets walked, and their ratios (synsets × rows), where 1 means unrelated.
        """
        degrees = self.degrees[self.core, None]
        share = CONTINUE * inverse(degrees)
        start = self.bridged(seeds)[:, self.core].T.toarray() * inverse(degrees) * degrees.sum()
        ratios = start
        start = (1 - CONTINUE) * start
        for _ in range(STEPS):
            ratios = start + share * product(self.links, ratios)
        outside = np.unique(seeds.indices[locate(self.core, seeds.indices) < 0])
        if not len(outside):
            return self.core, ratios
        # No walk returns to a seed outside the core, so it has only what restarts there.
        restarts = (1 - CONTINUE) * degrees.sum() / self.degrees[outside, None].clip(min=1)
        places = np.searchsorted(self.core, outside)
        own = seeds[:, outside].T.toarray() * restarts
        return np.insert(self.core, places, outside), np.insert(ratios, places, own, axis=0)

    def bridged(self, senses: sparse.csr_array) -> sparse.csr_array:
        """Rows × synsets, where each sense outside the core also counts for its bridges into it."""
        if not self.bridges.nnz:
            return senses
        onward = self.bridges[senses.indices].tocoo()  # a product would cost time for every synset
        shares = onward.data * senses.data[onward.row]
        return senses + matrix(row_numbers(senses)[onward.row], onward.col, senses.shape, shares)

    def profiles(self, seeds: sparse.csr_array) -> sparse.csr_array:
        """Rows × synsets, of unit length: the close surroundings of each row of `seeds`."""
        near = top_product(self.bridged(seeds), self.surroundings, PROFILE_SYNSETS)
        return unit_rows(with_data(near, np.sqrt(near.data)))


@lru_cache(maxsize=4)
def concept_graph(lexicon: Lexicon) -> ConceptGraph:
    return ConceptGraph(**cached_arrays(lexicon.cache / f"concept-graph-{VERSION}", lambda: _build(lexicon)))


def _build(lexicon: Lexicon) -> Arrays:
    relations, size = relation_links(lexicon), len(lexicon.synsets)
    degrees = relations @ np.ones(size, np.float32)
    is_wordnet = lexicon.synsets.strings.str.contains(WORDNET_ID).to_numpy()
    core = np.sort(np.lexsort((-degrees, ~is_wordnet))[:WALKED_SYNSETS])

    glosses = gloss_links_of(lexicon, core)[:, core]
    rarity = np.log((len(core) + 1) / (glosses.sum(axis=0) + 1)).clip(0)
    glosses = scale_columns(glosses, GLOSS_WEIGHT * (rarity / (rarity.mean() or 1)) ** 2)
    links = (relations[core][:, core] + glosses + glosses.T).tocsr()
    degrees[core] = links.sum(axis=1)

    # Hubs such as "person" say little, so links to them are the first to go.
    worth = inverse(degrees) ** 0.25
    strong = unit_rows(top_entries(scale_columns(links, worth[core]), STRONG_LINKS), order=1)
    places = locate(core, np.arange(size))
    bridges = _bridges(relations, scale_rows(selector(places, len(core)), worth), places < 0)
    bridges, near = (
        _widened(part, core, size) for part in (bridges, take_rows(_short_walks(strong), places))
    )
    near += STAY**PROFILE_STEPS * selector(np.where(places < 0, np.arange(size), -1), size)
    return {"core": core, "links": links, "degrees": degrees, "bridges": bridges, "surroundings": near}


def _short_walks(links: sparse.csr_array) -> sparse.csr_array:
    step = walks = (
        STAY * sparse.eye_array(links.shape[0], dtype=np.float32, format="csr") + (1 - STAY) * links
    )
    for _ in range(PROFILE_STEPS - 1):
        walks = top_product(walks, step, PROFILE_SYNSETS, THREADS)
    return walks


def _bridges(relations: sparse.csr_array, targets: sparse.csr_array, is_outside: Mask) -> sparse.csr_array:
    """Synsets × core: the best `targets` among an outside synset's relations, or else among theirs."""

    def step(wanted: Mask, onward: sparse.csr_array) -> sparse.csr_array:
        blocks = np.array_split(np.where(wanted, np.arange(len(wanted)), -1), len(wanted) // BLOCK + 1)
        found = (top_product(take_rows(relations, rows), onward, BRIDGES) for rows in blocks)
        return sparse.vstack([unit_rows(block, order=1) for block in found], "csr")

    direct = step(is_outside, targets)
    return direct + step(is_outside & (np.diff(direct.indptr) == 0), direct)


def _widened(values: sparse.csr_array, core: Ints, size: int) -> sparse.csr_array:
    """Rows × core as rows × synsets."""
    parts = values.data, core[values.indices].astype(np.int32), values.indptr.astype(np.int32)
    return sparse.csr_array(parts, (values.shape[0], size))
