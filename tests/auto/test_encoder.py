from importlib.util import find_spec

import pytest

import classifier
from classifier import Auto, Taxonomy, classify
from classifier.auto import encoder
from kbindex import Document, UserError

pytestmark = [
    pytest.mark.skipif(not find_spec("sentence_transformers"), reason="the 'encoder' extra is not installed"),
    pytest.mark.usefixtures("shared_home"),
]

FUSED = Auto("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")


def test_it_reads_a_language_that_the_knowledge_base_lacks():
    finnish = Document("fi", "Orkesteri soitti sinfonian ja kuoro lauloi konsertissa.", language="fi")
    taxonomy = Taxonomy.of(["football", "music", "banking"], "en")
    assert not classify([finnish], taxonomy)[0].labels
    (label,) = classify([finnish], taxonomy, method=FUSED)[0].labels
    assert (label.id, [each.kind for each in label.evidence]) == ("music", ["encoder"])


def test_a_second_run_needs_no_model(news, monkeypatch):
    documents, taxonomy, gold = news
    first = classify(documents, taxonomy, method=FUSED, top_k=1)
    assert sum(each.labels[0].id in gold[each.id] for each in first) >= 38
    monkeypatch.delattr(encoder, "_model")
    assert classify(documents, taxonomy, method=FUSED, top_k=1) == first


def test_a_fitted_model_encodes_new_text(news, indexed):
    documents, taxonomy, gold = news
    model = classifier.fit(indexed(documents[8:]), taxonomy, method=FUSED).model
    assert all(each.labels[0].id in gold[each.id] for each in classifier.predict(model, documents[:8]))


def test_a_folder_without_a_model_is_a_clear_error(news, tmp_path):
    with pytest.raises(UserError, match="cannot load this encoder"):
        classify(*news[:2], method=Auto(str(tmp_path)))
