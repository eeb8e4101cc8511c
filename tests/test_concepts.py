import numpy as np
import pytest
from scipy import sparse

from classifier.auto.columns import SynsetColumns
from classifier.auto.spreading import Spread
from kbindex import concepts
from kbindex.arrays import matrix, selector
from kbindex.concepts import ConceptGraph, concept_graph
from kbindex.vocabulary import Vocabulary
from tests.kb.conftest import Workshop


@pytest.fixture
def graph():
    links = sparse.random_array((40, 40), density=0.1, rng=0, dtype=np.float32, format="csr")
    links = (links + links.T + sparse.eye_array(40, dtype=np.float32)).tocsr()
    return ConceptGraph(np.arange(40), links, links.sum(axis=1), matrix([], [], (40, 40)), links)


def test_affinities_are_personalised_pagerank_over_the_stationary_distribution(graph, monkeypatch):
    monkeypatch.setattr(concepts, "STEPS", 200)
    seeds, step = np.eye(40, dtype=np.float32)[[3, 7]], graph.links.toarray() / graph.degrees
    ranks = np.linalg.solve(np.eye(40) - concepts.CONTINUE * step, (1 - concepts.CONTINUE) * seeds.T)
    expected = ranks / (graph.degrees / graph.degrees.sum())[:, None]
    assert graph.affinities(sparse.csr_array(seeds))[1] == pytest.approx(expected, rel=1e-3)


@pytest.fixture
def huge(tmp_path, monkeypatch):
    """Room for five synsets: WordNet's animals (i1, i2) and tools (i3, i4), and the hub of the rest."""
    monkeypatch.setattr(concepts, "WALKED_SYNSETS", 5)
    monkeypatch.setattr(concepts, "BLOCK", 4)
    edges = ["i1 i2", "i3 i4", "pug i1", "rex pug", "adze i3", "hub i4", "hub a", "hub b", "hub c"]
    sources, targets = map(list, zip(*map(str.split, edges), strict=True))
    kb = Workshop(tmp_path)
    rows = {
        "synset": {"synset": sorted({*sources, *targets, "alone"}), "pos": "n"},
        "relation": {"synset": sources, "type": "hypernym", "target": targets},
    }
    kb.add(kb.dump("huge.jsonl", {"source": "huge"}, rows))
    return kb.lexicon


def senses(lexicon, *ids):
    return selector(lexicon.synsets.find(ids), len(lexicon.synsets))


def test_the_core_is_wordnet_and_then_the_best_connected(huge):
    assert huge.synsets.strings.gather(concept_graph(huge).core).to_list() == ["hub", "i1", "i2", "i3", "i4"]


@pytest.mark.parametrize("seed", ["pug", "rex"])
def test_a_seed_outside_the_core_spreads_through_its_relations(huge, seed):
    walked, ratios = concept_graph(huge).affinities(senses(huge, seed))
    ids = huge.synsets.strings.gather(walked)
    assert ids.is_sorted()
    assert set(ids.filter(ratios[:, 0] > 0)) == {seed, "i1", "i2"}


def test_a_term_outside_the_core_counts_for_the_class_that_it_is_related_to(huge):
    walked, ratios = concept_graph(huge).affinities(senses(huge, "i2", "i4"))
    spread = Spread(SynsetColumns.of(huge, walked), ratios, Vocabulary.of([]), matrix([], [], (0, 2)))
    terms = Vocabulary.of(["adze", "alone", "pug", "rex"]).strings
    weights = spread.term_weights(terms, senses(huge, *terms))
    assert (weights > 0).tolist() == [[False, True], [False, False], [True, False], [True, False]]


def test_profiles_outside_the_core_meet_within_it(huge):
    profiles = concept_graph(huge).profiles(senses(huge, "rex", "i2", "adze")).toarray()
    assert profiles[0] @ profiles[1] > 0.5
    assert profiles[0] @ profiles[2] == 0
