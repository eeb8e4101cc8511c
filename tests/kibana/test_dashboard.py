"""Kibana itself is not at hand. The saved objects are read as it would read them, and run on the server."""

import email
import json

import pytest
from typer.testing import CliRunner

from classifier import Results, dashboard_file, install_dashboard
from classifier.cli import app
from kbindex import UserError

EXPECTED = {
    "Documents per class": {("Sport",): 3, ("Music",): 1},
    "Class by language": {("Sport", "de"): 2, ("Sport", "en"): 1, ("Music", "en"): 1},
    "Score distribution": {(0.3,): 1, (0.8,): 2},
    "Top evidence": {("match",): 2, ("goal",): 1, ("Tor",): 1},
    "Unlabelled documents": {("no words", "fr"): 2},
    "Agreement with gold labels": {(1,): 1, (0,): 2},
}


def saved(name):
    return {(each["type"], each["id"]): each for each in map(json.loads, dashboard_file(name).splitlines())}


def follow(objects, owner, reference):
    (found,) = (each for each in owner["references"] if each["name"] == reference)
    return objects[found["type"], found["id"]]


def panels(name):
    """Each panel's attributes, the index that it reads, and its query."""
    objects = saved(name)
    (dashboard,) = (each for each in objects.values() if each["type"] == "dashboard")
    for box in json.loads(dashboard["attributes"]["panelsJSON"]):
        panel = follow(objects, dashboard, box["panelRefName"])
        source = json.loads(panel["attributes"]["kibanaSavedObjectMeta"]["searchSourceJSON"])
        view = follow(objects, panel, source["indexRefName"])["attributes"]["title"]
        pairs = [part.split(": ") for part in source["query"]["query"].split(" and ") if part]
        yield panel["attributes"], view, dict(pairs)


def aggregation(buckets):
    if not buckets:
        return {}
    params = {
        key: value for key, value in buckets[0]["params"].items() if key in ("field", "size", "interval")
    }
    return {
        "aggs": {"split": {buckets[0]["type"]: params | {"min_doc_count": 1}, **aggregation(buckets[1:])}}
    }


def counts(answer, keys=()):
    if "split" not in answer:
        return {tuple(round(key, 6) if isinstance(key, float) else key for key in keys): answer["doc_count"]}
    return {
        k: n for each in answer["split"]["buckets"] for k, n in counts(each, (*keys, each["key"])).items()
    }


def test_every_panel_names_mapped_fields_and_counts_the_latest_run(server, predictions, gold):
    name, url = server.fresh()
    Results(url).publish(predictions[:2], "names")
    Results(url).publish(predictions, "jointmc", gold)
    found = {}
    for attributes, view, conditions in panels(name):
        fields = server.call("GET", f"/{view}/_field_caps?fields=*")["fields"]
        metric, *buckets = json.loads(attributes["visState"])["aggs"] if "visState" in attributes else [None]
        charted = [bucket["params"]["field"] for bucket in buckets] + [
            key for key, _ in attributes.get("sort", [])
        ]
        assert {*conditions, *charted, *attributes.get("columns", ())} <= set(fields)
        assert all(kind["aggregatable"] for field in charted for kind in fields[field].values())
        if metric:
            assert metric["type"] == "count"
            query = {"bool": {"filter": [{"match": {field: value}} for field, value in conditions.items()]}}
            answer = server.call("POST", f"/{view}/_search", {"query": query, **aggregation(buckets)})
            found[attributes["title"]] = counts(answer["aggregations"])
        else:
            searches = ("*", "final", "evidence:Tor")
            found["table"] = [server.call("GET", f"/{view}/_count?q={words}")["count"] for words in searches]
    assert found == EXPECTED | {"table": [6, 2, 1]}
    views = [each["attributes"]["title"] for each in saved(name).values() if each["type"] == "index-pattern"]
    assert [server.count(view) for view in views] == [9, 6]


def test_dashboards_of_different_results_share_no_id():
    assert not set(saved("news")) & set(saved("books"))


def test_export(tmp_path):
    path = tmp_path / "dashboard.ndjson"
    assert CliRunner().invoke(app, ["kibana", "export", "--output", str(path)]).exit_code == 0
    assert path.read_text() == CliRunner().invoke(app, ["kibana", "export"]).stdout == dashboard_file()
    refused = CliRunner().invoke(app, ["kibana", "export", "--output", str(tmp_path / "dashboard.json")])
    assert "only .ndjson" in str(refused.exception)


def test_install_uploads_the_file_to_a_space(proxy):
    proxy.fault("_import", lambda _: (200, {"success": True}))
    address = install_dashboard(proxy.url.replace("//", "//me:hunter2@") + "/s/team/", "news")
    ((_, dashboard),) = (key for key in saved("news") if key[0] == "dashboard")
    assert address == f"{proxy.url}/s/team/app/dashboards#/view/{dashboard}"
    (request,) = proxy.requests
    assert (request.method, request.path) == ("POST", "/s/team/api/saved_objects/_import?overwrite=true")
    assert request.headers["kbn-xsrf"] == request.headers["osd-xsrf"] == "true"
    form = email.message_from_bytes(
        f"content-type: {request.headers['content-type']}\n\n".encode() + request.body
    )
    (part,) = form.get_payload()
    assert (part.get_param("name", header="content-disposition"), part.get_filename()[-7:]) == (
        "file",
        ".ndjson",
    )
    assert part.get_payload() == dashboard_file("news")


def test_a_failed_import_is_an_error(server, proxy):
    errors = [{"id": "one", "error": {"type": "missing_references"}}]
    proxy.fault("_import", lambda _: (200, {"success": False, "errors": errors}))
    with pytest.raises(UserError, match="could not import one: missing_references"):
        install_dashboard(proxy.url)
    with pytest.raises(UserError, match="address of Kibana"):
        install_dashboard(server.url)
