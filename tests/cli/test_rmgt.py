import json

import pytest
from typer.testing import CliRunner

from classifier.cli import app
from kbindex import UserError


@pytest.fixture
def run(write, shared_home):
    documents = write("d.csv", "id,language,text\na,en,horse\nm,en,money\nx,de,Pferd\ny,en,horse money\n")
    labels = write("l.csv", "id,label\na,animals\nm,money\n")

    def run(*options, method="rmgt"):
        arguments = ["classify", documents, "--class", "animals", "--class", "money", "--labelled", labels]
        result = CliRunner().invoke(
            app, [*map(str, [*arguments, "--method", method, *options])], catch_exceptions=False
        )
        records = map(json.loads, result.stdout.splitlines())
        return {record["id"]: [label["id"] for label in record["labels"]] for record in records}

    return run


def test_options_reach_the_method(run, write):
    assert run()["x"] == run("--anchor", "IT")["x"] == ["animals"]
    assert run("--features", "synsets", "--senses", "degree", "--weighting", "counts")["x"] == ["animals"]
    assert run("--features", "words", "--neighbours", "2", "--priors", "labels")["x"] == []
    assert run("--translations", write("t.csv", "id,text\nx,money\n"))["x"] == ["money"]
    assert run("--priors", "Money = 80%", "--priors", "animals=0.2")["y"] == ["money"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--senses", "degree"], "--senses needs --features synsets"),
        (["--features", "words", "--anchor", "fr"], "--anchor needs --features translated"),
        (["--priors", "even"], "write uniform, labels, or CLASS"),
        (["--priors", "0.5"], "write uniform, labels, or CLASS"),
        (["--priors", "money=1", "--priors", "money=2"], "two priors"),
        (["--topics", "5"], "--topics does not apply"),
    ],
)
def test_mistakes(run, options, message):
    with pytest.raises(UserError, match=message):
        run(*options)


def test_other_methods_refuse_its_options(run):
    with pytest.raises(UserError, match="--pos-tags does not apply"):
        run("--pos-tags", method="names")
