import numpy as np
import pytest
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge

from classifier.auto import correction
from classifier.auto.correction import Correction, Examples


def test_it_is_kernel_ridge_regression_on_the_errors_of_the_guesses():
    draw = np.random.default_rng(0)
    spellings, vectors, guesses = (draw.random((30, width), np.float32) / 2 for width in (12, 4, 3))
    labels = np.eye(3, dtype=np.float32)[draw.integers(3, size=20)]
    examples = Examples(np.arange(20), sparse.csr_array(labels), sparse.csr_array((20, 3)), np.ones(20, bool))
    fitted = Correction.fit(
        examples, sparse.csr_array(spellings[:20]), vectors[:20], sparse.csr_array(guesses[:20]), 1
    )

    features = np.hstack(
        [spellings, correction.VECTOR_WEIGHT * vectors, np.full((30, 1), correction.BIAS**0.5)]
    )
    reference = KernelRidge(alpha=correction.RIDGE).fit(features[:20], labels - fitted.trust * guesses[:20])
    found = fitted.apply(sparse.csr_array(spellings[20:]), vectors[20:])
    assert found == pytest.approx(reference.predict(features[20:]), abs=1e-4)
