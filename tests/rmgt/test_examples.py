import numpy as np
from scipy import sparse

from classifier.rmgt.examples import trace_sources
from classifier.rmgt.solver import Graph, Transduction
from kbindex.arrays import matrix


def test_a_score_goes_back_to_the_nearest_label_not_behind_another():
    # A chain, labelled A at both ends and B at node 1.
    graph = Graph.of(sparse.eye_array(9, k=1, format="csr"))
    targets = matrix([0, 1, 8], [0, 1, 0], (9, 2))
    transduction = Transduction(graph, targets.sum(axis=1) > 0, targets, np.ones(2))
    scores = transduction.scores(2)
    sources = trace_sources(transduction, scores).toarray()
    assert scores[2:8].toarray().all()
    assert sources[2:8].tolist() == [[2, 1]] * 6
