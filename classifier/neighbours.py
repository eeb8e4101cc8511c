"""The most similar rows: exactly for ordinary corpora, approximately for large ones."""

import math
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from kbindex.arrays import (
    Floats,
    Ints,
    bounds_of,
    matrix,
    packed,
    row_numbers,
    top_entries,
    top_product,
    with_data,
)
from kbindex.parallel import THREADS, in_parallel
from kbindex.progress import track

Vectors: TypeAlias = sparse.csr_array | NDArray[np.float32]
"""Rows of length 1 or 0."""

EXACT_PAIRS = 10**9
"""Up to this many pairs of a row and a candidate, all are compared: about 32,000 documents."""
BLOCK = 4096
SPARSE_BLOCK = 16_384
"""Rows or pairs handled at a time. A sparse product first copies the postings, so it gets more."""
ROUNDING = 1e-5
"""A cosine below this is what rounding leaves of 0."""

TILE = 768
COMMON = 0.09
"""Sparse rows are compared with each other in tiles that stay in the processor's cache. A feature that more
than the `COMMON` share of them have is multiplied densely, which is then quicker."""

CELL = 256
PROBES = 32
"""Dense candidates are clustered into cells of about `CELL`, and a row searches its `PROBES` nearest cells.
More of either gains recall and costs time."""
MOST_CELLS = 4096
"""Finding a row's cells compares it with every centre, so beyond this many the cells grow instead."""

BUDGET = 10_000
SHORTLIST = 5
"""A sparse row reads `BUDGET` postings of its weightiest features, and the best `SHORTLIST` × k candidates
among those are compared in full. More gains recall and costs time."""
SHARD = 40_000
"""Candidates whose scores are added up at a time. So many stay in the processor's cache."""
POSTINGS = 400
FEATURES_READ = 0.6
"""A feature keeps its weightiest `POSTINGS`. Where rows are short it keeps more: as many as let a row read
this share of its features. Longer postings find more through each feature, and leave fewer to be read."""


def nearest(
    vectors: Vectors, k: int, candidates: Vectors | None = None, *, exact: bool | None = None
) -> sparse.csr_array:
    """Rows × candidates: each row's `k` largest cosines, or as many as are positive.

    Without `candidates` the rows are compared with each other, and none is its own neighbour. The size of
    the job decides whether the search is `exact`, unless you do. The same input gives the same result.

    >>> nearest(np.array([[1, 0], [0.6, 0.8], [0, 1]], np.float32), 1).indices.tolist()
    [1, 2, 1]
    """
    others = vectors if candidates is None else candidates
    shape = vectors.shape[0], others.shape[0]
    count = min(k + (candidates is None), shape[1])
    if not shape[0] or count < 1 or not vectors.shape[1]:
        return matrix([], [], shape)
    if exact is None:
        exact = shape[0] * shape[1] <= EXACT_PAIRS or min(shape) <= CELL * PROBES
    search = _dense if isinstance(vectors, np.ndarray) else _sparse
    found = search(vectors, others, count, exact)
    if candidates is None:
        found = top_entries(found - sparse.diags_array(found.diagonal()), k)
    found.data.clip(max=1, out=found.data)  # rounding takes duplicates a little over
    found.sort_indices()
    return found


def _sparse(vectors: sparse.csr_array, others: sparse.csr_array, count: int, exact: bool) -> sparse.csr_array:
    if exact and others is vectors and vectors.shape[0] > 2 * TILE:
        return positive_cosines(*_compare_tiles(vectors, count), others.shape[0])
    postings = others.T.tocsr()
    if exact:
        return _in_blocks(lambda block: top_product(block, postings, count, THREADS), vectors)
    row_length = max(vectors.nnz, 1) / vectors.shape[0]
    _shorten(postings, int(np.clip(BUDGET / (FEATURES_READ * row_length), POSTINGS, BUDGET)))
    costs, shards = np.diff(postings.indptr), _shards(postings)

    def search(block: sparse.csr_array) -> sparse.csr_array:
        pairs = _shortlist(_affordable(block, costs), shards, SHORTLIST * count)
        parts = np.array_split(np.arange(pairs.nnz), pairs.nnz // BLOCK + 1)
        cosines = in_parallel(lambda part: (block[pairs.row[part]] * others[pairs.col[part]]).sum(1), parts)
        return top_entries(matrix(pairs.row, pairs.col, pairs.shape, np.concatenate(list(cosines))), count)

    found = _in_blocks(search, vectors)
    # A row that was found by another has found that one too.
    return top_entries(found.maximum(found.T), count) if others is vectors else found


def _in_blocks(
    search: Callable[[sparse.csr_array], sparse.csr_array], vectors: sparse.csr_array
) -> sparse.csr_array:
    starts = track(range(0, vectors.shape[0], SPARSE_BLOCK), "Finding neighbours", "blocks")
    return sparse.vstack([search(vectors[start : start + SPARSE_BLOCK]) for start in starts], format="csr")


def _shorten(postings: sparse.csr_array, length: int) -> None:
    """Keep each feature's weightiest postings. In place, since they are as large as the corpus."""
    for feature in np.flatnonzero(np.diff(postings.indptr) > length):
        weights = postings.data[postings.indptr[feature] : postings.indptr[feature + 1]]
        weights[np.argpartition(weights, -length)[:-length]] = 0
    postings.eliminate_zeros()


def _affordable(block: sparse.csr_array, costs: Ints) -> sparse.csr_array:
    """Of each row, the weightiest features whose postings fit into the `BUDGET`."""
    rows = row_numbers(block)
    # Weights are at most 1, so this one key sorts by row and then by weight, quicker than two would.
    order = np.argsort(2.0 * rows - np.abs(block.data), kind="stable")
    spent = bounds_of(costs[block.indices[order]])
    is_kept = np.empty(block.nnz, bool)
    is_kept[order] = spent[1:] - spent[block.indptr[rows]] <= BUDGET
    return with_data(block, block.data * is_kept)


def _shards(postings: sparse.csr_array) -> list[tuple[Ints, sparse.csr_array]]:
    """Candidates dealt out at random, and the postings of each lot."""
    by_candidate = postings.T.tocsr()
    dealt = np.random.default_rng(0).permutation(by_candidate.shape[0])
    return [
        (some, by_candidate[some].T.tocsr()) for some in np.array_split(dealt, math.ceil(len(dealt) / SHARD))
    ]


def _shortlist(
    block: sparse.csr_array, shards: list[tuple[Ints, sparse.csr_array]], count: int
) -> sparse.coo_array:
    """Each row's best candidates. A shard offers its expected share, and a standard deviation more."""
    share = count / len(shards)
    offers = [top_product(block, postings, math.ceil(share + share**0.5), THREADS) for _, postings in shards]
    best = top_entries(sparse.hstack(offers, "csr"), count).tocoo()
    best.col = np.concatenate([candidates for candidates, _ in shards])[best.col]
    return best


def _compare_tiles(vectors: sparse.csr_array, count: int) -> tuple[Floats, Ints]:
    """Every pair of rows once: a tile of cosines serves both its rows and its columns."""
    import faiss
    from threadpoolctl import threadpool_limits

    size = vectors.shape[0]
    holders = np.bincount(vectors.indices, minlength=vectors.shape[1])
    common, rare = vectors[:, holders > COMMON * size], vectors[:, (holders > 1) & (holders <= COMMON * size)]
    parts = np.array_split(np.arange(size), math.ceil(size / TILE))
    tiles = [(rows, common[rows], rare[rows], rare[rows].T.tocsr()) for rows in parts]

    def compare(pair: Any) -> list[tuple[Ints, Floats, Ints]]:
        (rows, left, entries, _), (columns, right, _, postings) = pair
        # Listing each entry's postings and letting `toarray` add them up is quicker than a sparse product.
        listed = postings[entries.indices]
        listed.data *= np.repeat(entries.data, np.diff(listed.indptr))
        cosines = left.toarray() @ right.toarray().T
        cosines += sparse.csr_array(
            (listed.data, listed.indices, listed.indptr[entries.indptr]), cosines.shape
        ).toarray()
        if rows is columns:
            return [(rows, cosines, columns)]
        return [(rows, cosines, columns), (columns, np.ascontiguousarray(cosines.T), rows)]

    best: Any = faiss.ResultHeap(size, count, keep_max=True)
    pairs = list(combinations_with_replacement(tiles, 2))
    with threadpool_limits(1):  # the libraries' own threads would only wait on ours, and spin meanwhile
        for results in track(in_parallel(compare, pairs), "Finding neighbours", "tiles", len(pairs)):
            for result in results:
                best.add_result_subset(*result)
    best.finalize()
    return best.D, best.I


def _dense(vectors: Floats, others: Floats, count: int, exact: bool) -> sparse.csr_array:
    return positive_cosines(*(compare_all if exact else _search_cells)(vectors, others, count), len(others))


def positive_cosines(cosines: Floats, columns: Ints, size: int) -> sparse.csr_array:
    return packed(cosines, columns, cosines > ROUNDING, size)


def compare_all(vectors: Floats, others: Floats, count: int) -> tuple[Floats, Ints]:
    """Each row's `count` largest cosines in falling order, and their places among `others`."""
    import faiss

    if not len(others):
        return np.zeros((len(vectors), 0), np.float32), np.zeros((len(vectors), 0), np.int64)
    count = min(count, len(others))
    found: tuple[Floats, Ints] = faiss.knn(vectors, others, count, faiss.METRIC_INNER_PRODUCT)
    return found


def _search_cells(vectors: Floats, others: Floats, count: int) -> tuple[Floats, Ints]:
    """An inverted file, searched cell by cell so that the work is matrix products."""
    import faiss

    best: Any = faiss.ResultHeap(len(vectors), count, keep_max=True)
    asking, filled = np.flatnonzero(vectors.any(axis=1)), np.flatnonzero(others.any(axis=1))
    if len(asking) and len(filled):
        centres = _centres(others, filled)
        probed = compare_all(vectors, centres, PROBES)[1]
        homes = probed if others is vectors else compare_all(others, centres, 1)[1]
        cells = zip(
            _by_cell(asking, probed[asking], len(centres)),
            _by_cell(filled, homes[filled, :1], len(centres)),
            strict=True,
        )
        largest = 8 * len(filled) // len(centres)
        for rows, members in track(cells, "Finding neighbours", "cells", len(centres)):
            # Duplicates all fall into one cell. Dealing it out into hands keeps the work bounded.
            hands = math.ceil(len(members) / largest)
            for hand in range(hands):
                some, among = rows[hand::hands], members[hand::hands]
                for part in np.array_split(some, len(some) // (8 * BLOCK) + 1):
                    cosines, places = compare_all(vectors[part], others[among], count)
                    best.add_result_subset(part, cosines, among[places])
    best.finalize()
    return best.D, best.I


def _centres(others: Floats, filled: Ints) -> Floats:
    import faiss

    cells = min(math.ceil(len(filled) / CELL), MOST_CELLS)
    sample = np.random.default_rng(0).permutation(filled)[: 32 * cells]
    means = faiss.Kmeans(others.shape[1], cells, niter=8, spherical=True, seed=0, min_points_per_centroid=1)
    means.train(others[sample])
    return np.asarray(means.centroids)


def _by_cell(rows: Ints, cells: Ints, size: int) -> list[Ints]:
    """For each cell, the rows that list it."""
    order = np.argsort(cells.ravel().astype(np.uint16), kind="stable")
    order //= cells.shape[1]
    return np.split(rows.astype(np.int32)[order], bounds_of(np.bincount(cells.ravel(), minlength=size))[1:-1])
