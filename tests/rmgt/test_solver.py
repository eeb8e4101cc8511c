import numpy as np
import pytest
from scipy import sparse

from classifier.rmgt import multilevel, solver
from classifier.rmgt.solver import Graph, Transduction


def problem(seed, size=150, classes=5, labels=12):
    """A random connected graph of four edges a node, whose first nodes are labelled."""
    random = np.random.default_rng(seed)
    edges = np.zeros((size, size))
    for node in range(size):
        edges[node, (node + np.array([1, *random.integers(2, size, 3)])) % size] = random.uniform(0.01, 1, 4)
    targets = np.zeros((size, classes))
    targets[range(labels), [*range(classes), *random.integers(classes, size=labels - classes)]] = 1
    return edges, targets, random.dirichlet(np.ones(classes))


def transduce(edges, targets, priors):
    graph = Graph.of(sparse.csr_array(edges))
    return Transduction(graph, targets.any(axis=1), sparse.csr_array(targets, dtype=np.float32), priors)


def solved(transduction):
    return np.hstack([values for _, values, _ in transduction.solution()])


def equation_2(edges, targets, priors, labels):
    size = len(edges)
    weights = edges + edges.T
    root = np.diag(weights.sum(axis=1) ** -0.5)
    laplacian = np.eye(size) - root @ weights @ root
    inverse, ul, y = np.linalg.inv(laplacian[labels:, labels:]), laplacian[labels:, :labels], targets[:labels]
    one_u, one_l = np.ones((size - labels, 1)), np.ones((labels, 1))
    lacking = size * priors - one_l.T @ y + one_u.T @ inverse @ ul @ y
    return -inverse @ ul @ y + (inverse @ one_u) / (one_u.T @ inverse @ one_u) @ lacking


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("size", "labels"), [(150, 12), (500, 5)])
def test_matches_equation_2_and_masses_equal_the_priors(seed, size, labels):
    edges, targets, priors = problem(seed, size, labels=labels)
    found = solved(transduce(edges, targets, priors))
    assert np.abs(found - equation_2(edges, targets, priors, labels)).max() < 1e-6
    assert np.allclose((found.sum(axis=0) + targets.sum(axis=0)) / size, priors, rtol=0, atol=1e-12)


def test_a_large_graph_is_solved_to_fewer_digits(monkeypatch):
    monkeypatch.setattr(multilevel, "ROUGH_DOCUMENTS", 0)
    edges, targets, priors = problem(0, size=600)
    found = solved(transduce(edges, targets, priors))
    assert 1e-8 < np.abs(found - equation_2(edges, targets, priors, 12)).max() < 1e-4


def test_scores_keep_the_order_of_f_whatever_the_blocks(monkeypatch):
    edges, targets, priors = problem(0, classes=9)
    whole = transduce(edges, targets, priors).scores(3)
    monkeypatch.setattr(solver, "BLOCK_CLASSES", 2)
    scores = transduce(edges, targets, priors).scores(3).toarray()
    assert np.allclose(scores, whole.toarray())
    assert (scores[12:].argmax(axis=1) == equation_2(edges, targets, priors, 12).argmax(axis=1)).all()
    assert (scores[:12] == targets[:12]).all()
    assert scores.min() >= 0 and scores.max() <= 1 and (scores > 0).sum(axis=1).max() == 3


def test_documents_that_no_label_reaches_change_nothing_and_get_no_score():
    edges, targets, priors = problem(0)
    wider = sparse.block_diag([edges, [[0, 1], [1, 0]], [[0]]]).toarray()
    scores = transduce(wider, np.pad(targets, ((0, 3), (0, 0))), priors).scores(5).toarray()
    assert np.allclose(scores[:150], transduce(edges, targets, priors).scores(5).toarray())
    assert not scores[150:].any()


def test_a_prior_alone_gives_no_score():
    edges = sparse.block_diag([[[0, 1], [1, 0]]] * 2).toarray()
    targets = np.array([[1, 0, 0], [0, 0, 0], [0, 1, 0], [0, 0, 0]])
    scores = transduce(edges, targets, np.array([1.0, 2, 50])).scores(3)
    assert (scores.toarray() > 0).tolist() == [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]]


def test_masses_grow_with_the_labels_a_document_has():
    edges, targets, _ = problem(0)
    targets[:12] = np.maximum(targets[:12], np.roll(targets[:12], 1, axis=1))
    found = solved(transduce(edges, targets, np.ones(5)))
    assert np.allclose(found.sum(axis=0) + targets.sum(axis=0), 2 * 150 / 5)


def test_warns_if_it_does_not_settle(monkeypatch, caplog):
    monkeypatch.setattr(multilevel, "MOST_STEPS", 2)
    assert np.isfinite(solved(transduce(*problem(0)))).all()
    assert "had not settled" in caplog.text


def test_tight_groups_of_near_duplicates_take_few_steps(monkeypatch, caplog):
    """Unaided, conjugate gradients need over 300 steps here."""
    random, groups, size = np.random.default_rng(0), 150, 8
    edges = sparse.block_diag([random.uniform(0.5, 1, (size, size)) for _ in range(groups)]).toarray()
    np.fill_diagonal(edges, 0)
    firsts = np.arange(groups) * size
    for _ in range(2):
        edges[firsts, random.permutation(firsts) + 1] += 10 ** random.uniform(-4, -1, groups)
    order = random.permutation(len(edges))
    edges, targets, priors = edges[order][:, order], np.eye(len(edges), 3), np.ones(3) / 3
    monkeypatch.setattr(multilevel, "MOST_STEPS", 80)
    found = solved(transduce(edges, targets, priors))
    assert not caplog.text
    assert np.abs(found - equation_2(edges, targets, priors, 3)).max() < 1e-5


def test_many_duplicates_may_hang_on_one_weak_edge(monkeypatch):
    monkeypatch.setattr(multilevel, "ROUGH_DOCUMENTS", 0)
    edges, targets, priors = problem(0)
    copies = np.eye(1000, 10) == 0  # each has the same ten as its neighbours
    edges = sparse.block_diag([edges, np.pad(copies, ((0, 0), (0, 990)))]).toarray()
    edges[150, 20], targets = 0.002, np.pad(targets, ((0, 1000), (0, 0)))
    found = solved(transduce(edges, targets, priors))
    assert np.abs(found - equation_2(edges, targets, priors, 12)).max() < 1e-4
