import pytest

from classifier import Class, Label, Prediction, Taxonomy, in_language, roll_up
from kbindex import UserError

TAXONOMY = Taxonomy(
    (
        Class("wind", {"en": "Wind"}, parents=("energy",)),
        Class("dams", {"en": "Dams", "de": "Dämme"}, parents=("energy", "water")),
        Class("water", {"en": "Water"}),
    ),
    (Class("energy", {"en": "Energy", "de": "Energie"}),),
)
FOUND = [Prediction("d", "en", (Label("wind", "Wind", 0.9), Label("dams", "Dams", 0.5)))]


def test_an_ancestor_takes_its_best_score():
    (rolled,) = roll_up(FOUND, TAXONOMY, 1)
    assert rolled.labels == (Label("energy", "Energy", 0.9), Label("water", "Water", 0.5))
    assert list(roll_up(FOUND, TAXONOMY, 2)) == FOUND


def test_names_in_another_language():
    (renamed,) = in_language(roll_up(FOUND, TAXONOMY, 1), TAXONOMY, "deu")
    assert [label.name for label in renamed.labels] == ["Energie", "Water"]


def test_impossible_views_fail_at_once():
    with pytest.raises(UserError, match="choose from de, en"):
        in_language(FOUND, TAXONOMY, "fr")
    with pytest.raises(UserError, match="no parents"):
        roll_up(FOUND, Taxonomy.of(["a"]), 1)
