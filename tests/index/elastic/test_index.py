"""What the index on a server promises beyond the contract."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import kbindex
from kbindex import Document, UserError
from kbindex.index import batch as batching
from kbindex.index.elastic import snapshot
from kbindex.index.elastic.ownership import MARK
from kbindex.vocabulary import Vocabulary

DOG = Vocabulary.of(["dog"])


def reopen(index, lexicon=None):
    return kbindex.open_index(str(index.address), lexicon=lexicon or index.lexicon)


def test_terms_and_synsets_go_into_an_explicit_mapping_on_three_shards(server, index, lexicon):
    index.add([Document("en", "Dogs bark.", language="en"), Document("fr", "Un chien.", language="fr")])
    (found,) = server.call("GET", index.address.path).values()
    assert (found["settings"]["index"]["number_of_shards"], found["mappings"]["dynamic"]) == ("3", "strict")
    assert server.call("GET", f"{index.address.path}/_count?q=terms:dog")["count"] == 1
    assert server.call("GET", f"{index.address.path}/_count?q=synsets:i46360")["count"] == 2

    name, url = server.fresh()
    kbindex.open_index(url, create=True, lexicon=lexicon, shards=2)
    assert server.call("GET", f"/{name}/_count")["_shards"]["total"] == 2


def test_killing_the_server_during_add_loses_and_duplicates_nothing(server, lexicon, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 100)
    name, url = server.fresh()
    documents = [Document(str(n), f"dog number{n}", language="en") for n in range(3000)]

    def killing():
        yield from documents[:1550]
        server.kill()
        yield from documents[1550:]

    try:
        with pytest.raises(UserError, match="run the command again"):
            kbindex.open_index(url, create=True, lexicon=lexicon).add(killing())
    finally:
        server.kill()
        server.start()
    arrived = server.count(name)
    assert 0 < arrived < 3000

    index = kbindex.open_index(url, create=True, lexicon=lexicon)
    assert index.add(documents).replaced == arrived
    assert index.documents(index.ids()["place"].to_numpy()) == documents
    assert (server.count(name), index.frequencies("en", DOG).tolist()) == (3000, [3000])


def test_writers_at_the_same_time_get_their_own_places(index, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_DOCUMENTS", 10)
    in_step = threading.Barrier(2, timeout=120)

    def documents(prefix):
        for number in range(40):
            in_step.wait()
            yield Document(f"{prefix}{number:02}", "dog", language="en")

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda prefix: reopen(index).add(documents(prefix)), "ab"))
    ids = reopen(index).ids()
    assert ids["place"].to_list() == list(range(80))
    for prefix in "ab":
        assert ids["id"].filter(ids["id"].str.starts_with(prefix)).is_sorted()


def test_streaming_analyses_nothing_and_fetches_no_text(proxy, index, dogs, monkeypatch):
    index.add(dogs)
    monkeypatch.setattr(snapshot, "BATCH_CHARACTERS", 65)
    monkeypatch.delattr(batching, "tokenise")
    batches = list(reopen(index).batches("en"))
    assert [batch.places.tolist() for batch in batches] == [list(range(n, n + 5)) for n in range(0, 20, 5)]
    assert not any(b'"text"' in request.body for request in proxy.sent("_search"))


def test_later_documents_do_not_disturb_a_reader(index, dogs):
    index.add(dogs[:5])
    reopen(index).add(dogs[5:])
    assert (len(index.ids()), index.frequencies("en", DOG).tolist()) == (5, [5])


@pytest.mark.parametrize("change", ["removal", "knowledge base"])
def test_a_change_under_a_reader_is_an_error(index, dogs, other_lexicon, change):
    index.add(dogs)
    index.frequencies("en", DOG)
    if change == "removal":
        reopen(index).remove(["d3"])
    else:
        reopen(index, other_lexicon).frequencies("en", DOG)
    for read in (lambda: index.frequencies("en", DOG), lambda: list(index.batches("en"))):
        with pytest.raises(UserError, match="changed by another program"):
            read()


def test_a_copy_made_by_reindex_gets_its_terms_back(server, index, dogs, lexicon):
    index.add(dogs)
    name, url = server.fresh()
    kbindex.open_index(url, create=True, lexicon=lexicon, shards=1)
    copy = {"source": {"index": index.address.name}, "dest": {"index": name}}
    server.call("POST", "/_reindex?refresh=true", copy)
    assert kbindex.open_index(url, lexicon=lexicon).frequencies("en", DOG).tolist() == [20]


def test_a_newer_format_is_refused(server, index):
    mark = {"kind": "documents", "format": 2}
    server.call("PUT", f"{index.address.path}/_mapping", {"_meta": {MARK: mark}})
    with pytest.raises(UserError, match="newer kbclassify"):
        reopen(index)


@pytest.mark.parametrize("create", [False, True])
def test_an_index_that_we_did_not_make_is_not_written_to(server, proxy, lexicon, create):
    name, _ = server.fresh()
    server.call("PUT", f"/{name}/_doc/1", {"body": "mine"})
    for target in (name, f"{name[:-1]}*"):
        with pytest.raises(UserError, match="not an index of documents that kbclassify made"):
            kbindex.open_index(f"{proxy.url}/{target}", create=create, lexicon=lexicon)
    assert {request.method for request in proxy.requests} == {"GET"}


def test_another_kind_of_server_is_named(proxy, lexicon):
    proxy.fault("/", lambda _: (404, {"statusCode": 404, "error": "Not Found"}))
    with pytest.raises(UserError, match="does not answer like Elasticsearch"):
        kbindex.open_index(f"{proxy.url}/documents", create=True, lexicon=lexicon)
