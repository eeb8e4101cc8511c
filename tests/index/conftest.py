from pathlib import Path

import pytest

import kbindex


@pytest.fixture(scope="session")
def lexicon(shared_home):
    return kbindex.load_lexicon(shared_home / "kb")


@pytest.fixture(scope="session")
def other_lexicon(tmp_path_factory):
    """A knowledge base that knows one multiword, which the starter lacks."""
    folder = tmp_path_factory.mktemp("other")
    words = folder / "wn-data-eng.tab"
    words.write_text("# Test\teng\t\tCC0\n02084071-n\tlemma\tpurple biscuit\n")
    kbindex.import_sources([words], starter=False, folder=folder / "kb")
    return kbindex.load_lexicon(folder / "kb")


@pytest.fixture(scope="session")
def examples():
    return list(kbindex.read_documents(Path(__file__).parents[2] / "examples" / "documents.jsonl"))


@pytest.fixture(params=["embedded", "server"])
def new_location(request, tmp_path_factory):
    """Gives a place for a new index, of each kind in turn."""
    if request.param == "embedded":
        return lambda: str(tmp_path_factory.mktemp("index") / "index")
    server = request.getfixturevalue("server")
    return lambda: server.fresh()[1]
