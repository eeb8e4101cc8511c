from pathlib import Path

import pytest
from typer.testing import CliRunner

from classifier.cli import app
from kbindex import UserError

pytestmark = pytest.mark.usefixtures("shared_home")

EXAMPLES = Path(__file__).parents[2] / "examples"
DOCUMENTS = EXAMPLES / "documents.jsonl"


def run(*options):
    arguments = ["experiment", "--gold", EXAMPLES / "gold.csv", *options]
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False).stdout


def test_prints_and_writes_the_tables(tmp_path):
    options = [
        "--draws",
        2,
        "--percent",
        20,
        "--anchor",
        "FR",
        "--sample",
        "whole",
        "--output",
        tmp_path / "out",
    ]
    printed = run(DOCUMENTS, *options)
    assert printed.splitlines()[2].split() == ["Whole", "(40)", "synsets", "words", "lsi", "translated-fr"]
    assert len((tmp_path / "out" / "curves.csv").read_text("utf-8").splitlines()) == 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "either some documents or an --index"),
        ([DOCUMENTS, "--translations", DOCUMENTS], "one --anchor"),
        ([DOCUMENTS, "--features", "lsi", "--senses", "degree"], "--senses needs"),
        ([DOCUMENTS, "--anchor", "fi"], "kb fetch fi"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(UserError, match=message):
        run(*options)
