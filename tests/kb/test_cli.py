import json

import pytest
from typer.testing import CliRunner

from classifier.cli import app


@pytest.fixture
def run(kb, monkeypatch):
    monkeypatch.setenv("KBCLASSIFY_HOME", str(kb.root))
    return lambda *words: CliRunner().invoke(app, ["kb", *map(str, words)], catch_exceptions=False).stdout


def test_import_list_lookup_export_and_remove(kb, run):
    report = run("import", kb.wordnet(), kb.pets(), kb.tab(), "--no-starter", "-l", "en,de")
    rows = [line.split() for line in report.splitlines()]
    assert ["small-net-deu", "de", "2", "2", "0", "0", "added", "CC0"] in rows
    assert ["1", "examples"] in rows
    assert "WordNet 3.0 licence" in run("list")
    assert "  de: Hund\n" in run("lookup", "house", "dog")
    assert json.loads(run("lookup", "Hund", "--json"))[0]["glosses"] == {"en": "a pet that barks"}
    run("export", kb.root / "pets.jsonl", "--source", "pets-1")
    run("remove", "pets-1", "wordnet-3.0")
    assert [each["name"] for each in json.loads(run("list", "--json"))] == ["small-net-deu"]
    assert "added" in run("import", kb.root / "pets.jsonl")


def test_a_source_cannot_steer_the_terminal(kb, run):
    path = kb.tab(
        "de.tab", "02084071-n\tlemma\tHund", "02084071-n\tlemma\t\x1b]0;x\x07", header="# a\tde\t\t\x07b"
    )
    assert "\x07" not in run("import", path, "--no-starter") + run("lookup", "Hund")
