import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from classifier.rmgt import representation
from classifier.rmgt.representation import Representation, Space
from kbindex import Document, UserError, temporary_index


@pytest.fixture(scope="module")
def index(shared_home):
    texts = [("en", "dog dog horse"), ("de", "Hund Katze"), ("en", "horse"), ("en", "")]
    with temporary_index() as index:
        index.add(Document(str(row), text, language=code) for row, (code, text) in enumerate(texts))
        yield index


def test_rows_follow_the_documents_across_languages(index):
    counts = Representation("translated").count_index(index)
    assert counts.features.strings.to_list() == ["cat", "dog", "horse"]
    assert counts.values.toarray().tolist() == [[0, 2, 1], [1, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_supplied_translations_replace_their_originals_unless_empty(index, caplog):
    supplied = {id: Document(id, text) for id, text in {"1": "puppy", "2": "", "9": "whale"}.items()}
    counts = Representation("translated").count_index(index, supplied)
    bags = [counts.features.strings.filter(row > 0).to_list() for row in counts.values.toarray()]
    assert bags == [["dog", "horse"], ["puppy"], ["horse"], []]
    assert "1 translation ('9')" in caplog.text
    with pytest.raises(UserError, match="no translation has the id"):
        Representation("translated").count_index(index, {"9": supplied["9"]})


@pytest.mark.parametrize(("weighting", "on"), [("counts", False), ("tfidf", True)])
def test_weights_equal_those_of_scikit_learn(index, weighting, on):
    settings = Representation("words", weighting=weighting)
    counts = settings.count_index(index)
    expected = TfidfTransformer(use_idf=on, sublinear_tf=on).fit_transform(counts.values)
    found = Space.fit(settings, counts, index.ids()["id"]).weigh(counts.values)
    assert np.allclose(found.toarray(), expected.toarray())


def test_lsi_merges_words_that_occur_together(index, monkeypatch):
    monkeypatch.setattr(representation, "DIMENSIONS", 1)
    counts = Representation("lsi").count_index(index)
    space = Space.fit(Representation("lsi"), counts, index.ids()["id"])
    vectors = space.project(space.weigh(counts.values))
    assert np.allclose(vectors @ vectors[0], [1, 0, 1, 0])


def test_refuses_unknown_settings(index):
    with pytest.raises(UserError, match="choose from degree, pagerank, frequent"):
        Representation(senses="first")
    with pytest.raises(UserError, match="kb fetch fi"):
        Representation(anchor="fi").count_index(index)
