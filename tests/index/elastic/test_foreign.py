import json
import subprocess
import sys
from pathlib import Path

import pytest

import kbindex
from kbindex import Columns, Document, UserError
from kbindex.index.elastic import foreign

SOURCES = [
    {
        "head": "Final",
        "story": {"body": "A football match."},
        "notes": ["one", "two"],
        "lang": "EN-gb",
        "no": 7,
    },
    {"story.body": "Die Musik spielt im Konzert.", "lang": "deu", "no": 8},
    {"story": [{"body": "Music"}, {"body": None}, {"body": "and songs"}], "lang": "en", "no": 9},
    {"head": "", "no": 10},
]


@pytest.fixture
def own(server):
    name, _ = server.fresh()
    server.call("PUT", f"/{name}", {"settings": {"number_of_shards": 3}})
    for number, source in enumerate(SOURCES):
        server.call("PUT", f"/{name}/_doc/n{number}?refresh=true", source)
    return name


def read(url, **columns):
    return sorted(kbindex.read_server_documents(url, Columns(**columns)), key=lambda document: document.id)


def test_fields_become_documents(server, own):
    documents = read(f"{server.url}/{own}", text=("story.body", "notes"), title="head", language="lang")
    assert documents == [
        Document("n0", "A football match.\n\none\n\ntwo", "Final", "en"),
        Document("n1", "Die Musik spielt im Konzert.", "", "de"),
        Document("n2", "Music\n\nand songs", "", "en"),
        Document("n3", "", problem="it has no text in story.body, notes"),
    ]
    by_pattern = read(f"{server.url}/{own[:-1]}*", text=("story",), id="no")
    assert [(each.id, each.text[:5]) for each in by_pattern] == [
        ("10", ""),
        ("7", "A foo"),
        ("8", "Die M"),
        ("9", "Music"),
    ]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "--text-column; it has head, lang, notes, story.body"),
        ({"text": ("body",)}, "no field 'body'"),
        ({"text": ("head.keyword",)}, "no field 'head.keyword'"),
        ({"text": ("head",), "language": "head"}, "document 'n0': 'Final' is not a language code"),
    ],
)
def test_wrong_fields_are_named(server, own, columns, message):
    with pytest.raises(UserError, match=message):
        read(f"{server.url}/{own}", **columns)


@pytest.mark.parametrize("fault", [lambda request: request.forward() and None, lambda _: (404, {})])
def test_a_lost_page_is_read_again(proxy, own, monkeypatch, fault):
    monkeypatch.setattr(foreign, "PAGE", 1)
    proxy.fault("/_search/scroll", fault, times=3)
    assert [document.id for document in read(f"{proxy.url}/{own}", text=("story",))] == [
        "n0",
        "n1",
        "n2",
        "n3",
    ]


def test_a_scroll_that_keeps_failing_is_an_error(proxy, own, monkeypatch):
    monkeypatch.setattr(foreign, "PAGE", 1)
    proxy.fault("/_search/scroll", lambda _: (503, {}))
    with pytest.raises(UserError, match="status 503"):
        read(f"{proxy.url}/{own}", text=("story",))


def test_the_commands_classify_an_own_index_and_never_change_it(server, own):
    def run(*arguments):
        command = [Path(sys.executable).with_name("kbclassify"), *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return {record["id"]: record for record in map(json.loads, done.stdout.splitlines())}

    def state():
        everything = server.call("GET", f"/{own}/_search?seq_no_primary_term=true&sort=no")["hits"]
        return server.call("GET", f"/{own}"), everything

    before, url, copy = state(), f"{server.url}/{own}", server.fresh()[1]
    fields = ["--text-column", "story.body", "--title-column", "head", "--language-column", "lang"]
    classify = ["classify", "--class", "football", "--class", "music", "--method", "names"]
    run("index", "add", url, *fields, "--index", copy)
    for records in (run(*classify, "--index", url, *fields), run(*classify, "--index", copy, "--no-publish")):
        labels = {id_: [label["id"] for label in record["labels"]] for id_, record in records.items()}
        assert labels == {"n0": ["football"], "n1": ["music"], "n2": ["music"], "n3": []}
    assert server.count("kbclassify-results") == 4
    assert list(run("query", "football", "--index", url, *fields)) == ["n0"]
    assert state() == before
