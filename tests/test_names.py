import pytest

from classifier import Taxonomy
from classifier.names import class_texts


@pytest.mark.parametrize(
    ("names", "languages"),
    [
        (["sport", "music", "health"], ["en"] * 3),
        (["Sport", "Wirtschaft", "Gesundheit", "Umweltpolitik"], ["de"] * 4),
        (["sport", "économie", "santé"], ["fr"] * 3),
        (["salud", "deportes", "Kubernetes"], ["es"] * 3),
        (["weather", "health", "money", "Landwirtschaft"], ["en", "en", "en", "de"]),
    ],
)
def test_names_of_unstated_language(lexicon, names, languages):
    assert class_texts(Taxonomy.of(names).classes, lexicon)["language"].to_list() == languages
