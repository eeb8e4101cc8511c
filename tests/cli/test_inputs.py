"""Reading and presenting, through the real command."""

import gzip
import json
import os
import subprocess
import sys

import pytest

COMMAND = [sys.executable, "-c", "from classifier.cli import main; main()"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("home"))
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*arguments, stdin=b""):
        environment = {"KBCLASSIFY_HOME": home, **os.environ, **ascii_locale}
        return subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, env=environment)

    return run


def labels(result):
    records = map(json.loads, result.stdout.splitlines())
    return {
        record["id"]: [label["name"] for label in record["labels"]] or record["reason"] for record in records
    }


def test_gzipped_standard_input_and_names_on_the_command_line(run):
    table = gzip.compress("id;text;lang\n007;La santé avant tout;fr\n".encode("cp1252"))
    result = run("classify", "-", "--class", "santé", "--class", "musique", "--method", "names", stdin=table)
    assert (result.returncode, labels(result)) == (0, {"007": ["santé"]}), result.stderr


def test_a_folder_with_an_unreadable_file_rolled_up_in_german(run, write, tmp_path):
    write("in/é.txt", "The orchestra played the music of the last century.")
    write("in/bad.pdf", "not a PDF")
    write("in/empty.txt", "")
    classes = write("c.csv", "Heading_en,Heading_de,parent\narts,Künste,\nmusic,Musik,arts\nsport,Sport,\n")
    options = "--class-name-column", "heading", "--level", "1", "--label-language", "de", "--method", "names"
    result = run("classify", tmp_path / "in", "--classes", classes, *options)
    assert labels(result) == {
        "bad.pdf": "unreadable file: is damaged, or is not a PDF file",
        "empty.txt": "the document is empty",
        "é.txt": ["Künste"],
    }
    assert result.returncode == 1
    assert b"could not read 1 file" in result.stderr.splitlines()[-1]


def test_the_input_is_not_overwritten(run, write):
    path = write("a.csv", "id,text\n1,music\n")
    result = run("classify", path, "--class", "music", "--output", path)
    assert (result.returncode, path.read_text()) == (1, "id,text\n1,music\n")
    assert b"is also an input" in result.stderr


def test_evaluate(run, write):
    found = write("p.csv", "id,label,name,score\n1,a,Santé,0.9\n1,b,B,0.5\n2,a,Santé,0.4\n")
    gold = write("g.csv", "id,desk\n1,santé\n2,b\n")
    arguments = "evaluate", found, "--gold", gold, "--label-column", "desk"
    assert json.loads(run(*arguments, "--json", "--top-k", "1").stdout)["micro"]["f1"] == 0.5
    rows = [line.split() for line in run(*arguments).stdout.decode().splitlines()]
    assert ["micro", "0.333", "0.500", "0.400"] in rows
    assert ["Santé", "1", "2", "0.500", "1.000", "0.667"] in rows


def test_replacing_documents_of_an_index_is_reported(run, write, tmp_path):
    write("jan/1.txt", "The orchestra played the music of the last century.")
    write("feb/1.txt", "The band played the music of this century.")
    options = "--index", tmp_path / "ix", "--class", "music", "--method", "names"
    first, second = (run("classify", tmp_path / month, *options) for month in ("jan", "feb"))
    assert (first.returncode, second.returncode) == (0, 0)
    assert b"replaced" not in first.stderr
    assert b"replaced 1 of the index's documents" in second.stderr
