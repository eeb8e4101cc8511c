"""The contract of `Index`. Every test runs on the embedded index and on a three-shard server."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import sparse

import classifier
import kbindex
from kbindex import Cutoff, Document, UserError
from kbindex.index import batch as batching
from kbindex.index.batch import batch_of, documents_of, tables
from kbindex.index.interface import HITS, Queries
from kbindex.vocabulary import Vocabulary

TOLERANCE = 0.0025
"""A server keeps nine significant bits of each weight."""
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def location(new_location):
    return new_location()


@pytest.fixture
def index(location, lexicon):
    return kbindex.open_index(location, create=True, lexicon=lexicon)


def english(**texts):
    return [Document(id_, text, language="en") for id_, text in texts.items()]


def queries(*weights, language="en"):
    terms = Vocabulary.of(term for each in weights for term in each)
    rows = [[each.get(term, 0) for term in terms.strings] for each in weights]
    return Queries(language, terms, sparse.csr_array(np.array(rows, np.float32)))


def found(index, weights, cutoff=None):
    ids = dict(index.ids().select("place", "id").iter_rows())
    return {
        ids[place]: score for _, place, score in index.search(queries(weights), cutoff or Cutoff()).rows()
    }


def stored(index):
    return index.documents(index.ids()["place"].to_numpy())


def occurrences(batches):
    """Everything that batches say of each document, free of their own numbering."""
    said = {}
    for batch in batches:
        terms, tokens = batch.terms, batch.terms.tokens
        for row, id_ in enumerate(batch.keys["id"]):
            first, last = tokens.bounds[row : row + 2]
            own = slice(*terms.bounds[row : row + 2])
            said[id_] = (
                tokens.words.strings.gather(tokens.ids[first:last]).to_list(),
                int(tokens.title_lengths[row]),
                terms.vocabulary.strings.gather(terms.ids[own]).to_list(),
                (terms.starts[own] - first).tolist(),
                terms.lengths[own].tolist(),
            )
    return said


def all_batches(index):
    return [batch for language in index.status() for batch in index.batches(language)]


def test_an_empty_index_answers_everything(index):
    assert index.add([]) == kbindex.Added(0, 0, 0)
    assert (index.status(), index.ids().columns, len(index.ids())) == ({}, ["place", "id", "language"], 0)
    assert (stored(index), list(index.batches("en")), index.remove(["a"]), index.remove([])) == ([], [], 0, 0)
    assert index.frequencies("en", Vocabulary.of(["dog"])).tolist() == [0]
    assert index.search(queries({"dog": 1}), Cutoff()).equals(HITS.to_frame())


def test_a_missing_index_is_not_made_by_reading(location, lexicon):
    for _ in range(2):
        with pytest.raises(UserError, match="no index here"):
            kbindex.open_index(location, lexicon=lexicon)


def test_documents_come_back_as_they_went_in(index, location, lexicon):
    documents = [
        Document("a/b?c#d *", 'Sun "and"\n\tmoon \\ \x00 🌙', "A title", "en", {"a.b": [1, None], "": {}}),
        Document("ü" * 600, "Die Sonne scheint.", language="de"),
        Document("007", "", language="en", problem="unreadable"),
        Document("7", "太阳能发电", language="zh"),
        Document("blob", "data " + "x" * 40_000, language="en"),
    ]
    assert index.add(documents) == kbindex.Added(5, 0, 0)
    reopened = kbindex.open_index(location, lexicon=lexicon)
    assert stored(reopened) == documents
    assert list(reopened.status().items()) == [("de", 1), ("en", 3), ("zh", 1)]
    assert reopened.documents(np.array([3, 99, 0])) == [documents[0], documents[3]]
    assert list(found(reopened, {"x" * 40_000: 1})) == ["blob"]
    analysed = [batch_of(table, lexicon) for table in tables(documents)]
    assert occurrences(all_batches(reopened)) == occurrences(analysed)


def test_a_batch_without_any_term(index):
    index.add(english(a="", b="the 42"))
    (batch,) = index.batches("en")
    assert (len(batch), batch.terms.vectors().nnz) == (2, 0)


def test_adding_an_id_again_replaces_it_and_moves_it_to_the_end(index):
    index.add(english(a="dog", b="cat"))
    added = index.add([Document("a", "Katze", language="de"), *english(c="bird")])
    assert added == kbindex.Added(2, 1, 2)
    assert index.ids().rows() == [(1, "b", "en"), (2, "a", "de"), (3, "c", "en")]
    assert found(index, {"dog": 1}) == {}
    assert index.frequencies("en", Vocabulary.of(["cat", "dog"])).tolist() == [1, 0]


def test_the_last_of_an_id_within_one_add_wins_across_languages(index):
    documents = [*english(b="cat"), Document("a", "Hund", language="de"), *english(a="dog")]
    assert index.add(documents) == kbindex.Added(3, 1, 0)
    assert stored(index) == [documents[0], documents[2]]


def test_removing(index):
    index.add(english(a="dog", b="dog cat", c="bird"))
    assert index.remove(["c", "a", "a", "nobody"]) == 2
    assert (index.status(), list(found(index, {"dog": 1, "bird": 1}))) == ({"en": 1}, ["b"])
    assert index.add(english(c="bird")) == kbindex.Added(1, 0, 3)
    assert list(found(index, {"bird": 1})) == ["c"]


def test_two_writers_lose_nothing(index, location, lexicon):
    other = kbindex.open_index(location, lexicon=lexicon)
    index.add(english(a="dog"))
    other.add(english(b="cat"))
    assert other.ids().rows() == [(0, "a", "en"), (1, "b", "en")]
    assert list(found(other, {"dog": 1, "cat": 0.5})) == ["a", "b"]


def test_the_cache_belongs_to_one_state(index, location, lexicon, other_lexicon):
    caches = [index.cache]
    for change in (
        lambda: index.add(english(a="dog", b="cat")),
        lambda: index.remove(["b"]),
        lambda: index.add(english(b="bird")),
        lambda: index.add(english(b="fish")),
    ):
        change()
        caches.append(index.cache)
    assert kbindex.open_index(location, lexicon=lexicon).cache == caches[-1]
    assert len({*caches, kbindex.open_index(location, lexicon=other_lexicon).cache}) == 6


def test_batches_hold_the_analysis_and_the_documents(index, examples, lexicon, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 3)
    index.add(examples)
    analysed = [batch_of(table, lexicon) for table in tables(examples)]
    assert occurrences(all_batches(index)) == occurrences(analysed)

    german = index.ids().filter(language="de")["place"].to_numpy()
    (batch,) = index.batches("de", np.array([german[4], 0, german[1], german[2]]))
    assert batch.places.tolist() == german[[1, 2, 4]].tolist()
    assert documents_of(batch.documents.collect()) == index.documents(batch.places)
    last = batch.take(np.array([2]))
    assert last.documents.select("text").collect().item() == examples[german[4]].text
    assert occurrences([last]) == {examples[german[4]].id: occurrences(analysed)[examples[german[4]].id]}
    assert list(index.batches("de", np.array([], np.int64))) == []


def test_frequencies_count_documents_of_one_language(index):
    index.add([*english(a="dog dogs cat", b="dog", c="bird"), Document("d", "dog", language="de")])
    assert index.frequencies("en", Vocabulary.of(["a.b", "cat", "dog", "emu"])).tolist() == [0, 1, 2, 0]
    assert index.frequencies("en", Vocabulary.of([])).tolist() == []


def test_scores_of_a_worked_case(index):
    index.add([*english(a="dog dog cat", b="cat", c="bird"), Document("d", "dog cat", language="de")])
    dog = 1 + math.log(2)
    expected = {"a": (0.8 * dog + 0.6) / math.hypot(dog, 1), "b": 0.6}
    assert found(index, {"dog": 0.8, "cat": 0.6, "no.such": 1}) == pytest.approx(expected, rel=TOLERANCE)


@pytest.mark.parametrize(
    ("cutoff", "expected"),
    [
        (Cutoff(), "bdace"),
        (Cutoff(count=1), "b"),
        (Cutoff(count=3), "bda"),
        (Cutoff(score=0.55), "bdac"),
        (Cutoff(score=1.5), ""),
        (Cutoff(fraction=0.7), "bda"),
        (Cutoff(fraction=1), "bd"),
        (Cutoff(4, 0.1, 0.8), "bd"),
    ],
)
def test_cutoffs_and_ties(index, cutoff, expected):
    index.add(english(a="dog cat", b="dog", c="dog cat emu", d="dog", e="dog cat emu yak", f="cat"))
    assert "".join(found(index, {"dog": 1}, cutoff)) == expected


def test_many_queries_keep_their_numbers(index):
    index.add(english(a="dog", b="cat"))
    hits = index.search(queries(*[{"dog": 1}, {}, {"cat": 1}] * 50), Cutoff())
    assert hits.schema == HITS
    assert hits.select("query", "place").rows() == [(n, n % 3 // 2) for n in range(150) if n % 3 != 1]


def test_a_class_with_over_10000_matches_is_complete(index):
    texts = ["dog", "dog cat", "dog cat emu"]
    index.add(Document(str(n), texts[n % 3], language="en") for n in range(16_500))
    ranked = sorted(range(16_500), key=lambda n: n % 3)
    for cutoff, size in ((Cutoff(), 16_500), (Cutoff(count=10_001), 10_001), (Cutoff(fraction=0.7), 11_000)):
        assert index.search(queries({"dog": 1}), cutoff)["place"].to_list() == ranked[:size]
    everything = np.arange(16_500)
    assert index.ids()["place"].to_list() == everything.tolist()
    assert np.concatenate([batch.places for batch in index.batches("en", everything)]).tolist() == [
        *everything
    ]
    assert index.frequencies("en", Vocabulary.of(["cat", "dog"])).tolist() == [11_000, 16_500]


def test_a_class_with_over_1024_terms_is_complete(index):
    words = [f"zq{n:04}" for n in range(2500)]
    # "spread" leads only once the scores from the start, the middle and the end of the query are added.
    index.add(english(first=words[0], last=words[-1], spread=" ".join(words[::1200]), every=" ".join(words)))
    weights = dict.fromkeys(words, 0.02)
    expected = {"every": 1, "spread": 0.02 * math.sqrt(3), "first": 0.02, "last": 0.02}
    assert found(index, weights) == pytest.approx(expected, rel=TOLERANCE)
    assert list(found(index, weights, Cutoff(count=2))) == ["every", "spread"]
    assert list(found(index, weights, Cutoff(score=0.03))) == ["every", "spread"]


@pytest.mark.parametrize("read", ["search", "frequencies", "batches"])
def test_a_changed_knowledge_base_refreshes_the_terms(index, location, lexicon, other_lexicon, read):
    index.add([*english(a="a purple biscuit", b="a biscuit"), Document("c", "Keks", language="de")])
    before = index.ids()

    def holders(index):
        if read == "search":
            return len(found(index, {"purple biscuit": 1}))
        if read == "frequencies":
            return index.frequencies("en", Vocabulary.of(["purple biscuit"]))[0]
        return sum("purple biscuit" in said[2] for said in occurrences(index.batches("en")).values())

    for knowledge, expected in ((lexicon, 0), (other_lexicon, 1), (lexicon, 0)):
        reopened = kbindex.open_index(location, lexicon=knowledge)
        assert holders(reopened) == expected
        assert reopened.ids().equals(before)


def test_running_again_after_a_failure_gives_no_duplicates(index, location, lexicon, examples, monkeypatch):
    def failing():
        yield from examples[:30]
        raise UserError("a bad line")

    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 2)
    index.add(english(old="dog"))
    with pytest.raises(UserError, match="a bad line"):
        index.add(failing())
    kbindex.open_index(location, lexicon=lexicon).add(examples)
    texts = [document.text for document in stored(kbindex.open_index(location, lexicon=lexicon))]
    assert texts == ["dog", *(document.text for document in examples)]


def classified(index, method, **options):
    taxonomy = classifier.read_taxonomy(EXAMPLES / "classes.csv")
    return list(classifier.predict_indexed(classifier.fit(index, taxonomy, method=method, **options)))


def test_two_batches_equal_one(new_location, lexicon, examples):
    whole, parts = (kbindex.open_index(new_location(), create=True, lexicon=lexicon) for _ in range(2))
    whole.add(examples)
    parts.add(examples[:17])
    parts.add(examples[17:])
    assert parts.ids().equals(whole.ids())
    assert classified(parts, classifier.JointMC()) == classified(whole, classifier.JointMC())


METHODS = {
    "auto": classifier.Auto(),
    "jointmc": classifier.JointMC(),
    "names": classifier.JointMC(glosses=False),
    "rmgt": classifier.RMGT(),
}


@pytest.mark.parametrize("name", METHODS)
def test_methods_agree_with_a_throw_away_index(index, lexicon, examples, name):
    gold = classifier.read_labels(EXAMPLES / "gold.csv")
    labels = classifier.Labels(dict(list(gold.complete.items())[::3]))
    index.add(examples)
    with kbindex.temporary_index(lexicon) as reference:
        reference.add(examples)
        expected = classified(reference, METHODS[name], labels=labels)
    assert any(each.labels for each in expected if not each.given)

    for ours, theirs in zip(classified(index, METHODS[name], labels=labels), expected, strict=True):
        assert (replace(ours, labels=()), ours.title) == (replace(theirs, labels=()), theirs.title)
        assert {label.id: label.evidence for label in ours.labels} == {
            label.id: label.evidence for label in theirs.labels
        }
        scores = {label.id: label.score for label in theirs.labels}
        assert {label.id: label.score for label in ours.labels} == pytest.approx(scores, rel=0.01)


def test_a_topic_finds_documents_in_several_languages(index, examples):
    index.add(examples)
    hits = classifier.query(index, "music").hits
    assert len({hit.document.language for hit in hits}) > 1
    assert all(hit.evidence for hit in hits)
    assert pl.Series([hit.score for hit in hits]).is_sorted(descending=True)
