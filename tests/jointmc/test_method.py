from math import log, sqrt

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import classifier
import kbindex
from classifier import Class, JointMC, Taxonomy
from kbindex import Cutoff, Document, UserError

NAMES = JointMC(glosses=False)
MONEY = ["The institution accepts deposits and channels money into lending."] * 12
RIVER = ["The water runs beside sloping land, down the slope."] * 12


def scores(index, taxonomy, method=NAMES, top_k=9):
    fitted = classifier.fit(index, taxonomy, method=method, top_k=top_k)
    found = classifier.predict_indexed(fitted, top_k=top_k)
    return {(each.id, label.id): label.score for each in found for label in each.labels}


def chosen_gloss(index, class_):
    (meaning,) = classifier.fit(index, Taxonomy((class_,)), method=JointMC()).model.meanings(["en"])
    return next(sense.gloss for sense in meaning.senses if sense.weight == 1)


def test_a_worked_case(indexed):
    index = indexed(["cat cat dog", "dog", "fish"])
    cat, dog, twice = 1 + log(4 / 2), 1 + log(4 / 3), 1 + log(2)
    assert scores(index, Taxonomy.of(["cats and dogs"], "en")) == {
        ("0", "cats and dogs"): pytest.approx(
            (twice * cat + dog) / sqrt(twice**2 + 1) / sqrt(cat**2 + dog**2), abs=1e-4
        ),
        ("1", "cats and dogs"): pytest.approx(dog / sqrt(cat**2 + dog**2), abs=1e-4),
    }


def test_the_weighting_is_that_of_scikit_learn(indexed):
    words, draw = ["zebra", "violin", "copper", "wheat", "planet", "tunnel"], np.random.default_rng(0)
    texts = [", ".join(draw.choice(words, draw.integers(1, 12))) for _ in range(30)]
    names = ["zebra", "violin, copper", "wheat, wheat, tunnel"]
    documents = TfidfVectorizer(sublinear_tf=True, use_idf=False).fit_transform(texts)
    expected = (documents @ TfidfVectorizer(sublinear_tf=True).fit(texts).transform(names).T).todok()
    assert scores(indexed(texts), Taxonomy.of(names, "en")) == pytest.approx(
        {(str(row), names[column]): score for (row, column), score in expected.items()}, abs=1e-4
    )


def test_latent_topics_choose_the_sense(indexed):
    bank = Class("bank", {"en": "bank"})
    assert "deposits" in chosen_gloss(indexed(MONEY, "money"), bank)
    assert "slope" in chosen_gloss(indexed(RIVER, "river"), bank)


def test_a_pinned_sense_overrules_the_topics(indexed, lexicon):
    index = indexed(MONEY)
    (meaning,) = classifier.fit(index, Taxonomy.of(["bank"], "en"), method=JointMC()).model.meanings(["en"])
    river = next(sense for sense in meaning.senses if "sloping" in sense.gloss)
    assert chosen_gloss(index, Class("bank", {"en": "bank"}, senses=(river.id,))) == river.gloss
    with pytest.raises(UserError, match="no synset 'i0'"):
        chosen_gloss(index, Class("bank", {"en": "bank"}, senses=("i0",)))


def test_the_nouns_of_the_gloss_find_documents_without_the_name(indexed):
    index, taxonomy = indexed([*MONEY, "It accepts nothing."]), Taxonomy.of(["bank"], "en")
    assert not scores(index, taxonomy)
    found = list(classifier.predict_indexed(classifier.fit(index, taxonomy, method=JointMC())))
    evidence = found[0].labels[0].evidence
    assert {"money", "institution"} <= {each.text for each in evidence}
    assert {each.via for each in evidence} == {"depository financial institution"}
    assert not found[-1].labels, "a verb of the gloss is no part of the expansion"


def test_names_are_taken_in_the_language_of_the_document_or_else_translated(indexed):
    index = indexed(
        [Document("de", "Der Hund bellt.", language="de"), Document("fr", "Le chien dort.", language="fr")]
    )
    taxonomy = Taxonomy((Class("a", {"en": "dog", "de": "Katze"}), Class("b", {"en": "cat", "de": "Hund"})))
    assert set(scores(index, taxonomy)) == {("de", "b"), ("fr", "a")}
    assert set(scores(index, taxonomy, JointMC(False, source_language="en"))) == {("de", "a"), ("fr", "a")}
    assert set(scores(index, taxonomy, JointMC(False, source_language="de"))) == {("de", "b"), ("fr", "b")}
    assert set(scores(index, taxonomy, JointMC(False, target_language="fr"))) == {("fr", "a")}
    with pytest.raises(UserError, match="no name in 'it'"):
        scores(index, taxonomy, JointMC(False, source_language="it"))


def test_the_class_cutoff_comes_before_the_document_cutoff(indexed):
    index, taxonomy = indexed(["cat", "cat, cat, dog"]), Taxonomy.of(["cat", "dog"], "en")
    assert set(scores(index, taxonomy, top_k=1)) == {("0", "cat"), ("1", "cat")}
    cut = JointMC(False, class_cutoff=Cutoff(count=1))
    assert set(scores(index, taxonomy, cut, top_k=1)) == {("0", "cat"), ("1", "dog")}
    model = classifier.fit(index, taxonomy, method=cut).model
    (new,) = classifier.predict(model, [Document("new", "cat, cat, dog", language="en")], top_k=1)
    assert new.labels[0].id == "dog"


def test_runs_are_repeatable_however_the_documents_arrived(indexed, examples):
    documents = list(kbindex.read_documents(examples / "documents.jsonl"))
    taxonomy = classifier.read_taxonomy(examples / "classes.csv")
    in_two = indexed(documents[25:], "two")
    in_two.add(documents[:25])
    expected = scores(indexed(documents), taxonomy, JointMC())
    assert len(expected) > 10
    assert scores(in_two, taxonomy, JointMC()) == expected
