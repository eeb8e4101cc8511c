import random

import pytest

import classifier
import kbindex

TOPICS = {
    "football": "goalkeeper penalty striker referee league match team coach stadium zorblat",
    "music": "violin orchestra melody singer concert piano choir guitar symphony quenth",
    "medicine": "doctor patient surgery vaccine hospital disease nurse therapy drug vrimmel",
    "astronomy": "planet telescope galaxy comet orbit star nebula moon asteroid plaxor",
}
FILLER = "year people place report number week group way time part town morning"


@pytest.fixture(scope="session")
def topical():
    """Generated documents on four topics, with their topic in the id. Each topic has one word of jargon."""
    draw = random.Random(0)

    def document(topic, number):
        words = draw.sample(TOPICS[topic].split(), 4) + draw.sample(FILLER.split(), 5)
        return kbindex.Document(f"{topic}-{number}", ", ".join(draw.sample(words, 9)), language="en")

    return [document(topic, number) for number in range(60) for topic in TOPICS]


@pytest.fixture(scope="session")
def news(examples):
    """The example documents, their classes, and their labels."""
    return (
        list(kbindex.read_documents(examples / "documents.jsonl")),
        classifier.read_taxonomy(examples / "classes.csv"),
        classifier.read_labels(examples / "gold.csv").complete,
    )
