import csv
import json
import os
import sys
from dataclasses import replace

import pytest

from classifier import Evidence, Label, Prediction, check_output, read_predictions, write_predictions
from kbindex import UserError

WORD = Evidence("word", "Strom", 0.5, "i1", "power")
FOUND = [
    Prediction("007", "de", (Label("a", "A", 1.0, given=True), Label("e", "Énergie", 0.83, (WORD,)))),
    Prediction("d2", "en", (), "the document is empty"),
    Prediction("=1+1", "fr", (Label("-x", "@x", 1.0, given=True),), given=True),
]


def test_the_record_in_a_pipe(capfdbinary):
    write_predictions(FOUND)
    first, second, third = map(json.loads, capfdbinary.readouterr().out.splitlines())
    evidence = [{"kind": "word", "text": "Strom", "weight": 0.5, "concept": "i1", "via": "power"}]
    assert first["labels"][1] == {"id": "e", "name": "Énergie", "score": 0.83, "evidence": evidence}
    assert second == {"id": "d2", "language": "en", "labels": [], "reason": "the document is empty"}
    assert third["given"] is third["labels"][0]["given"] is True


def test_a_terminal_gets_a_table_that_shows_text_as_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_predictions([*FOUND, Prediction("[red]\x1b[2Jd", "en", ())])
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("Énergie", "0.83", "Strom", "the document is empty", "[red] [2Jd"))


@pytest.mark.parametrize("name", ["o.jsonl", "o.json", "o.jsonl.gz"])
def test_json_is_read_back(tmp_path, name):
    write_predictions(iter(FOUND), tmp_path / name)
    assert list(read_predictions(tmp_path / name)) == FOUND


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.csv.gz"])
def test_a_table_is_read_back_without_evidence(tmp_path, name):
    write_predictions(FOUND, tmp_path / name)
    bare = [replace(p, labels=tuple(replace(label, evidence=()) for label in p.labels)) for p in FOUND]
    assert list(read_predictions(tmp_path / name)) == bare


def test_decomposed_accents_are_read_as_in_gold_labels(write):
    path = write("p.jsonl", '{"id": "e\u0301", "labels": [{"id": "a\u0308", "score": 1}]}')
    assert list(read_predictions(path)) == [Prediction("é", "und", (Label("ä", "ä", 1.0),))]


def test_no_cell_is_a_formula(tmp_path):
    write_predictions(FOUND, tmp_path / "o.csv")
    *_, last = csv.reader((tmp_path / "o.csv").read_text("utf-8").splitlines())
    assert last[:4] == ["'=1+1", "fr", "'-x", "'@x"]


def test_only_a_complete_file_replaces_the_old_one(write, tmp_path):
    def interrupted():
        yield FOUND[0]
        raise KeyboardInterrupt

    path = write("o.jsonl", "old")
    with pytest.raises(KeyboardInterrupt):
        write_predictions(interrupted(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_an_output_is_never_an_input(write, tmp_path):
    path = write("in/a.csv", "id,text")
    (tmp_path / "link.csv").symlink_to(path)
    os.link(path, tmp_path / "hard.csv")
    for output, source in [("link.csv", path), ("hard.csv", path), ("in/../in/a.csv", path.parent)]:
        with pytest.raises(UserError, match="input"):
            check_output(tmp_path / output, None, source)
    check_output(write("b.csv", ""), path, path.parent)


def test_mistakes(write, tmp_path):
    with pytest.raises(UserError, match=r"cannot write \.xlsx"):
        check_output(tmp_path / "o.xlsx")
    with pytest.raises(UserError, match="line 1: is not a prediction"):
        list(read_predictions(write("a.jsonl", '{"id": "d", "text": "x"}')))
