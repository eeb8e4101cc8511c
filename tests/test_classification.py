import random

import pytest

import classifier
from classifier import Auto, JointMC, Labels, Taxonomy
from kbindex import Document, UserError

pytestmark = pytest.mark.usefixtures("shared_home")
every_method = pytest.mark.parametrize("method", [Auto(), JointMC(), JointMC(glosses=False)], ids=repr)

CLASSES = Taxonomy.of(["football", "music"], "en")
DOCUMENTS = [
    Document("z", "Football is played with a ball.", language="en"),
    Document("y", "Die Musik spielt das Orchester.", language="de"),
    Document("x", "Music at the football match: more music.", language="en"),
]


def labels_of(predictions):
    return {each.id: [label.id for label in each.labels] for each in predictions}


@every_method
def test_output_is_in_input_order_whatever_the_languages(method):
    found = classifier.classify(DOCUMENTS, CLASSES, method=method, top_k=1)
    assert [(each.id, each.language) for each in found] == [("z", "en"), ("y", "de"), ("x", "en")]
    assert labels_of(found[:2]) == {"z": ["football"], "y": ["music"]}


@every_method
def test_batches_that_overlap_come_out_in_order(method, monkeypatch):
    monkeypatch.setattr("kbindex.index.batch.BATCH_DOCUMENTS", 3)
    monkeypatch.setattr("kbindex.index.embedded.SMALL_SEGMENT", 0)
    languages = random.Random(0).choices(["en", "de", "fr"], [8, 3, 1], k=60)
    documents = [Document(f"d{60 - n}", "Jazz", language=language) for n, language in enumerate(languages)]
    found = classifier.classify(documents, CLASSES, method=method)
    assert [each.id for each in found] == [each.id for each in documents]


@every_method
def test_what_the_user_has_said_overrules_the_scores(method):
    labels = Labels({"z": ("music",)}, accepted={"y": ("football",)}, rejected={"x": ("music",)})
    z, y, x = classifier.classify(DOCUMENTS, CLASSES, labels, method=method, top_k=2)
    assert labels_of([z, y, x]) == {"z": ["music"], "y": ["football", "music"], "x": ["football"]}
    assert [z.given, y.given] == [True, False]
    assert [label.given for label in y.labels] == [True, False]


@every_method
def test_a_document_without_a_label_has_a_reason(method, caplog):
    odd = [
        Document("empty", ""),
        Document("scan", "", problem="the PDF has no text"),
        Document("fi", "Kissa nukkuu sohvalla.", language="fi"),
        Document("noise", "Xqzvk wrrtp.", language="en"),
    ]
    found = classifier.classify(DOCUMENTS + odd, CLASSES, method=method, top_k=1)[3:]
    assert not any(each.labels for each in found)
    for each, reason in zip(found, ["no words", "PDF has no text", "kb fetch fi", "words"], strict=True):
        assert reason in each.reason
    assert "kb fetch fi" in caplog.text


@every_method
def test_no_documents_give_no_predictions(method):
    assert classifier.classify([], CLASSES, method=method) == []


def test_no_classes_are_an_error():
    with pytest.raises(UserError, match="no classes"):
        classifier.classify(DOCUMENTS, Taxonomy(()))


def test_documents_added_to_an_index_can_be_classified_without_the_rest(indexed):
    index = indexed(DOCUMENTS)
    added = index.add([Document("new", "A song for the piano.", language="en"), DOCUMENTS[0]])
    found = classifier.predict_indexed(classifier.fit(index, CLASSES), top_k=1, first_place=added.first_place)
    assert labels_of(found) == {"new": ["music"], "z": ["football"]}
