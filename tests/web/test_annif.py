import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

SUGGEST = "/v1/projects/news/suggest"
ENERGY = "Solar energy and wind energy supply electricity; energy from coal is bad for health."


def test_projects(site):
    (project,) = site.get("/v1/projects").json()["projects"]
    assert project == site.get("/v1/projects/news").json()
    assert datetime.fromisoformat(project.pop("modification_time")).tzinfo
    assert project == {
        "project_id": "news",
        "name": "documents.jsonl",
        "language": "en",
        "backend": {"backend_id": "kbclassify"},
        "vocab": {"vocab_id": "news", "languages": ["en", "de"], "size": 6, "loaded": True},
        "vocab_language": "en",
        "is_trained": True,
    }


def test_suggest(site):
    def results(**form):
        return site.post(SUGGEST, data={"text": ENERGY, **form}).json()["results"]

    first, second, *_ = results(metadata_title="Annif sends such fields")
    assert 1 >= first["score"] > second["score"] > 0
    assert first == {
        "uri": "http://example.org/energy",
        "label": "Energy",
        "notation": "620",
        "score": first["score"],
    }
    assert results(limit=1) == results(threshold=(first["score"] + second["score"]) / 2) == [first]
    assert results(language="de")[0] == first | {"label": "Energie"}
    assert results(text="") == results(text="12 ... \0") == []
    as_multipart = site.post(SUGGEST, files={"text": (None, ENERGY)})
    assert as_multipart.json()["results"][0] == first


def test_a_text_longer_than_forms_usually_allow(site):
    answer = site.post(SUGGEST, data={"text": f"{ENERGY} " * 15_000})
    assert answer.json()["results"][0]["label"] == "Energy"


def test_a_batch_keeps_its_order_and_agrees_with_single_requests(site):
    texts = [ENERGY, "Das Orchester spielte Musik von Bach.", "", "The orchestra played music by Bach."]
    documents = [{"text": text, "document_id": f"n{number}"} for number, text in enumerate(texts)]
    del documents[1]["document_id"]
    answers = site.post(f"{SUGGEST}-batch?limit=1", json={"documents": documents}).json()
    assert [each["document_id"] for each in answers] == ["n0", None, "n2", "n3"]
    assert [[hit["label"] for hit in each["results"]] for each in answers] == [
        ["Energy"],
        ["Music"],
        [],
        ["Music"],
    ]
    for text, answer in zip(texts, answers, strict=True):
        assert site.post(SUGGEST, data={"text": text, "limit": 1}).json()["results"] == answer["results"]


def test_sixteen_clients_get_the_same_answers_as_one(site, example):
    texts = [json.loads(line)["text"] for line in example[0].read_text("utf-8").splitlines()]
    texts += ["De bank leende geld voor een veld met zonnepanelen."] * 8

    def ask(text):
        return site.post(SUGGEST, data={"text": text}).raise_for_status().json()

    with ThreadPoolExecutor(16) as clients:
        together = list(clients.map(ask, texts))
    assert together == list(map(ask, texts))
    assert sum(bool(each["results"]) for each in together) > 8


@pytest.mark.parametrize(
    ("path", "request_", "status", "detail"),
    [
        ("/v1/projects/other/suggest", {"data": {"text": "x"}}, 404, "no project 'other'"),
        (SUGGEST, {"data": {"limit": 1}}, 400, "'text' is missing"),
        (SUGGEST, {"json": {"text": "x"}}, 400, "send a form"),
        (SUGGEST, {"data": {"text": "x", "limit": 0}}, 400, "limit"),
        (SUGGEST, {"data": {"text": "x", "threshold": "nan"}}, 400, "threshold"),
        (SUGGEST, {"data": {"text": "x", "language": "fi"}}, 400, "choose from en, de"),
        (f"{SUGGEST}-batch", {"json": {"documents": [{"text": "x"}] * 257}}, 400, "at most 256"),
        (f"{SUGGEST}-batch", {"content": "{", "headers": {"content-type": "application/json"}}, 400, "JSON"),
        (
            f"{SUGGEST}-batch",
            {
                "content": r'{"documents": [{"text": "\ud800"}]}',
                "headers": {"content-type": "application/json"},
            },
            400,
            "documents.0.text",
        ),
        ("/v1/projects", {}, 405, "Not Allowed"),
        ("/v2", {}, 404, "Not Found"),
    ],
)
def test_errors_are_problems(site, path, request_, status, detail):
    answer = site.post(path, **request_)
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert answer.json()["status"] == status and detail in answer.json()["detail"]


def test_the_openapi_description_covers_the_api(site):
    paths = site.get("/v1/openapi.json").json()["paths"]
    project = "/v1/projects/{project_id}"
    assert set(paths) == {"/v1/", "/v1/projects", project, f"{project}/suggest", f"{project}/suggest-batch"}
    operation = paths[f"{project}/suggest"]["post"]
    assert set(operation["responses"]) == {"200", "default"}
    assert list(operation["responses"]["default"]["content"]) == ["application/problem+json"]
    assert [each["name"] for each in operation["parameters"]] == ["project_id"]
