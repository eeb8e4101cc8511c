import polars as pl
import pytest

from classifier import Labels, Taxonomy
from classifier.rmgt.targets import class_shares, label_matrix
from kbindex import UserError

TAXONOMY = Taxonomy.of(["Sport", "Music", "Law"])
LABELS = Labels({"c": ("Sport", "Music"), "d": ()}, accepted={"a": ("Sport",)}, rejected={"b": ("Law",)})
LABELLED, TARGETS = label_matrix(LABELS, pl.Series(list("abcd")), TAXONOMY)


def test_accepted_labels_count_and_rejections_do_not():
    assert LABELLED.tolist() == [True, False, True, True]
    assert TARGETS.toarray().tolist() == [[1, 0, 0], [0, 0, 0], [1, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("priors", "shares"),
    [("uniform", [1, 1, 1]), ("labels", [2, 1, 0]), ({"music": 7, "Sport": 3}, [3, 7, 0])],
)
def test_shares(priors, shares):
    assert class_shares(priors, TARGETS, TAXONOMY).tolist() == shares


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ("even", "choose from uniform, labels"),
        ({"Sport": 1}, "no prior for 1 class .'Music'"),
        ({"Art": 1}, "fits 0 classes"),
        ({"Sport": 1, "sport": 2}, "two priors"),
        *[({"Sport": share}, "above 0") for share in (0, -1, float("nan"), float("inf"))],
    ],
)
def test_bad_priors(priors, message):
    with pytest.raises(UserError, match=message):
        class_shares(priors, TARGETS, TAXONOMY)
