import numpy as np
import pytest
from scipy import sparse

from classifier.auto import concepts
from classifier.auto.concepts import ConceptGraph


@pytest.fixture
def graph():
    links = sparse.random_array((40, 40), density=0.1, rng=0, dtype=np.float32, format="csr")
    links = (links + links.T + sparse.eye_array(40, dtype=np.float32)).tocsr()
    return ConceptGraph(links, links.sum(axis=1), links)


def test_affinities_are_personalised_pagerank_over_the_stationary_distribution(graph, monkeypatch):
    monkeypatch.setattr(concepts, "STEPS", 200)
    seeds, step = np.eye(40, dtype=np.float32)[[3, 7]], graph.links.toarray() / graph.degrees
    ranks = np.linalg.solve(np.eye(40) - concepts.CONTINUE * step, (1 - concepts.CONTINUE) * seeds.T)
    expected = ranks / (graph.degrees / graph.degrees.sum())[:, None]
    assert graph.affinities(sparse.csr_array(seeds))[1] == pytest.approx(expected, rel=1e-3)


def test_in_a_huge_graph_a_walk_keeps_to_the_core_and_the_seeds(graph, monkeypatch):
    monkeypatch.setattr(concepts, "WALKED_SYNSETS", 10)
    loneliest = graph.degrees.argmin()
    walked, ratios = graph.affinities(sparse.csr_array(np.eye(40, dtype=np.float32)[[loneliest]]))
    assert len(walked) < 20
    assert walked[ratios.argmax()] == loneliest
