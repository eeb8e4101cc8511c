import pytest

from classifier import representations, run_experiment, write_experiment
from classifier.experiment import report
from kbindex import UserError


@pytest.fixture(scope="module")
def result(corpus):
    return run_experiment(
        *corpus, methods=representations(corpus[0], features=["words"]), percents=[10], draws=1
    )


def test_writes_tables_and_plots_with_names_as_plain_text(result, tmp_path):
    write_experiment(result, tmp_path)
    assert sorted(path.stem for path in tmp_path.glob("*.csv")) == sorted(report.TABLES)
    assert [path.read_bytes()[1:4] for path in tmp_path.glob("*.png")] == [b"PNG"] * 3
    assert "'=animals,20,1.0000" in (tmp_path / "coverage-by-class.csv").read_text("utf-8-sig")


def test_without_matplotlib_the_tables_are_still_written(result, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(report, "find_spec", lambda name: None)
    write_experiment(result, tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".csv"}
    assert "kbclassify[plots]" in caplog.text


def test_refuses_a_file_and_replacing_an_input(write):
    gold = write("best.csv", "id,label\n")
    with pytest.raises(UserError, match="a file is in the way"):
        report.check_folder(gold / "below")
    with pytest.raises(UserError, match="also an input"):
        report.check_folder(gold.parent, gold)
