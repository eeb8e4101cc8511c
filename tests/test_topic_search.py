import pytest

from classifier import query
from kbindex import Cutoff, Document, UserError, temporary_index

DOCUMENTS = [
    Document("en", "The orchestra played music by Bach.", language="en"),
    Document("de", "Am Abend gab es Musik.", "Musik im Park", "de"),
    Document("related", "The postman whistled a melody.", language="en"),
    Document("money", "The depositor took a loan and a mortgage.", language="en"),
    Document("river", "We fished from the riverbank.", language="en"),
    Document("name", "Wir nutzen Kubernetes.", language="de"),
]


@pytest.fixture(scope="module")
def index(shared_home):
    with temporary_index() as index:
        index.add(DOCUMENTS)
        yield index


def ids(answer):
    return [hit.document.id for hit in answer.hits]


@pytest.mark.parametrize("topic", ["music", "Musik", "musique", "MÚSICA"])
def test_any_language_finds_every_language(index, topic):
    assert set(ids(query(index, topic))[:2]) == {"en", "de"}


def test_related_words_count_less_and_the_cutoff_drops_them(index):
    assert ids(query(index, "music", cutoff=Cutoff(3)))[2] == "related"
    assert "related" not in ids(query(index, "music", cutoff=Cutoff(fraction=0.5)))
    assert len(query(index, "music", cutoff=Cutoff(1)).hits) == 1


def test_a_hit_shows_why(index):
    (hit,) = (hit for hit in query(index, "music").hits if hit.document.id == "de")
    assert (hit.evidence[0].text, hit.evidence[0].via) == ("Musik", "music")
    assert sum(each.weight for each in hit.evidence) == pytest.approx(hit.score, abs=1e-3)
    assert (hit.title.marks, hit.passage.marks) == (((0, 5),), ((16, 21),))


def test_choosing_a_sense_changes_the_results(index):
    senses = query(index, "bank").meaning.senses
    for word, expected in ("deposits", "money"), ("slope", "river"):
        sense = next(each for each in senses if word in each.gloss)
        answer = query(index, "bank", senses=[sense.id])
        assert [each.id for each in answer.meaning.senses if each.weight] == [sense.id]
        assert ids(answer)[0] == expected


def test_an_unknown_word_matches_as_spelt(index):
    answer = query(index, "kubernetes")
    assert (ids(answer), answer.meaning.unknown) == (["name"], ("kubernetes",))
    assert ids(query(index, "qqqq")) == ids(query(index, "the", language="en")) == []


@pytest.mark.parametrize(
    ("topic", "senses", "problem"),
    [("?!", [], "no words"), ("a " * 300, [], "over 500"), ("x", ["i0"], "no synset")],
)
def test_mistakes(index, topic, senses, problem):
    with pytest.raises(UserError, match=problem):
        query(index, topic, senses=senses)


def test_it_follows_the_index(shared_home):
    with temporary_index() as index:
        assert ids(query(index, "music")) == []
        index.add(DOCUMENTS)
        assert "de" in ids(query(index, "music"))
        index.remove(["de"])
        assert "de" not in ids(query(index, "music"))
