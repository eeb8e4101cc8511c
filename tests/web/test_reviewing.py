import time

import pytest

from tests.serving import serving


def decide(site, document, verdict, label=None):
    decision = {"document": document, "verdict": verdict, "label": label}
    return site.post("/api/decisions", json={"decisions": [decision]})


def test_lists_agree_with_the_overview(site):
    for class_ in site.get("/api/classes?language=en").json()["classes"]:
        found = site.get("/api/documents", params={"label": class_["id"], "language": "en"}).json()
        assert found["total"] == len(found["hits"]) == class_["documents"]
        assert all(hit["language"] == "en" for hit in found["hits"])
    assert site.get("/api/documents").json()["total"] == site.get("/api/progress").json()["unlabelled"]


@pytest.mark.parametrize(
    ("decision", "status"),
    [
        (("nothing", "accept", "sport"), 404),
        (("d01", "accept", "nothing"), 404),
        (("d01", "accept"), 400),
        (("d01", "maybe", "sport"), 400),
    ],
)
def test_a_wrong_decision_is_not_stored(site, decision, status):
    assert decide(site, *decision).status_code == status
    assert site.get("/api/labels.csv").text == "id,label,decision\r\n"


def test_decisions_survive_a_kill_and_can_still_be_undone(shared_home, example):
    arguments = *example, "--method", "names"
    with serving(*arguments) as site:
        decide(site, "d01", "accept", "sport")
        decide(site, "d02", "reject", "sport")
        site.process.kill()
    with serving(*arguments) as site:
        rows = site.get("/api/labels.csv").text.split()
        assert rows == ["id,label,decision", "d01,sport,accept", "d02,sport,reject"]
        assert site.post("/api/undo").json()["undone"][0]["document"] == "d02"
        assert site.post("/api/undo").json()["reviewed"] == 0


def test_a_failed_classification_keeps_the_earlier_results(shared_home, example, write, tmp_path):
    labels = write("labels.csv", "id,label\nd01,sport\n")
    with serving(*example, "--method", "rmgt", "--labelled", labels, "--decisions", tmp_path / "d") as site:
        before = site.get("/api/classes").json()
        decide(site, "d01", "reject", "sport")
        state = site.post("/api/classify").json()["classifying"]
        while state.get("running"):
            time.sleep(0.05)
            state = site.get("/api/progress").json()["classifying"]
        assert "rmgt learns from labelled documents" in state["error"]
        assert site.get("/api/classes").json() == before
