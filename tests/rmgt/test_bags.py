import pytest

from classifier import RMGT
from classifier.rmgt import sense_choice

CONTEXTUAL = ["degree", "pagerank"]


def test_languages_share_synsets_and_unknown_words_are_left_out(bag_of):
    english = bag_of(RMGT("synsets"), "The horse and zzqx.")
    assert list(english) == ["horse"]
    assert bag_of(RMGT("synsets"), "Das Pferd", "de") == {"pferd": english["horse"]}


@pytest.mark.parametrize("senses", CONTEXTUAL)
def test_each_sentence_chooses_its_own_sense(bag_of, senses, monkeypatch):
    text = "Bass, perch and trout are freshwater fish. The bass, tenor and baritone are singers."
    found = bag_of(RMGT("synsets", senses), text)
    assert len(set(found["bass"])) == 2
    assert len(set(bag_of(RMGT("synsets", "frequent"), text)["bass"])) == 1
    monkeypatch.setattr(sense_choice, "BLOCK_SENTENCES", 1)
    assert bag_of(RMGT("synsets", senses), text) == found


@pytest.mark.parametrize("senses", CONTEXTUAL)
@pytest.mark.parametrize("text", ["bank", "bank zzqx", "zzqx", ""])
def test_without_context_the_most_frequent_sense_wins(bag_of, senses, text):
    assert bag_of(RMGT("synsets", senses), text) == bag_of(RMGT("synsets", "frequent"), text)


def test_translation_keeps_the_anchor_language_and_unknown_words(bag_of):
    assert bag_of(RMGT("translated"), "Pferde und zzqx", "de") == {"pferd": ["horse"], "zzqx": ["zzqx"]}
    assert bag_of(RMGT("translated", anchor="it"), "horses") == {"horse": ["cavallo"]}
    assert bag_of(RMGT("translated"), "automobile") == {"automobile": ["automobile"]}
