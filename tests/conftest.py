"""Fixtures that several test folders use."""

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
