import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from classifier import neighbours
from classifier.neighbours import nearest

kinds = pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
searches = pytest.mark.parametrize("exact", [True, False])


def clustered(rows, seed=0):
    random = np.random.default_rng(seed)
    centres = random.random((40, 60)) * (random.random((40, 60)) < 0.2)
    points = centres[random.integers(40, size=rows)]
    return normalize(points * random.random(points.shape)).astype(np.float32)


def best_cosines(cosines, k):
    return np.sort(cosines, axis=1)[:, -k:].clip(min=0)


@kinds
def test_exact_search_finds_the_largest_cosines_but_no_row_itself(kind, monkeypatch):
    monkeypatch.setattr(neighbours, "SPARSE_BLOCK", 64)
    vectors = clustered(300)
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    found = nearest(kind(vectors), 5)
    assert np.diff(found.indptr).tolist() == [5] * 300
    assert np.allclose(found.data, cosines[found.nonzero()], atol=1e-5)
    assert np.allclose(best_cosines(found.toarray(), 5), best_cosines(cosines, 5), atol=1e-5)


@kinds
@searches
def test_candidates(kind, exact):
    vectors, others = clustered(50), clustered(80, seed=1)
    found = nearest(kind(vectors), 3, kind(others), exact=exact)
    assert found.shape == (50, 80)
    assert np.allclose(best_cosines(found.toarray(), 3), best_cosines(vectors @ others.T, 3), atol=1e-5)


@kinds
def test_approximate_search_has_high_recall_and_repeats(kind, monkeypatch):
    for name, value in {"CELL": 16, "PROBES": 4, "POSTINGS": 150, "BUDGET": 900, "SHARD": 300}.items():
        monkeypatch.setattr(neighbours, name, value)
    vectors = kind(clustered(2000))
    truth, found = nearest(vectors, 10), nearest(vectors, 10, exact=False)
    assert 0.9 < (truth * found).nnz / truth.nnz < 1
    assert (found != nearest(vectors, 10, exact=False)).nnz == 0


@kinds
@searches
def test_duplicates_get_k_neighbours_and_empty_rows_none(kind, exact, monkeypatch):
    monkeypatch.setattr(neighbours, "CELL", 16)
    vectors = clustered(1500)
    vectors[:1000], vectors[1400:] = vectors[0], 0
    found = nearest(kind(vectors), 4, exact=exact)
    assert np.diff(found.indptr).tolist() == [4] * 1400 + [0] * 100
    assert np.allclose(found[:1000].data, 1) and found.data.max() <= 1
    assert not found.diagonal().any() and not found[:, 1400:].nnz


@kinds
@searches
@pytest.mark.parametrize(
    ("rows", "pairs"), [([], 0), ([[1, 0]], 0), ([[0, 0]] * 3, 0), ([[1, 0], [-1, 0]], 0), ([[1, 0]] * 3, 6)]
)
def test_fewer_rows_than_k(kind, exact, rows, pairs):
    found = nearest(kind(np.array(rows, np.float32).reshape(-1, 2)), 10, exact=exact)
    assert (found.shape, found.nnz) == ((len(rows), len(rows)), pairs)


@pytest.mark.parametrize("common", [0, 0.2, 1])
def test_tiles_give_the_same_cosines(common, monkeypatch):
    vectors = clustered(300)
    vectors[:40], vectors[290:] = vectors[0], 0
    expected = nearest(sparse.csr_array(vectors), 5)
    monkeypatch.setattr(neighbours, "TILE", 64)
    monkeypatch.setattr(neighbours, "COMMON", common)
    found = nearest(sparse.csr_array(vectors), 5)
    assert np.allclose(found.data, (vectors @ vectors.T)[found.nonzero()], atol=1e-5)
    assert np.allclose(best_cosines(found.toarray(), 6), best_cosines(expected.toarray(), 6), atol=1e-5)
    assert not found.diagonal().any()
