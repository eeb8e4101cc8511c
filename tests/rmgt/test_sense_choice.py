import numpy as np
import pytest
from scipy import sparse

from classifier.rmgt.sense_choice import DAMPING, STEPS, degree_ranking, page_ranking
from kbindex.arrays import unit_rows


def world(seed):
    """Links between 60 synsets, 12 words that may share senses, and 15 sentences."""
    random = np.random.default_rng(seed)
    links = np.triu(random.random((60, 60)) < 0.04, 1)
    candidates = random.random((12, 60)) * (random.random((12, 60)) < 0.06)
    parts = links | links.T, candidates, random.random((15, 12)) < 0.25
    links, candidates, sentences = (sparse.csr_array(part, dtype=np.float32) for part in parts)
    return links, unit_rows(candidates, order=1), sentences


def mentions(sentences, candidates):
    """Each candidate sense in order, with its word and the sentence's other words."""
    for words in sentences.tolil().rows:
        for word in words:
            for sense in candidates[[word]].indices:
                yield sense, word, [other for other in words if other != word]


@pytest.mark.parametrize("seed", range(8))
def test_degrees_are_those_of_a_search_for_paths(seed):
    links, candidates, sentences = world(seed)
    near = links.tolil().rows

    def arrives(path, goals):
        onward = (node for node in near[path[-1]] if node not in path and len(path) < 4)
        return path[-1] in goals or any(arrives([*path, node], goals) for node in onward)

    expected = []
    for sense, word, others in mentions(sentences, candidates):
        goals = set(candidates[others].indices) - set(candidates[[word]].indices)
        expected.append(sum(arrives([sense, node], goals) for node in near[sense]))
    assert max(expected) > 1 and min(expected) == 0
    assert degree_ranking(links, candidates)(sentences).astype(int).tolist() == expected


@pytest.mark.parametrize("seed", range(4))
def test_pagerank_is_that_of_a_power_iteration_from_the_other_words(seed):
    links, candidates, sentences = world(seed)
    transitions, priors = unit_rows(links, order=1), candidates.toarray()
    expected = []
    for sense, word, others in mentions(sentences, candidates):
        ranks = start = priors[others].sum(axis=0)
        for _ in range(STEPS):
            ranks = start + DAMPING * ranks @ transitions
        expected.append(priors[word, sense] * ranks[sense])
    assert np.allclose(page_ranking(transitions, candidates)(sentences), expected, atol=1e-6)
