import json

import pytest
from typer.testing import CliRunner

from classifier.cli import app
from kbindex import UserError
from tests.serving import serving


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return list(map(json.loads, result.stdout.splitlines()))


@pytest.fixture
def model(write, shared_home, tmp_path):
    documents = write("old.csv", "id,language,text\na,en,The band played music.\nb,en,Football is a sport.\n")
    run("classify", documents, "--class", "music", "--class", "sport", "--save", tmp_path / "news.model")
    documents.unlink()
    return tmp_path / "news.model"


def test_a_saved_classifier_labels_new_documents(model, write):
    new = write("new.csv", "id,language,body\nx,de,Sport im Stadion\ny,fr,La musique du concert\n")
    found = run("classify", new, "--model", model, "--top-k", 1, "--text-column", "body")
    assert [(each["id"], each["labels"][0]["id"]) for each in found] == [("x", "sport"), ("y", "music")]


def test_a_saved_classifier_is_served(model):
    with serving("--model", model) as site:
        answer = site.post("/v1/projects/default/suggest", data={"text": "The orchestra played music."})
        assert answer.json()["results"][0]["uri"] == "music"
        assert site.get("/api/project").json() == {"name": "news", "classes": 2, "review": False}
        assert site.get("/api/classes").json()["total"] == 2
        assert "music" in site.get("/api/class?id=music").json()["meaning"]["terms"]["en"]


@pytest.mark.parametrize("command", ["classify", "serve"])
@pytest.mark.parametrize(
    "option", [("--class", "law"), ("--method", "rmgt"), ("--index", "x"), ("--labelled", "x")]
)
def test_options_that_would_change_it_are_refused(write, command, option):
    documents = [write("d.txt", "music")] if command == "classify" else []
    with pytest.raises(UserError, match=f"{option[0]} does not apply to a saved --model"):
        run(command, *documents, "--model", "model", *option)


def test_saving_replaces_no_input_or_output(write, tmp_path):
    documents, output = write("d.txt", "music"), tmp_path / "labels.jsonl"
    for target, problem in (
        (documents, "is also an input"),
        (output, "the --output"),
        (tmp_path, "is a folder"),
    ):
        with pytest.raises(UserError, match=problem):
            run("classify", documents, "--class", "music", "--output", output, "--save", target)


def test_documents_with_one_id_are_all_written_and_reported(model, write, tmp_path, caplog):
    new = write("new.csv", "id,text\na,Football is a sport.\na,The band played.\n")
    output = tmp_path / "o.jsonl"
    with pytest.raises(UserError, match=r"wrote several documents under 1 id \('a'\)"):
        run("classify", new, "--model", model, "--output", output)
    assert [json.loads(line)["id"] for line in output.read_text().splitlines()] == ["a", "a"]
    assert "all are in the output" in caplog.text
