import pytest

import kbindex
from kbindex.text.language import detect_language, language_code


def test_the_examples_are_detected(examples):
    documents = kbindex.read_documents(examples / "documents.jsonl")
    detected = [detect_language(document.text) for document in documents]
    assert detected[:35] == ["en", "de", "fr", "it", "es"] * 7


@pytest.mark.parametrize(
    "text",
    [
        "Ministry of Transport, Freedom of Information Office. " * 3
        + "Die Brücke wird im Mai saniert. " * 40,
        "Die Einnahmen der Gemeinden nach Jahren und Ländern\n" + "2019  1.204,5  88,1\n" * 500,
    ],
    ids=["letterhead", "figures"],
)
def test_the_bulk_of_the_words_decides(text):
    assert detect_language(text) == "de"


def test_a_long_list_gets_no_rare_language():
    assert detect_language("Enthält: " + " ; ".join(f"DIN {n}" for n in range(204, 340, 3))) == "de"


def test_a_text_without_letters_has_no_language():
    assert detect_language(" 12 - 13 ") == detect_language("") == "und"


@pytest.mark.parametrize("tag", ["de", "DE", "deu", "ger", "de-AT", " de_CH "])
def test_spellings_of_a_code(tag):
    assert language_code(tag) == "de"


@pytest.mark.parametrize("tag", ["zz", "../x", "12"])
def test_what_is_no_code_is_refused(tag):
    with pytest.raises(kbindex.UserError, match="not a language code"):
        language_code(tag)


@pytest.mark.parametrize("text", ["bank loan", "solar panels", "murder trial", "ok"])
def test_a_few_words_get_no_rare_language(text):
    assert detect_language(text) == "en"


def test_a_word_of_several_languages_gets_a_usual_one():
    assert detect_language("Diabetes") in ("en", "de", "es")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Het weer is mooi", "nl"),
        ("O governo caiu ontem", "pt"),
        ("спорт", "ru"),
        ("音楽", "ja"),
        ("税", "zh"),
    ],
)
def test_other_languages_win_on_clear_evidence(text, language):
    assert detect_language(text) == language


def test_noise_is_never_zxx():
    assert detect_language("xqzt") != "zxx"
    assert detect_language("xqzt kjhg 0xDEADBEEF qwrtzp a8f5f167f44f4964e6c998dee827110c " * 9) != "zxx"
