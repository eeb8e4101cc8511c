import pytest

from classifier import Evidence, Label, Labels, Prediction


def words(*texts):
    return tuple(Evidence("word", text, 0.1, "i1", "concept") for text in texts)


@pytest.fixture
def predictions():
    sport, music = ("s", "Sport"), ("m", "Music")
    return [
        Prediction(
            "a",
            "en",
            (Label(*sport, 0.82, words("goal", "match")), Label(*music, 0.31, words("match"))),
            title="Cup final tonight",
        ),
        Prediction("b", "de", (Label(*sport, 0.84, (*words("Tor"), Evidence("neighbour", "a", 0.1))),)),
        Prediction("c", "de", (Label(*sport, 1.0, given=True),), given=True),
        Prediction("d", "fr", (), "no words"),
        Prediction("e", "fr", (), "no words"),
    ]


@pytest.fixture
def gold():
    return Labels({"a": ("s",), "c": ("s",), "d": ("m",)}, rejected={"b": ("s",)})
