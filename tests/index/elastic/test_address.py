from pathlib import Path

import pytest

from kbindex import UserError
from kbindex.index.elastic.address import Address, check_name, is_address


@pytest.mark.parametrize(
    ("url", "server", "name", "login"),
    [
        ("http://localhost:9200/news", "http://localhost:9200", "news", None),
        (" HTTP://localhost:9200/news/\n", "http://localhost:9200", "news", None),
        (Path("https://a.example/es/news"), "https://a.example:443/es", "news", None),
        ("http://[::1]:9200/news-*", "http://[::1]:9200", "news-*", None),
        ("http://me:p%40ss@h:1/b%C3%BCcher", "http://h:1", "bücher", "me:p@ss"),
        ("http://me:p@s/s#w?rd@h:1/news", "http://h:1", "news", "me:p@s/s#w?rd"),
    ],
)
def test_parts(url, server, name, login):
    address = Address.of_index(url)
    assert is_address(url)
    assert (address.server, address.name, address.login) == (server, name, login)
    assert "me:" not in f"{address} {address!r}"


@pytest.mark.parametrize(
    "url",
    ["http://me:hunter2@h:1", "http://me:hunter2@h:99999/a", "http://me:hunter2/a", "http://h/a?key=hunter2"],
)
def test_a_faulty_address_is_refused_without_its_secret(url):
    with pytest.raises(UserError, match="http://localhost:9200/documents") as error:
        Address.of_index(url)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize("path", ["index", "C:\\index", "C:/a@b", "./http", "/a/b:1/c", "me@host.eml", "-"])
def test_paths_are_not_addresses(path):
    assert not is_address(path)


def test_what_exists_locally_is_not_an_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "Re: me@work.txt").touch()
    assert not is_address("Re: me@work.txt")


@pytest.mark.parametrize("name", ["*", "a*", "a,b", "_all", "-a", "..", "News", "a/b", "a b", ""])
def test_names_that_could_reach_other_indexes_are_refused(name):
    with pytest.raises(UserError, match="cannot name an index"):
        check_name(name)
