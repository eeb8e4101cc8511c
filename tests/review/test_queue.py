import numpy as np

from classifier.review import queue
from classifier.review.queue import review_order
from kbindex.arrays import matrix

# Two groups of similar documents, an outlier, and one that has no score at all.
GROUPS = [0, 1, 2, 3], [4, 5, 6]
PAIRS = [(a, b) for group in GROUPS for a in group for b in group if a != b]
LINKS = matrix(*zip(*PAIRS, strict=True), (9, 9))
BEST = np.array([0.5] * 7 + [0.05, 0])


def order(labelled=(), best=BEST, links=LINKS, classes=(0,) * 9):
    return review_order(best, np.array(classes), links, np.isin(np.arange(9), labelled)).tolist()


def test_each_doubtful_group_is_asked_about_before_an_outlier_or_a_repeat():
    assert order()[:3] == [0, 4, 7]
    assert order()[-1] == 8


def test_a_labelled_or_sure_group_waits():
    assert order(labelled=[3])[0] == 4
    assert order(best=np.array([0.95] * 4 + [0.5] * 5))[0] == 4


def test_a_small_class_comes_before_a_large_one():
    alone = matrix([], [], (9, 9))
    assert order(best=np.full(9, 0.5), links=alone, classes=[0] * 7 + [1] * 2)[:2] == [7, 8]


def test_without_links_the_least_sure_come_first(monkeypatch):
    monkeypatch.setattr(queue, "PLANNED", 3)
    assert order(best=np.linspace(0.9, 0.1, 9), links=matrix([], [], (9, 9))) == list(range(9))[::-1]
