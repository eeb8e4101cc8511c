import pytest

from kbindex import Document, load_lexicon
from kbindex.index.batch import batch_of, tables


@pytest.fixture(scope="session")
def bag_of(shared_home):
    """What a representation makes of a text: for each term, the features that it stands for."""
    lexicon = load_lexicon()

    def bag_of(representation, text, language="en"):
        batch = batch_of(next(tables([Document("d", text, language=language)])), lexicon)
        bag = representation.bag(batch, lexicon)
        found = {}
        for term, column in zip(bag.terms.tolist(), bag.columns.tolist(), strict=True):
            found.setdefault(batch.terms.vocabulary.strings[term], []).append(bag.features.strings[column])
        return found

    return bag_of
