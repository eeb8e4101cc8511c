import pytest

import classifier
from classifier import Evidence, best_passage


def highlight(text, language, evidence):
    return classifier.highlight([text], language, [evidence])[0]


def words(*texts):
    return [Evidence("word", text, 1.0) for text in texts]


def marked(passage):
    return [passage.text[start:end] for start, end in passage.marks]


@pytest.mark.parametrize(
    ("text", "language", "evidence", "expected"),
    [
        ("Art, ARTS and a party.", "en", ["Art"], ["Art", "ARTS"]),
        (
            "Solar\n energy, solar-energy; energy",
            "en",
            ["energy", "Solar energy"],
            ["Solar\n energy", "solar-energy", "energy"],
        ),
        ("L'énergie des énergies", "fr", ["énergie"], ["énergie", "énergies"]),
        ("🎻 C++ and c++x", "en", ["C++"], ["C++"]),
        ("我喜欢音乐和电影", "zh", ["音乐"], ["音乐"]),
        ("... !", "en", ["music"], []),
    ],
)
def test_marks(text, language, evidence, expected):
    assert marked(highlight(text, language, words(*evidence))) == expected


def test_only_words_are_marked():
    assert highlight("d1 is here", "en", [Evidence("neighbour", "d1", 1.0)]).marks == ()


def test_the_passage_is_where_most_different_words_are():
    text = "wind " * 5 + "filler " * 100 + "the wind drives\nturbines " + "filler " * 100
    passage = best_passage(highlight(text, "en", words("wind", "turbines")))
    assert marked(passage) == ["wind", "turbines"]
    assert passage.text.startswith("… filler ") and passage.text.endswith(" filler …")
    assert len(passage.text) < 250


def test_without_marks_it_is_the_opening():
    assert best_passage(highlight("one two three four five", "en", []), 15).text == "one two three …"
    assert best_passage(highlight("", "en", words("x"))).text == ""


def test_each_text_has_its_own_evidence():
    found = classifier.highlight(["sun and wind"] * 3, "en", [words("sun"), [], words("wind")])
    assert list(map(marked, found)) == [["sun"], [], ["wind"]]
