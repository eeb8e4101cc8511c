import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from classifier import BagOfSynsets, RMGTClassifier
from kbindex import Document


def test_classifier_passes_the_checks():
    # scikit-learn exempts its own semi-supervised classifiers from this check by name.
    exempt = {"check_classifiers_classes": "it uses -1 as a class"}
    results = estimator_checks.check_estimator(RMGTClassifier(), expected_failed_checks=exempt, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
        "check_transformers_unfitted",
    ],
)
def test_transformer_passes_the_checks_that_need_no_numbers(check):
    getattr(estimator_checks, check)("BagOfSynsets", BagOfSynsets())


def test_pipeline(shared_home):
    texts = ["The horse and the dog.", "Money and tax.", Document("1", "Pferd", language="de"), "violin", ""]
    pipeline = clone(make_pipeline(BagOfSynsets("en"), TfidfTransformer(), RMGTClassifier()))
    pipeline.fit(texts, [3, 7, -1, -1, -1])
    assert pipeline[-1].transduction_.tolist() == [3, 7, 3, -1, -1]
    assert pipeline[-1].label_distributions_[2:4].tolist() == [[1, 0], [0.5, 0.5]]
    assert pipeline.predict(["taxes", "dogs", "giraffe"]).tolist() == [7, 3, -1]
    assert len(pipeline[0].get_feature_names_out()) == 5
    assert (pipeline[0].transform(texts) != clone(pipeline[0]).fit_transform(texts)).nnz == 0


@pytest.mark.parametrize("texts", ["one text", [None], np.array([["a", "b"]]), ["zzqx"], []])
def test_transformer_refuses(texts, shared_home):
    with pytest.raises(ValueError, match="text"):
        BagOfSynsets("en").fit(texts)


@pytest.mark.parametrize("labels", [["a", "b", -1, -1], np.array(["a", "b", -1, -1], object)])
def test_string_classes_and_mixed_kinds_of_matrix(labels):
    samples = np.array([[1, 0, 0], [0, 1, 0], [1, 0.1, 0], [0, 0, 1]])
    model = RMGTClassifier().fit(sparse.csr_array(samples), labels)
    assert model.transduction_.tolist() == model.predict(samples).tolist() == ["a", "b", "a", -1]


def test_priors():
    samples, labels = [[1, 0], [0, 1], [1, 1]], [0, 1, -1]
    found = [
        RMGTClassifier(priors=priors).fit(samples, labels).transduction_[2] for priors in ([3, 2], [2, 3])
    ]
    assert found == [0, 1]
    with pytest.raises(ValueError, match="each of the 2 classes"):
        RMGTClassifier(priors=[1]).fit(samples, labels)
    with pytest.raises(ValueError, match="label at least one"):
        RMGTClassifier().fit(samples, [-1] * 3)
