import json
import subprocess
import sys
from pathlib import Path

import pytest

from classifier import Prediction, Results
from classifier.kibana import results as publishing
from classifier.kibana.rows import RESULTS
from kbindex import UserError
from kbindex.index.elastic.address import Address
from kbindex.index.elastic.client import Client

EXAMPLES = Path(__file__).parents[2] / "examples"


def rows(server, name):
    return [hit["_source"] for hit in server.call("GET", f"/{name}/_search?size=1000")["hits"]["hits"]]


def runs(server, name):
    return set(server.call("GET", f"/{name}-run-*"))


def test_runs_add_up_and_the_last_is_the_latest(server, predictions):
    name, url = server.fresh()
    first = Results(url).publish(predictions, "names")
    second = Results(url).publish(predictions[:1], "jointmc")
    assert sorted(row["run"] == first.id for row in rows(server, name)) == [False] * 2 + [True] * 6
    assert [(row["run"], row["method"]) for row in rows(server, f"{name}-latest")] == [
        (second.id, "jointmc")
    ] * 2


def test_rows_are_sent_as_they_come_but_shown_only_at_the_end(server, monkeypatch):
    monkeypatch.setattr(publishing, "ROWS_AT_ONCE", 10)
    name, url = server.fresh()
    with Results(url).run("names") as run:
        for number in range(35):
            run.add(Prediction(str(number), "en", (), "x" * 40_000))
        assert (server.count(run.index.name), server.count(name)) == (30, None)
    assert len(rows(server, name)) == 35


def test_an_interrupted_run_leaves_nothing(server, predictions, monkeypatch):
    def failing():
        yield from predictions
        raise KeyboardInterrupt

    monkeypatch.setattr(publishing, "ROWS_AT_ONCE", 1)
    name, url = server.fresh()
    first = Results(url).publish(predictions, "names")
    with pytest.raises(KeyboardInterrupt):
        Results(url).publish(failing(), "names")
    assert (runs(server, name), server.count(f"{name}-latest")) == ({first.index.name}, 6)


@pytest.mark.parametrize("step", ["-run-2", "_bulk", "_aliases"])
def test_a_lost_answer_duplicates_nothing(server, proxy, predictions, step):
    name, _ = server.fresh()
    proxy.fault(step, lambda request: request.forward() and None, times=1)
    Results(f"{proxy.url}/{name}").publish(predictions, "names")
    assert server.count(name) == server.count(f"{name}-latest") == 6


def test_a_run_that_lost_rows_is_not_shown(server, predictions):
    name, url = server.fresh()
    with pytest.raises(UserError, match="holds 1 of 2 rows"), Results(url).run("names") as run:
        run.add(predictions[0])
        run.flush()
        server.call("DELETE", f"{run.index.path}/_doc/0")
    assert server.count(name) is None


def test_only_our_own_old_unfinished_runs_are_cleared_up(server, predictions):
    name, url = server.fresh()
    address = Address.of_index(url)
    killed, shown, foreign = (f"{name}-run-20200101-000000-{end}" for end in "abc")
    at_work = f"{name}-run-29990101-000000-d"
    for ours in (killed, shown, at_work):
        RESULTS.create(Client(address), address.beside(ours), shards=1)
    server.call("PUT", f"/{shown}/_alias/{name}")
    server.call("PUT", f"/{foreign}")
    run = Results(url).publish(predictions, "names")
    assert runs(server, name) == {shown, foreign, at_work, run.index.name}


@pytest.mark.parametrize(("index", "alias"), [("", None), ("-latest", None), ("-x", ""), ("-x", "-latest")])
def test_a_name_in_use_is_refused(server, index, alias):
    name, url = server.fresh()
    server.call("PUT", f"/{name}{index}", {"aliases": {} if alias is None else {name + alias: {}}})
    with pytest.raises(UserError, match="in use for something else"):
        Results(url)


def test_an_embedded_run_publishes_what_it_writes(server):
    name, url = server.fresh()
    command = [Path(sys.executable).with_name("kbclassify"), "classify", EXAMPLES / "documents.jsonl"]
    command += ["--classes", EXAMPLES / "classes.csv", "--method", "names", "--gold", EXAMPLES / "gold.csv"]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert (refused.returncode, "give --publish" in refused.stderr) == (1, True)

    output = subprocess.run([*command, "--publish", url], stdout=subprocess.PIPE, check=True).stdout
    gold = {tuple(line.split(",")) for line in (EXAMPLES / "gold.csv").read_text().splitlines()}
    titles = {each["id"]: each["title"] for each in map(json.loads, command[2].read_bytes().splitlines())}
    expected = [
        (record["id"], label.get("id", ""), label.get("score"), (record["id"], label.get("id")) in gold)
        for record in map(json.loads, output.splitlines())
        for label in record["labels"] or [{}]
    ]
    found = rows(server, name)
    published = [
        (row["document"], row.get("class_id", ""), row.get("score"), bool(row["match"])) for row in found
    ]
    assert sorted(published) == sorted(expected)
    assert {row["document"]: row["title"] for row in found} == titles
    assert {(row["method"], row["match"]) for row in found} >= {("names", True), ("names", False)}
