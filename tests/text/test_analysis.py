import numpy as np
import pytest

from kbindex.text.analysis import FEW_CALLS, Analyser, analyser


@pytest.fixture
def terms(lexicon):
    def terms(text, language="en"):
        found = analyser(lexicon, language).analyse_texts([text])
        return found.vocabulary.strings.gather(found.ids).to_list()

    return terms


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "The mice were running in 2020", ["mouse", "run"]),
        ("en", "graphics for games", ["graphics", "game"]),
        ("en", "computer research by the state", ["computer", "research", "state"]),
        ("en", "Kubernetes and 5G", ["kubernetes", "5g"]),
        ("de", "die Häuser und HÄUSER", ["haus", "haus"]),
        ("fr", "les chevaux de l'école", ["cheval", "école"]),
        ("it", "i giochi", ["gioco"]),
        ("es", "las redes", ["red"]),
        ("xh", "izinja ziyabaleka", ["izinja", "ziyabaleka"]),
    ],
)
def test_lemmas(terms, language, text, expected):
    assert terms(text, language) == expected


def test_acronyms_count_but_capital_headings_do_not(terms):
    assert terms("the WHO and the US told us") == ["who", "us", "tell"]
    assert terms("REPORT OF THE COUNCIL") == ["report", "council"]


def test_multiwords_are_found_inflected_but_not_across_punctuation(terms):
    assert "operating system" in terms("two operating systems")
    assert "pomme de terre" in terms("des pommes de terre", "fr")
    assert "operating system" not in terms("it is operating. Systems fail, operating, systems")


def test_german_compounds_keep_the_whole_and_gain_their_parts(terms):
    assert terms("Wasserkraftgesetze", "de")[-1] == "gesetz"
    assert terms("Bildungspolitik", "de") == ["bildungspolitik", "bildung", "politik"]


def test_a_term_is_spelt_as_each_document_first_has_it(lexicon):
    found = analyser(lexicon, "en").analyse_texts(["Mice chase a mouse", "one MOUSE, two Operating Systems"])
    wanted = found.vocabulary.find(["mouse", "operating system", "mouse"])
    assert found.spell(np.array([1, 1, 0]), wanted).to_list() == ["MOUSE", "Operating Systems", "Mice"]


def test_words_inside_a_multiword_are_not_outermost(lexicon):
    found = analyser(lexicon, "en").analyse_texts(["cheap solar energy"])
    assert found.vocabulary.strings.gather(found.ids[found.is_outermost()]).to_list() == [
        "cheap",
        "solar energy",
    ]


def test_compounds_split_alike_before_and_after_their_parts_are_hashed(lexicon):
    fresh = Analyser(lexicon, "de")
    for _ in range(FEW_CALLS + 2):
        found = fresh.analyse_texts(["Schulbuchverlag"])
        terms = found.vocabulary.strings.gather(found.ids).to_list()
        assert terms == ["schulbuchverlag", "schule", "buch", "verlag"]


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_texts_have_no_terms(lexicon, language):
    assert analyser(lexicon, language).analyse_texts([]).counts().shape == (0, 0)
