import pytest

from classifier import Class, Labels, Taxonomy, classify
from classifier.auto.method import BROAD_CLASSES
from kbindex import Document

pytestmark = pytest.mark.usefixtures("shared_home")

THESAURUS = Taxonomy(
    (
        Class("exchange", {"en": "exchange of information", "fr": "échange d'information"}),
        Class("market", {"en": "market"}),
        Class("abuse", {"en": "market abuse"}, {"en": ("insider dealing",)}),
        Class("aids", {"en": "AIDS"}),
        Class("mercury", {"en": "mercury (metal)"}),
        Class("value", {"en": "added value"}, {"en": ("value added",)}, excluded_terms=("value added tax",)),
        Class("river", {"en": "river fish"}),
        *(Class(f"x{number}", {"en": f"x{number}"}) for number in range(BROAD_CLASSES)),
    )
)


def labels(text, language="en", title="", top_k=5):
    return classify([Document("1", text, title, language)], THESAURUS, top_k=top_k)[0].labels


@pytest.mark.parametrize(
    ("language", "text", "class_", "words"),
    [
        ("en", "They exchanged information on it.", "exchange", {"exchanged", "information"}),
        ("fr", "Les échanges d'informations.", "exchange", {"échanges", "informations"}),
        ("en", "Rules on market abuses.", "abuse", {"market", "abuses"}),
        ("en", "Insider dealing is banned.", "abuse", {"Insider", "dealing"}),
        ("en", "Mercury in lamps.", "mercury", {"Mercury"}),
        ("de", "Fische im Fluss", "river", {"Fische", "Fluss"}),
    ],
)
def test_a_class_is_found_by_its_labels(language, text, class_, words):
    label = labels(text, language)[0]
    assert (label.id, {each.text for each in label.evidence}) == (class_, words)


def test_the_title_counts_most():
    assert labels("About mercury.", title="The market")[0].id == "market"
    assert labels("About the market.", title="Mercury")[0].id == "mercury"


def test_an_acronym_is_not_an_ordinary_word():
    assert labels("Aid for the market. More aid.")[0].id == "market"
    assert labels("AIDS and the market. More on AIDS.")[0].id == "aids"


def test_an_excluded_phrase_counts_against_its_class():
    assert labels("The value added by the market.")[0].id == "value"
    assert labels("The value added tax of the market.")[0].id == "market"


def test_nothing_is_given_without_support():
    assert not labels("Clouds drift slowly.")


def test_labels_teach_classes_that_are_never_named(topical):
    classes = {"football": ("x1", "x2"), "music": ("x3",), "medicine": ("x4", "x5", "x6"), "astronomy": ()}
    right = {each.id: classes[each.id.split("-")[0]] for each in topical}
    found = classify(topical, THESAURUS, Labels(dict(list(right.items())[:60])))[60:]
    assert sum({label.id for label in each.labels} == set(right[each.id]) for each in found) > 0.9 * len(
        found
    )
    assert {evidence.kind for evidence in found[0].labels[0].evidence} == {"word", "neighbour"}
