from pathlib import Path

import pytest

from tests.serving import serving

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def example():
    """The arguments that serve the example."""
    return EXAMPLES / "documents.jsonl", "--classes", EXAMPLES / "classes.csv"


@pytest.fixture(scope="session")
def site(shared_home, tmp_path_factory):
    """A server over the example's documents, for tests that decide nothing."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "classes.csv").write_text(
        "id,label_en,label_de,notation,parent\n"
        "http://example.org/energy,Energy,Energie,620,\n"
        "finance,Finance,Finanzen,,\n"
        "health,Health,Gesundheit,,\n"
        "music,Music,Musik,,\n"
        "sport,Sport,Sport,,\n"
        "cafes,Cafés,Kaffeehäuser,,finance\n",
        "utf-8",
    )
    options = "--classes", folder / "classes.csv", "--decisions", folder / "decisions", "--project", "news"
    with serving(EXAMPLES / "documents.jsonl", *options) as client:
        yield client
