import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from classifier import Decision, DecisionStore, Labels, labels_csv, read_labels
from classifier.review.store import FORMAT, default_store, with_decisions
from kbindex import UserError


def test_undo_takes_back_whole_steps(tmp_path):
    first, second = [Decision("a", "reject", "x")], [Decision("b", "accept", "y"), Decision("b", "complete")]
    for step in (first, second):
        DecisionStore(tmp_path / "d").record(step)
    store = DecisionStore(tmp_path / "d")
    assert store.decisions() == first + second
    assert [store.undo(), store.undo(), store.undo()] == [second, first, []]


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(lambda id: DecisionStore(tmp_path / "d").record([Decision(id, "complete")]), "abcdefgh")
        )
    store = DecisionStore(tmp_path / "d")
    assert sorted(each.document for _ in range(8) for each in store.undo()) == list("abcdefgh")


def test_other_files_are_refused_and_left_alone(tmp_path, write):
    DecisionStore(tmp_path / "newer")
    for name, statement in ("newer", f"PRAGMA user_version = {FORMAT + 1}"), ("other", "CREATE TABLE t (c)"):
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.execute(statement)
    write("labels.csv", "id,label\n")
    for name, problem in (
        ("newer", "newer kbclassify"),
        ("other", "another program"),
        ("labels.csv", "cannot keep"),
    ):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(UserError, match=problem):
            DecisionStore(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_the_last_word_on_a_pair_counts_and_corrects_given_labels():
    said = "given reject x, given accept z, a reject x, a accept x, b accept x, b withdraw x, "
    said += "c reject x, c complete"
    labels = with_decisions(
        Labels({"given": ("x", "y")}), [Decision(*each.split()) for each in said.split(",")]
    )
    assert labels == Labels({"given": ("y", "z"), "c": ()}, {"a": ("x",)}, {"given": ("x",), "c": ("x",)})


def test_the_export_reads_back_the_same_and_holds_no_formula(write):
    labels = Labels({"=1+1": ("x", "y"), "none": ()}, {'a,"b"': ("@z",)}, {"é": ("x",), "none": ("y",)})
    table = labels_csv(labels)
    assert "\n=" not in table and ",@" not in table
    assert read_labels(write("labels.csv", table)) == labels


def test_each_index_has_one_default_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert default_store("a") == default_store(tmp_path / "a") != default_store("b")
