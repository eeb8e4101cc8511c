import numpy as np
import polars as pl


def test_overlapping_sources_count_once(kb):
    english = kb.tab("en.tab", "02084071-n\tlemma\tDog", "02121620-n\tlemma\tdog", header="# More\teng")
    kb.add(kb.wordnet(), kb.pets(), english)
    # The larger count stays, and the sense that no source ranks comes last.
    assert kb.weights("dog") == {
        "i46360": 43,
        "i90107": 0.5,
        "pets-3@pets-1": 0.5,
        "i46593": np.float32(1 / 3),
    }
    assert kb.edges().count(("i46360", "hypernym", "i35563")) == 1


def test_types_and_order(kb):
    kb.add(kb.wordnet(), kb.tab())
    lexicon = kb.lexicon
    assert lexicon.languages == ("de", "en")
    assert lexicon.relations.schema == {"source": pl.Int32, "target": pl.Int32, "type": pl.String}
    assert lexicon.pos.dtype == np.uint8
    for language in ("en", "de", "sw"):
        senses = lexicon.senses(language)
        assert (senses.shape, senses.dtype) == ((len(lexicon.lemmas(language)), 7), np.float32)
        for frame in (lexicon.names(language), lexicon.glosses(language)):
            assert frame["synset"].dtype == pl.Int32
            assert frame["synset"].to_list() == sorted(set(frame["synset"]))
    assert lexicon.lemmas("de").strings.to_list() == ["hund", "katze"]
    assert lexicon.names("de")["name"].to_list() == ["Hund", "Katze"]
