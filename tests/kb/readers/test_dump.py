import pytest

from kbindex import UserError

SOURCE = {"source": "mine"}
DOG = {
    "synset": {"synset": "02084071-n@wordnet-3.0", "pos": "n", "alias": "x1"},
    "sense": {"synset": "x1", "language": ["EN", "deu"], "lemma": ["dog", "Hund"], "count": [3, None]},
}


def test_a_dump_written_by_hand(kb):
    puppy = {
        "synset": {"synset": "x2", "pos": "n"},
        "sense": {"synset": "x2", "language": "en", "lemma": "puppy"},
        "relation": {"synset": "x2", "type": "hypernym", "target": "x1"},
        "gloss": {"synset": "x2", "language": [], "text": []},
    }
    kb.add(kb.dump("mine.jsonl", SOURCE, DOG, puppy))
    assert (kb.weights("dog"), kb.weights("hund", "de")) == ({"i46360": 4}, {"i46360": 1})
    assert kb.edges() == [("x2", "hypernym", "i46360")]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ([], "expected a JSON object"),
        ({"format": "kbclassify-kb", "version": 2}, "upgrade kbclassify"),
        ({"word": {"synset": "x"}}, '"word" must be one of'),
        ({"synset": {"synset": "x", "pos": "noun"}}, 'a "pos" of'),
        ({"synset": {"synset": "x"}}, 'a "pos" of'),
        ({"sense": {"synset": "x", "language": "en"}}, 'a "lemma"'),
        ({"sense": {"synset": "x", "language": "en", "lemma": "a", "rank": 0}}, "1 or more"),
        ({"sense": {"synset": "x", "language": "en", "lemma": "a", "count": "many"}}, "a whole number"),
        ({"sense": {"synset": "x", "language": "en", "lemma": 3}}, "a string"),
        ({"sense": {"synset": "x", "language": "en", "lemmas": "a"}}, 'no "lemmas"'),
        ({"sense": {"synset": "x", "language": ["en"], "lemma": ["a", "b"]}}, "differ in length"),
        ({"gloss": {"synset": "x", "language": "Klingon!", "text": "a"}}, "not a language code"),
    ],
)
def test_faults_are_located(kb, record, message):
    with pytest.raises(UserError, match=f"line 5: .*{message}"):
        kb.add(kb.dump("mine.jsonl", SOURCE, DOG, DOG, record, DOG))


def test_rows_need_a_source(kb):
    with pytest.raises(UserError, match="line 2: rows come before any source"):
        kb.add(kb.dump("mine.jsonl", DOG))
