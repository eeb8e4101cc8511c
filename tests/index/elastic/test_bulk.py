import pytest

from kbindex import Document, UserError


def test_only_the_items_that_failed_are_sent_again(server, proxy, index, dogs):
    def refuse_half(request):
        lines = request.body.splitlines(keepends=True)
        half = len(lines) // 4
        _, answer = request.forward(b"".join(lines[: 2 * half]))
        refused = [
            {"index": {"status": (429, 503)[n % 2], "error": {}}} for n in range(len(lines) // 2 - half)
        ]
        return 200, {"items": answer["items"] + refused}

    proxy.fault("_bulk", refuse_half, times=2)
    added = index.add(dogs)
    assert [request.body.count(b"\n") // 2 for request in proxy.sent("_bulk")] == [20, 10, 5]
    assert (added.count, added.replaced, server.count(index.address.name)) == (20, 0, 20)


def test_a_lost_answer_duplicates_nothing(server, proxy, index, dogs):
    proxy.fault("_bulk", lambda request: request.forward() and None, times=1)
    index.add(dogs)
    assert (len(proxy.sent("_bulk")), server.count(index.address.name)) == (2, 20)


def test_a_rejected_document_is_named_and_the_others_are_kept(index, dogs, caplog):
    immense = Document("too-long-" * 5000, "dog", language="en")
    with pytest.raises(UserError, match=r"rejected 1 document \('too-long-.*the others are stored"):
        index.add([*dogs[:10], immense, *dogs[10:]])
    assert "rejected 'too-long-" in caplog.text
    assert index.ids()["id"].to_list() == [dog.id for dog in dogs]


def test_requests_shrink_to_what_a_proxy_allows(proxy, index, dogs):
    proxy.fault("_bulk", lambda request: (413, "<html>") if len(request.body) > 3000 else request.forward())
    with pytest.raises(UserError, match=r"rejected 1 document \('large'\)"):
        index.add([*dogs, Document("large", "dog " * 1000, language="en")])
    assert index.status() == {"en": 20}


def test_a_blocked_index_is_an_error(server, index, dogs):
    server.call("PUT", f"{index.address.path}/_settings", {"index.blocks.write": True})
    with pytest.raises(UserError, match=r"not allowed.*blocked"):
        index.add(dogs)
