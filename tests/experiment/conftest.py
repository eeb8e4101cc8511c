import pytest

from classifier import Labels
from kbindex import Document, temporary_index

WORDS = {"=animals": {"en": "horse", "de": "Pferd"}, r"$\money$": {"en": "taxpayer", "de": "Steuerzahler"}}


@pytest.fixture(scope="package")
def corpus(shared_home):
    """An index and its gold labels: ten documents of one word for each class and language."""
    rows = [(name, code, word) for name, words in WORDS.items() for code, word in words.items()] * 10
    with temporary_index() as index:
        index.add(Document(str(id), word, language=code) for id, (_, code, word) in enumerate(rows))
        yield index, Labels({str(id): (name,) for id, (name, _, _) in enumerate(rows)})
