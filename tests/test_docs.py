"""The manual's commands and examples, run as a reader would."""

import doctest
import importlib
import json
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for package in ("kbindex", "classifier")
    for path in sorted((ROOT / package).rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


def blocks(page, language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL))


@pytest.fixture
def reader(tmp_path, examples, shared_home, monkeypatch):
    (tmp_path / "examples").symlink_to(examples)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"])


def shell(script):
    return subprocess.run(["sh", "-ec", script], capture_output=True, text=True)


def test_the_tutorial(reader):
    done = shell(blocks("docs/tutorial.md", "sh"))
    assert done.returncode == 0, done.stderr
    assert "40 documents" in done.stdout
    assert "37 documents scored" in done.stdout
    assert json.loads(done.stdout.splitlines()[-1])["labels"][0]["id"] == "sport"


def test_the_readme_shows_real_output(reader):
    done = shell(blocks("README.md", "sh"))
    found = {record["id"]: record["labels"] for record in map(json.loads, done.stdout.splitlines())}
    shown = re.findall(r"^(d\d\d) +\w\w +(\w+) +(0\.\d+)", blocks("README.md", "text"), re.MULTILINE)
    assert shown
    for id, name, score in shown:
        assert (found[id][0]["name"], found[id][0]["score"]) == (name, pytest.approx(float(score), abs=0.02))


def test_the_python_page(reader, capsys):
    exec(blocks("docs/python.md", "python"), {})
    assert "Label(id='finance'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("classify missing.jsonl --class a", "missing.jsonl"),
        ("classify examples/documents.jsonl", "--classes"),
        ("classify --class a", "nothing to classify"),
        ("classify --index nowhere --class a", "no index here"),
        ("index add examples/documents.jsonl --index examples", "holds other files"),
        ("classify examples/documents.jsonl --class a --topics 3", "does not apply"),
        ("classify examples/documents.jsonl --class a --output examples/documents.jsonl", "also an input"),
    ],
)
def test_a_mistake_gets_one_line(reader, arguments, message):
    done = shell(f"kbclassify {arguments}")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstring_examples(module, shared_home):
    assert not doctest.testmod(importlib.import_module(module)).failed
