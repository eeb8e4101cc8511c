import polars as pl
import pytest

from kbindex import UserError
from kbindex.kb.readers.wndb import EXAMPLES


def test_reads_senses_glosses_and_pointers(kb):
    counts = kb.add(kb.wordnet()).sources[0].counts
    assert (counts.synsets, counts.senses, counts.relations) == (6, 17, 4)  # 0b is eleven words
    assert kb.weights("dog") == {"i46360": 43, "i90107": 0.5}
    assert kb.senses("animal")[0].glosses == {"en": "a living thing that moves"}
    assert kb.senses("house dog")[0].lemmas == {"en": ("dog", "house dog")}
    assert kb.senses("word10")[0].pos == "a"
    assert ("i46360", "hypernym", "i35563") in kb.edges()


def test_an_offset_belongs_to_one_part_of_speech(kb):
    kb.add(kb.wordnet())
    assert [kb.senses(word)[0].synset for word in ("able", "pant")] == ["i1", "i21778"]


def test_sense_order_comes_from_the_other_indexes_without_index_sense(kb):
    (kb.wordnet() / "index.sense").unlink()
    kb.add(kb.root / "files")
    assert kb.weights("dog") == {"i46360": 1, "i90107": 0.5}


def test_another_version_is_not_joined_by_number(kb):
    kb.add(kb.wordnet(version="3.1"), kb.tab())
    assert kb.senses("dog")[0].synset == "02084071-n@wordnet-3.1"
    assert kb.senses("Hund", "de")[0].lemmas == {"de": ("Hund",)}


def test_files_may_be_named_one_by_one(kb):
    assert kb.add(*kb.wordnet().iterdir()).sources[0].counts.synsets == 6


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("data.noun", lambda text: text[:-25], "data.noun, line 4"),
        ("data.noun", lambda text: text.replace("WordNet", "Net"), "states the version"),
        ("data.verb", lambda text: "", "points to 00001740-v"),
        ("index.sense", lambda text: text + "dog\n", "index.sense, line 3"),
    ],
)
def test_damage_is_located(kb, name, change, message):
    path = kb.wordnet() / name
    path.write_text(change(path.read_text()))
    with pytest.raises(UserError, match=message):
        kb.add(path.parent)


def test_a_missing_file_is_named(kb):
    with pytest.raises(UserError, match=r"data\.adj is missing"):
        kb.add(kb.wordnet() / "data.noun")


@pytest.mark.parametrize(
    ("gloss", "definition"),
    [
        ('soft; mild; "a soft wind"; "soft rain"- Anon', "soft; mild"),
        ('to go up: "prices rose"', "to go up"),
        ('very glad "she was glad to see us"', "very glad"),
        ('luck (as in "by chance"); "pure chance"', 'luck (as in "by chance")'),
    ],
)
def test_examples_are_cut_from_glosses(gloss, definition):
    assert pl.Series([gloss]).str.replace(EXAMPLES, "")[0] == definition
