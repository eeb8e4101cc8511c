from dataclasses import asdict, replace

import pytest

from classifier import RMGT, Labels, Taxonomy, classify, fit, predict, predict_indexed
from classifier.rmgt import method as rmgt
from classifier.rmgt.examples import Examples
from classifier.rmgt.representation import Space
from kbindex import Document, UserError, temporary_index
from kbindex.index import batch, embedded
from kbindex.storage import load_arrays, save_arrays

pytestmark = pytest.mark.usefixtures("shared_home")

TAXONOMY = Taxonomy.of(["money", "animals"])
DOCUMENTS = [
    Document(id, text, language=language)
    for id, language, text in [
        ("a1", "en", "The horse and the dog."),
        ("m1", "en", "Money, tax and the taxpayer."),
        ("a2", "de", "Das Pferd und der Elefant."),
        ("a3", "en", "An elephant and a giraffe."),
        ("m2", "de", "Geld und Steuerzahler."),
        ("empty", "en", ""),
        ("island1", "en", "A violin."),
        ("island2", "en", "A violin."),
    ]
]
LABELS = Labels({"a1": ("animals",), "m1": ("money",)})
METHODS = [
    RMGT(),
    RMGT("words"),
    RMGT("lsi"),
    RMGT("synsets", "pagerank"),
    RMGT("synsets", "degree", "counts", priors="labels"),
]
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda each: f"{each.features}-{each.senses}")


def run(documents=DOCUMENTS, labels=LABELS, method=METHODS[0], taxonomy=TAXONOMY, **options):
    return {each.id: each for each in classify(documents, taxonomy, labels, method=method, **options)}


def classes(prediction):
    return [label.id for label in prediction.labels]


def english(**texts):
    return [Document(id, text, language="en") for id, text in texts.items()]


@pytest.mark.parametrize("features", ["translated", "synsets"])
def test_labels_cross_languages_and_chains_and_say_how(features):
    found = run(method=RMGT(features))
    assert [classes(found[id]) for id in ("a2", "a3", "m2")] == [["animals"], ["animals"], ["money"]]
    evidence = {(each.kind, each.text): each for each in found["a2"].labels[0].evidence}
    assert set(evidence) == {("word", "Pferd"), ("word", "Elefant"), ("neighbour", "a1")}
    assert evidence["word", "Pferd"].via == "horse"
    assert [each.text for each in found["a3"].labels[0].evidence] == ["elephant", "a1"]


@every_method
def test_what_no_label_reaches_gets_a_reason(method):
    found = run(method=method, top_k=2)
    assert not any(found[id].labels for id in ("empty", "island1", "island2"))
    assert "no words" in found["empty"].reason and "no chain" in found["island1"].reason
    assert all(0 < label.score <= 1 for each in found.values() for label in each.labels)


@every_method
@pytest.mark.parametrize("texts", [{"a1": "horse"}, {"a1": "", "b": ""}, {"a1": "zzqx", "b": "horse"}])
def test_corpora_without_a_graph(method, texts):
    found = run(english(**texts), Labels({"a1": ("animals",)}), method)
    assert [classes(each) for each in found.values()] == [["animals"], []][: len(texts)]


@every_method
def test_more_duplicates_than_neighbours(method):
    found = run(DOCUMENTS + english(**{f"c{n}": "The horse and the dog." for n in range(30)}), method=method)
    assert all(classes(found[f"c{n}"]) == ["animals"] for n in range(30))


def test_a_class_without_a_label_collects_nothing(caplog):
    found = run(taxonomy=Taxonomy.of(["music", "money", "animals"]), top_k=3)
    assert not any("music" in classes(each) for each in found.values())
    assert "no label for 1 class ('music')" in caplog.text


def test_needs_labels():
    with pytest.raises(UserError, match="--labelled"):
        run(labels=None)


def test_accepted_labels_spread_and_leave_room_for_more():
    documents = english(a1="horse dog", m1="money tax", both="money tax", a2="horse", m2="money")
    labels = Labels({"m1": ("money",)}, {"a1": ("animals",), "both": ("animals",)}, {"m2": ("money",)})
    found = run(documents, labels, top_k=2)
    assert classes(found["a2"]) == ["animals"]
    assert [(each.id, each.given) for each in found["both"].labels] == [("animals", True), ("money", False)]
    assert "money" not in classes(found["m2"])


def test_several_labels_among_thousands_of_classes():
    taxonomy = Taxonomy.of(map(str, range(3000)))
    documents = english(**{f"{side}{n}": f"zq{n}x" for side in "lu" for n in range(100)})
    expected = {n: (str(n), str(2999 - n)) for n in range(100)}
    found = run(documents, Labels({f"l{n}": pair for n, pair in expected.items()}), taxonomy=taxonomy)
    assert {n: tuple(classes(found[f"u{n}"])) for n in expected} == expected


def test_given_priors_tip_the_balance():
    documents = english(a1="horse", m1="money", between="horse money")
    for heavy, light in [("money", "animals"), ("animals", "money")]:
        assert classes(run(documents, method=RMGT(priors={heavy: 3, light: 2}))["between"]) == [heavy]


def test_a_class_too_weak_for_every_neighbour_still_has_evidence(monkeypatch):
    monkeypatch.setattr(rmgt, "DEPTH", 1)
    documents = english(a1="horse", left="horse dog", middle="dog cat", right="cat money", m1="money")
    documents += english(x="horse money")
    for share in (1, 1.5, 2, 4):
        found = run(documents, method=RMGT(priors={"money": share, "animals": 1}))
        for each in found.values():
            source = {"money": "m1", "animals": "a1"}[classes(each)[0]]
            assert each.given or each.labels[0].evidence[-1].text == source


@every_method
def test_batches_do_not_matter(method, monkeypatch):
    whole = run(method=method, top_k=2)
    monkeypatch.setattr(batch, "BATCH_DOCUMENTS", 1)
    monkeypatch.setattr(embedded, "SMALL_SEGMENT", 0)
    assert run(method=method, top_k=2) == whole


@every_method
def test_the_model_scores_new_text_from_its_arrays_alone(method, tmp_path):
    with temporary_index() as index:
        index.add(DOCUMENTS)
        model = fit(index, TAXONOMY, LABELS, method=method).model
    state = {}
    for name, kind in {"space": Space, "examples": Examples}.items():
        arrays = {key: value for key, value in vars(getattr(model, name)).items() if value is not None}
        save_arrays(tmp_path / name, arrays)
        state[name] = kind(**dict.fromkeys(asdict(getattr(model, name))) | load_arrays(tmp_path / name))
    new = english(x="Dogs bark.", y="violin", z="")
    found = predict(replace(model, **state), new)
    assert found == predict(model, new)
    assert [classes(each) for each in found] == [["animals"], [], []]
    assert [each.text for each in found[0].labels[0].evidence] == ["Dogs", "a1"]
    assert "tax" in model.meanings(["en"])[0].terms["en"]


def test_the_model_keeps_every_labelled_document_but_not_the_corpus(monkeypatch):
    monkeypatch.setattr(rmgt, "EXAMPLES", 3)
    with temporary_index() as index:
        index.add(DOCUMENTS)
        fitted = fit(index, TAXONOMY, LABELS, method=RMGT())
        assert sum(bool(each.labels) for each in predict_indexed(fitted)) == 5
    assert fitted.model.examples.vectors.shape[0] == 3
    assert [classes(each) for each in predict(fitted.model, english(a="dog", m="tax"))] == [
        ["animals"],
        ["money"],
    ]
