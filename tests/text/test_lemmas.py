import polars as pl

from kbindex.text import lemmas


def test_another_process_fills_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KBCLASSIFY_HOME", str(tmp_path))
    with lemmas.unpacking_meanwhile(["en"]):
        pass
    monkeypatch.setattr(lemmas, "_unpack", None)
    assert lemmas.inflections.__wrapped__("en").lemmatise(pl.Series(["mice"])).to_list() == ["mouse"]


def test_that_process_imports_nothing_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KBCLASSIFY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "polars.py").write_text("raise ImportError")
    with lemmas.unpacking_meanwhile(["und"]):
        pass
    assert list(tmp_path.glob("home/cache/*/und"))


def test_the_work_goes_on_if_no_process_can_start(monkeypatch):
    monkeypatch.setattr("sys.executable", "")
    done = []
    with lemmas.unpacking_meanwhile(["en"]):
        done.append(True)
    assert done
