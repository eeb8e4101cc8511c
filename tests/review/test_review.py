import pytest

from classifier import Decision, Labels, Review, Taxonomy, fit, predict_indexed
from kbindex import Document, UserError, temporary_index

TEXTS = {
    "song": "The band played music and the singer sang a song.",
    "choir": "The choir sang sacred music at the concert.",
    "match": "Football is a sport; the team won the match.",
    "both": "Music at the stadium opened the sport season.",
    "empty": "",
}
TAXONOMY = Taxonomy.of(["music", "sport"], "en")


@pytest.fixture(scope="module")
def index(shared_home):
    with temporary_index() as index:
        index.add(Document(id, text, language="en") for id, text in TEXTS.items())
        yield index


def labels_of(review, id):
    return [label.id for label in review.outcome.assess(id).labels]


def test_it_shows_what_classify_gives(index, tmp_path):
    given = Labels({"match": ("sport",)})
    outcome = Review(index, TAXONOMY, tmp_path / "d", given).outcome
    for prediction in predict_indexed(fit(index, TAXONOMY, given)):
        found = outcome.assess(prediction.id)
        assert [(each.id, each.score, each.given) for each in found.labels] == [
            (each.id, each.score, each.given) for each in prediction.labels
        ]
        assert found.reason == prediction.reason
    hits = {hit.document.id: hit for hit in outcome.hits("music", outcome.ranking("music"))}
    assert "music" in [hits["song"].passage.text[start:end] for start, end in hits["song"].passage.marks]


def test_decisions_count_once_it_classifies_again(index, tmp_path):
    review = Review(index, TAXONOMY, tmp_path / "d")
    review.decide(Decision("song", "reject", "music"))
    review.decide(Decision("empty", "accept", "sport"), Decision("empty", "complete"))
    assert (review.pending(), labels_of(review, "song")) == (2, ["music"])
    assert sorted(review.queue()) == ["both", "choir", "match", "song"]
    assert review.classify_again() >= 2
    assert (review.pending(), labels_of(review, "empty")) == (0, ["sport"])
    assert "music" not in labels_of(review, "song")
    review.undo()
    assert review.pending() == 1 and "empty" in review.queue()


def test_a_step_with_a_mistake_stores_nothing(index, tmp_path):
    review = Review(index, TAXONOMY, tmp_path / "d")
    with pytest.raises(UserError, match="no class 'law'"):
        review.decide(Decision("song", "accept", "music"), Decision("song", "accept", "law"))
    assert review.store.decisions() == []


def test_decisions_about_other_classes_are_kept_and_not_used(index, tmp_path, caplog):
    review = Review(index, TAXONOMY, tmp_path / "d")
    review.decide(Decision("song", "accept", "music"), Decision("song", "complete"))
    assert Review(index, Taxonomy.of(["sport", "singing"]), tmp_path / "d").labels == Labels()
    assert "2 decisions are about other" in caplog.text
    assert Review(index, TAXONOMY, tmp_path / "d").labels == Labels({"song": ("music",)})


def test_an_empty_index(shared_home, tmp_path):
    with temporary_index() as index:
        assert Review(index, TAXONOMY, tmp_path / "d").queue().is_empty()
