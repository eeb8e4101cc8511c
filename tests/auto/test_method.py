from dataclasses import replace
from statistics import mean

import pytest

import classifier
from classifier import Class, Labels, Taxonomy, classify
from classifier.auto import sample
from kbindex import Document

pytestmark = pytest.mark.usefixtures("shared_home")

TOPICS = ["football", "music", "medicine", "astronomy"]


def topic(document):
    return document.id.split("-")[0]


def best(prediction):
    return prediction.labels[0].id if prediction.labels else None


def accuracy(predictions):
    return mean(best(each) == topic(each) for each in predictions if not each.given)


def words(label):
    return {each.text for each in label.evidence if each.kind == "word"}


@pytest.mark.parametrize(
    ("names", "right"),
    # The starter lacks the schooling sense of "Bildung", which costs the German list most of that class.
    [(None, 38), ("Landwirtschaft Verbrechen Bildung Energie Finanzen Gesundheit Musik Sport", 33)],
    ids=["English", "German"],
)
def test_names_in_one_language_sort_five(news, names, right):
    documents, taxonomy, gold = news
    if names:
        ids = sorted(taxonomy.columns)
        taxonomy = Taxonomy(
            tuple(Class(id, {"und": name}) for id, name in zip(ids, names.split(), strict=True))
        )
    found = classify(documents, taxonomy)
    assert sum(best(each) in gold[each.id] for each in found) >= right
    for document, each in zip(documents, found, strict=True):
        for label in each.labels:
            assert 0 < label.score <= 1
            assert words(label)
            assert all(word.split()[0] in f"{document.title} {document.text}" for word in words(label))


def test_one_document_alone(news):
    documents, taxonomy, gold = news
    for document in documents[:10]:
        assert best(classify([document], taxonomy)[0]) in gold[document.id]


def test_the_only_spanish_document_among_english_ones(topical):
    spanish = Document("es", "Los médicos del hospital operaron al paciente enfermo.")
    found = classify([*topical, spanish], Taxonomy.of(TOPICS))[-1]
    assert (found.language, best(found)) == ("es", "medicine")


def test_a_class_without_documents_collects_none(topical):
    found = classify(topical, Taxonomy.of([*TOPICS, "cooking", "banking"]))
    assert accuracy(found) > 0.95
    assert mean(any(label.id not in TOPICS for label in each.labels) for each in found) < 0.02


@pytest.mark.parametrize("kept", [3, 2, 1])
def test_documents_of_a_class_that_is_not_listed_score_clearly_lower(topical, kept):
    found = classify(topical, Taxonomy.of(TOPICS[:kept]), top_k=1)
    listed = [each.labels[0].score for each in found if topic(each) in TOPICS[:kept]]
    others = [
        each.labels[0].score if each.labels else 0 for each in found if topic(each) not in TOPICS[:kept]
    ]
    assert mean(score < mean(listed) - 0.25 for score in others) > 0.75


@pytest.mark.parametrize("listed", [["sport"], ["sport", "music"], ["health", "music", "crime"]])
@pytest.mark.parametrize("labelled", [0, 1])
def test_a_short_list_leaves_the_other_documents_alone(news, listed, labelled):
    documents, taxonomy, gold = news
    short = replace(taxonomy, classes=tuple(each for each in taxonomy.classes if each.id in listed))
    members = {id: classes for id, classes in gold.items() if classes[0] in listed}
    found = classify(documents, short, Labels(dict(list(members.items())[:labelled])))
    assert sum(best(each) in members[each.id] for each in found if each.id in members) >= len(members) - 1
    assert sum(bool(each.labels) for each in found if each.id not in members) <= 2


def test_two_names_for_one_topic_do_not_cancel_out(news):
    documents, _, gold = news
    found = classify(documents, Taxonomy.of(["Sport", "Sports", "Music", "Health"]), top_k=2)
    for each in found:
        if gold[each.id] == ("sport",):
            assert {label.name for label in each.labels} == {"Sport", "Sports"}


def test_the_corpus_teaches_words_that_the_knowledge_base_lacks(topical):
    jargon = Document("new", "quenth", language="en")
    assert not classify([jargon], Taxonomy.of(TOPICS), top_k=1)[0].labels
    (label,) = classify([*topical, jargon], Taxonomy.of(TOPICS), top_k=1)[-1].labels
    assert (label.id, words(label)) == ("music", {"quenth"})
    assert {each.text.split("-")[0] for each in label.evidence if each.kind == "neighbour"} == {"music"}


@pytest.mark.parametrize("each_class", [1, 10])
def test_labels_teach_classes_whose_names_say_nothing(topical, each_class):
    taxonomy = Taxonomy(tuple(Class(name, {"en": f"K{number}"}) for number, name in enumerate(TOPICS)))
    labels = Labels({document.id: (topic(document),) for document in topical[: 4 * each_class]})
    assert accuracy(classify(topical, taxonomy, labels)) > 0.9


def test_classes_without_labels_are_still_found(topical):
    labels = Labels({each.id: ("music",) for each in topical[:60] if topic(each) == "music"})
    assert accuracy(classify(topical, Taxonomy.of(TOPICS), labels, top_k=1)) > 0.9


def test_labels_teach_how_many_classes_a_document_has(topical):
    taxonomy = Taxonomy.of([*TOPICS, "leisure"])

    def classes(document):
        return (topic(document), "leisure") if topic(document) in TOPICS[:2] else (topic(document),)

    found = classify(topical, taxonomy, Labels({each.id: classes(each) for each in topical[:80]}))
    assert mean({label.id for label in each.labels} == set(classes(each)) for each in found[80:]) > 0.9


def test_rejections_carry_over_to_similar_documents(topical):
    def score(labels):
        found = classify(topical, Taxonomy.of(TOPICS[:3]), labels, top_k=3)[120:]
        return mean(
            label.score
            for each in found
            if topic(each) == "music"
            for label in each.labels
            if label.id == "music"
        )

    rejected = {each.id: ("music",) for each in topical[:120] if topic(each) == "music"}
    assert score(Labels(rejected=rejected)) < score(None) - 0.1


@pytest.mark.parametrize(
    "help",
    [
        {"alternatives": {"en": ("stars", "planets")}},
        {"descriptions": {"en": "The study of stars and planets through telescopes."}},
        {"parents": ("sky",)},
        {"alternatives": {"und": ("plaxor",)}},
    ],
    ids=repr,
)
def test_a_meaningless_name_is_helped_by_what_else_the_taxonomy_has(topical, help):
    classes = (*Taxonomy.of(TOPICS[:3]).classes, Class("astronomy", {"en": "K9"}, **help))
    assert (
        accuracy(classify(topical, Taxonomy(classes, (Class("sky", {"en": "astronomy"}),)), top_k=1)) > 0.95
    )


def test_a_user_can_pin_a_sense_and_exclude_a_term(indexed):
    index = indexed(
        ["The river shore has a steep slope.", "A loan with interest.", "The team won the match."]
    )

    def fitted(**corrections):
        return classifier.fit(
            index, Taxonomy((Class("bank", {"en": "bank"}, **corrections), Class("b", {"en": "sport"})))
        )

    def found(**corrections):
        predictions = classifier.predict_indexed(fitted(**corrections), top_k=2)
        return [label for each in predictions for label in each.labels if label.id == "bank"]

    river = next(sense for sense in fitted().model.meanings(["en"])[0].senses if "sloping" in sense.gloss)
    shore, loan, _ = found(senses=(river.id,))
    assert shore.score > loan.score
    assert fitted(senses=(river.id,)).model.meanings(["en"])[0].senses == (replace(river, weight=1),)
    assert "loan" in words(found()[1])
    assert "loan" not in words(found(excluded_terms=("loans",))[1])


def test_meanings_show_terms_by_language_and_unknown_names(indexed):
    model = classifier.fit(indexed([]), Taxonomy.of(["music", "Kubernetes"], "en")).model
    music, jargon = model.meanings(["de", "fr"])
    assert "musik" in music.terms["de"]
    assert "musique" in music.terms["fr"]
    assert (music.unknown, jargon.unknown) == ((), ("kubernetes",))


def test_results_do_not_depend_on_how_documents_arrived(indexed, topical, monkeypatch):
    def found(index):
        predictions = classifier.predict_indexed(classifier.fit(index, Taxonomy.of(TOPICS)))
        return {(each.id, label.id): label.score for each in predictions for label in each.labels}

    expected = found(indexed(topical))
    monkeypatch.setattr("kbindex.index.batch.BATCH_DOCUMENTS", 50)
    monkeypatch.setattr("kbindex.index.embedded.SMALL_SEGMENT", 0)
    assert found(indexed(topical[::-1], "other")) == pytest.approx(expected, abs=1e-3)


def test_a_corpus_larger_than_the_sample(topical, monkeypatch):
    monkeypatch.setattr(sample, "ANCHORS", 80)
    assert accuracy(classify(topical, Taxonomy.of(TOPICS))) > 0.95


def test_duplicates_only():
    found = classify(
        [Document(str(n), "violin concert", language="en") for n in range(50)], Taxonomy.of(TOPICS)
    )
    assert {best(each) for each in found} == {"music"}
