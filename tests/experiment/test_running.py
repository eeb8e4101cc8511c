import polars as pl
import pytest

from classifier import Labels, representations, run_experiment
from classifier.experiment import running
from kbindex import UserError


def test_synsets_need_fewer_labels_than_words_and_draws_share_a_graph(corpus, monkeypatch):
    graphs, nearest = [], running.nearest
    monkeypatch.setattr(running, "nearest", lambda *given: graphs.append(1) or nearest(*given))
    result = run_experiment(*corpus, percents=[50, 5], draws=3)
    names = ["synsets", "words", "lsi", "translated-de", "translated-en"]
    assert result.best()["representation"].unique(maintain_order=True).to_list() == names
    assert len(graphs) == 2 * len(names)
    assert result.best()["f1"].to_list() == [1] * 10
    few = result.curves.filter(percent=5, sample="balanced")
    assert few["labelled"].to_list() == [2] * 5
    assert few["f1"][0] > few["f1"][1]
    assert result.curves["documents"].unique().sort().to_list() == [30, 40]
    assert result.coverage_by("language")["language", "documents", "mean"].rows() == [
        ("de", 20, 1),
        ("en", 20, 1),
    ]
    same = result.similarity.select(pl.col("class") == pl.col("other_class")).to_series()
    assert result.similarity["similarity"].to_list() == pytest.approx(same.cast(float).to_list())


def test_only_documents_with_gold_labels_take_part(corpus, caplog):
    index, gold = corpus
    some = Labels(dict(list(gold.complete.items())[:8]))
    result = run_experiment(
        index, some, methods=representations(index, features=["words"]), percents=[99], draws=1
    )
    assert result.curves["documents", "labelled"].rows() == [(8, 7), (6, 5)]
    assert "left out 32 of 40" in caplog.text


@pytest.mark.parametrize("options", [{"percents": [100]}, {"percents": [float("nan")]}, {"draws": 0}])
def test_refuses_impossible_settings(corpus, options):
    with pytest.raises(UserError, match="between 0 and 100"):
        run_experiment(*corpus, **options)


def test_refuses_too_few_labels(corpus):
    with pytest.raises(UserError, match="at least two"):
        run_experiment(corpus[0], Labels({"0": ("a",)}))
