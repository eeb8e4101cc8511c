import numpy as np
import pytest
from scipy import sparse

from kbindex import Cutoff, UserError
from kbindex.index.interface import Queries
from kbindex.vocabulary import Vocabulary

THREE = Queries("en", Vocabulary.of(["dog"]), sparse.csr_array(np.ones((3, 1), np.float32)))

FAULTS = {
    "timed out": {"timed_out": True},
    "2 of 3 shards answered, broken": {
        "_shards": {"total": 3, "successful": 2, "failed": 1, "failures": [{"reason": {"reason": "broken"}}]}
    },
    "1 of 3 shards": {"_shards": {"total": 3, "successful": 1, "failed": 0}},
    "status 429, busy": {"status": 429, "error": {"reason": "busy"}},
}


def spoiling(fault):
    """The last search of a request comes back short, with the only signs that a server gives of it."""

    def reply(request):
        status, answer = request.forward()
        search = answer.get("responses", [answer])[-1]
        search |= fault
        del search["hits"]["hits"][1:]
        return status, answer

    return reply


@pytest.mark.parametrize("message", FAULTS)
def test_a_short_answer_is_retried_and_then_an_error(proxy, index, dogs, message):
    index.add(dogs)
    proxy.fault("_msearch", spoiling(FAULTS[message]), times=1)
    assert index.search(THREE, Cutoff()).group_by("query").len()["len"].to_list() == [20, 20, 20]

    proxy.fault("search", spoiling(FAULTS[message]))
    for read in (
        lambda: index.search(THREE, Cutoff()),
        index.ids,
        lambda: index.frequencies("en", THREE.terms),
    ):
        with pytest.raises(UserError, match=message):
            read()


def test_an_item_that_the_server_refuses_is_an_error(server, index, dogs):
    index.add(dogs)
    index.search(THREE, Cutoff())
    server.call("PUT", f"{index.address.path}/_settings", {"index.max_result_window": 5})
    with pytest.raises(UserError, match="status 400, Result window is too large"):
        index.search(THREE, Cutoff())


def test_queries_share_a_request_and_fetch_no_document(proxy, index, dogs):
    index.add(dogs)
    answers = []
    proxy.fault("search", lambda request: answers.append(request.forward()) or answers[-1])
    assert len(index.search(THREE, Cutoff(count=2))) == 6
    assert len(proxy.sent("_msearch")) == 1
    assert str(answers).count("'sort'") == 6
    assert "_source" not in str(answers)
