"""Fixtures that several test folders use."""

import os
from pathlib import Path

import pytest

from tests.opensearch import MISSING, OpenSearch
from tests.proxy import Proxy


@pytest.fixture
def write(tmp_path):
    """Make a file in the test's folder from text or bytes, and give its path."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Make an Excel file with a sheet for each list of rows."""
    import openpyxl

    def workbook(name, *sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return workbook


@pytest.fixture(scope="session")
def shared_home(tmp_path_factory):
    """One home folder for all tests that only read the starter, so that it is unpacked once."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("home")
        patch.setenv("KBCLASSIFY_HOME", str(folder))
        yield folder


@pytest.fixture(scope="session")
def running_server():
    if MISSING:
        pytest.skip(MISSING)
    with OpenSearch(java_options=["-XX:TieredStopAtLevel=1"]) as server:  # quicker over a short life
        yield server


@pytest.fixture
def server(running_server, shared_home, monkeypatch):
    """A real OpenSearch. Clients have no credentials, and hardly wait between attempts."""
    from kbindex.index.elastic import client

    monkeypatch.setattr(client, "DELAYS", (0.02,) * len(client.DELAYS))
    for name in (client.API_KEY, client.USER, client.PASSWORD, client.CA_FILE):
        monkeypatch.delenv(name, raising=False)
    return running_server


@pytest.fixture
def proxy(server):
    with Proxy(server.port) as proxy:
        yield proxy


@pytest.fixture(scope="session")
def lexicon(shared_home):
    """The starter knowledge base."""
    import kbindex

    return kbindex.load_lexicon()


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@pytest.fixture
def indexed(lexicon, tmp_path):
    """Make an embedded index of documents, or of English texts whose ids are their positions."""
    import kbindex

    def indexed(documents, name="index"):
        index = kbindex.open_index(tmp_path / name, create=True, lexicon=lexicon)
        index.add(
            kbindex.Document(str(number), each, language="en") if isinstance(each, str) else each
            for number, each in enumerate(documents)
        )
        return index

    return indexed


def pytest_sessionfinish(session):
    """CI installs everything, so there a skip means that something went untested."""
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("KBCLASSIFY_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
