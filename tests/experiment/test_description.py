import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from classifier.experiment.description import coverage, similarity
from kbindex import Document, temporary_index


def test_coverage_counts_content_words(shared_home):
    texts = [
        ("en", "The horse and the zzqx"),
        ("de", "Pferd"),
        ("en", "and the"),
        ("en", "solar energy qqz xxq"),
    ]
    with temporary_index() as index:
        index.add(Document(str(row), text, language=code) for row, (code, text) in enumerate(texts))
        assert coverage(index).tolist() == pytest.approx([0.5, 1, np.nan, 0.5], nan_ok=True)


def test_similarity_is_the_mean_over_pairs_of_different_documents():
    vectors = normalize(np.random.default_rng(0).random((6, 4)))
    groups = {("de", "a"): [0, 1, 2], ("de", "b"): [2, 3], ("en", "a"): [4]}
    rows = [(*group, row) for group, members in groups.items() for row in members]
    found = similarity(
        sparse.csr_array(vectors), pl.DataFrame(rows, ["language", "class", "row"], orient="row")
    )
    assert len(found) == 9
    for *names, value in found.iter_rows():
        left, right = groups[tuple(names[:2])], groups[tuple(names[2:])]
        cosines = [vectors[a] @ vectors[b] for a in left for b in right if a != b]
        assert value == (pytest.approx(np.mean(cosines), abs=1e-6) if cosines else None)
