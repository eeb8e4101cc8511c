from dataclasses import astuple

import numpy as np
import polars as pl
import pytest
from scipy import sparse

from classifier import Label, Labels, Prediction, evaluate
from classifier.experiment.curves import macro_scores, sample_rows


@pytest.mark.parametrize(
    ("sizes", "sample", "expected"),
    [
        ({"en": 20, "de": 40, "fi": 1}, "whole", {"en": 20, "de": 40, "fi": 1}),
        ({"en": 20, "de": 40, "fi": 1}, "balanced", {"en": 20, "de": 20}),
        ({"en": 20, "de": 40, "fi": 1}, "unbalanced", {"en": 20, "de": 10}),
        ({"fr": 20, "de": 40}, "unbalanced", {"fr": 10, "de": 20}),
    ],
)
def test_samples(sizes, sample, expected):
    languages = [code for code, size in sizes.items() for _ in range(size)]
    documents = pl.DataFrame({"id": map(str, range(len(languages))), "language": languages})
    chosen = documents[sample_rows(documents, sample)]
    assert dict(chosen["language"].value_counts().iter_rows()) == expected
    assert documents.reverse()[sample_rows(documents.reverse(), sample)].equals(chosen)


def test_scores_equal_those_of_evaluate():
    gold, predicted = np.random.default_rng(0).random((2, 50, 6)) < [0.4, 0.3, 0.2, 0.1, 0.02, 0]
    truth = Labels({str(row): tuple(map(str, np.flatnonzero(has))) for row, has in enumerate(gold)})
    predictions = [
        Prediction(str(row), "en", tuple(Label(str(id), str(id), 1) for id in np.flatnonzero(got)))
        for row, got in enumerate(predicted)
    ]
    found = macro_scores(*(sparse.csr_array(each, dtype=np.float32) for each in (gold, predicted)))
    assert found == pytest.approx(astuple(evaluate(predictions, truth).macro))
