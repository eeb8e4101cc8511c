import pytest

import kbindex


@pytest.fixture
def index(server, proxy, lexicon):
    """A new index, reached through the proxy."""
    return kbindex.open_index(f"{proxy.url}/{server.fresh()[0]}", create=True, lexicon=lexicon)


@pytest.fixture
def dogs():
    return [kbindex.Document(f"d{number}", f"dog number{number}", language="en") for number in range(20)]
