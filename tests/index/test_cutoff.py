import polars as pl
import pytest

from kbindex import Cutoff, UserError

PAIRS = pl.DataFrame(
    {"query": [0, 0, 0, 0, 1, 1], "place": [4, 3, 2, 1, 1, 2], "score": [8.0, 4, 4, 1, 2, 0]}
)


@pytest.mark.parametrize(
    ("cutoff", "kept"),
    [
        (Cutoff(), [(0, 4), (0, 2), (0, 3), (0, 1), (1, 1)]),
        (Cutoff(count=2), [(0, 4), (0, 2), (1, 1)]),
        (Cutoff(score=4), [(0, 4), (0, 2), (0, 3)]),
        (Cutoff(fraction=0.6), [(0, 4), (1, 1)]),
    ],
)
def test_each_ranking_is_cut_on_its_own(cutoff, kept):
    assert cutoff.apply(PAIRS, "query", "place").drop("score").rows() == kept


@pytest.mark.parametrize("limits", [{"count": 0}, {"score": -1}, {"score": float("nan")}, {"fraction": 2}])
def test_impossible_limits_are_refused(limits):
    with pytest.raises(UserError):
        Cutoff(**limits)
