from dataclasses import astuple
from math import log2

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import ndcg_score, precision_recall_fscore_support

from classifier import Class, Label, Labels, Prediction, Taxonomy, evaluate
from kbindex import UserError


def predicted(id, classes, language="en", given=False):
    return Prediction(id, language, tuple(Label(c, c.upper() * 2, 1.0) for c in classes), given=given)


def test_a_worked_case():
    predictions = [
        predicted("1", "ba"),
        predicted("2", "b", "de"),
        predicted("4", "a", given=True),
        predicted("5", "z"),
    ]
    result = evaluate(predictions, Labels({"1": ("a",), "2": ("b", "c"), "3": ("a",), "4": ("a",)}), at=[2])
    assert (result.documents, result.missing, result.given, result.without_gold) == (3, 1, 1, 1)
    assert astuple(result.micro) == approx((2 / 3, 2 / 4, 4 / 7))
    assert astuple(result.macro) == approx((1.5 / 3, 1.5 / 3, 4 / 9))
    assert astuple(result.per_class["b"]) == (0.5, 1, approx(2 / 3), "BB", 1, 2)
    assert {code: s.micro.recall for code, s in result.per_language.items()} == {"de": 0.5, "en": 1, "und": 0}
    second = 1 / log2(3)
    assert astuple(result.at[2]) == approx((1 / 3, 1.5 / 3, 4 / 9, (second + 1 / (1 + second)) / 3))


@pytest.mark.parametrize("k", [1, 3, 6])
def test_agrees_with_scikit_learn_on_dense_scores(k):
    random = np.random.default_rng(0)
    scores, truth = random.random((60, 9)), random.random((60, 9)) < 0.3
    order = np.argsort(-scores)
    predictions = [predicted(str(n), map(str, row)) for n, row in enumerate(order)]
    gold = Labels({str(n): tuple(map(str, np.flatnonzero(row))) for n, row in enumerate(truth)})
    result = evaluate(predictions, gold, top_k=k, at=[k])
    top = order.argsort() < k
    for ours, average in [(result.micro, "micro"), (result.macro, "macro")]:
        assert astuple(ours) == approx(precision_recall_fscore_support(truth, top, average=average)[:3])
    by_document = precision_recall_fscore_support(truth, top, average="samples", zero_division=0)[:3]
    assert astuple(result.at[k]) == approx((*by_document, ndcg_score(truth, scores, k=k)))


def test_one_class_and_gold_by_name():
    result = evaluate([predicted("1", "a"), predicted("2", "")], Labels({"1": ("AA",), "2": ("a",)}))
    assert astuple(result.macro) == approx((1, 0.5, 2 / 3))


def test_an_accepted_label_earns_nothing():
    prediction = Prediction("1", "en", (Label("a", "A", 1, given=True), Label("c", "C", 0.5)))
    assert evaluate([prediction], Labels({"1": ("a", "b")})).micro.f1 == 0


def test_at_a_higher_level():
    classes = tuple(Class(id, {"en": id}, parents=(top,)) for id, top in ["ax", "bx", "cy"])
    taxonomy = Taxonomy(classes, Taxonomy.of("xy").classes)
    result = evaluate([predicted("1", "a")], Labels({"1": ("b",)}), taxonomy=taxonomy, level=1)
    assert (result.micro.f1, list(result.per_class)) == (1, ["x"])


def test_nothing_to_score():
    with pytest.raises(UserError, match="nothing to score"):
        evaluate([predicted("1", "a", given=True)], Labels({"1": ("a",)}))
