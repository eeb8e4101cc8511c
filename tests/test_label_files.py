import pytest

from classifier import Class, Labels, Taxonomy, check_labels, read_labels
from kbindex import Columns, UserError

TAXONOMY = Taxonomy(
    (
        Class("007", {"en": "Arts, culture", "de": "Künste"}),
        Class("http://x/12", {"en": "Law"}, {"en": ("justice",)}, notation="L.1"),
    )
)


@pytest.mark.parametrize(
    "rows",
    [
        "01,007\n01,http://x/12",
        '01,"arts,  CULTURE"\n01,12',
        "01,Ku\u0308nste\n01,justice\n01,L.1",
        '01,"Arts, culture; Law"',
        '01,"Künste, Law"',
        "01,Künste.\n01,\uff2c\uff41\uff57",
    ],
)
def test_labels_may_be_ids_or_names(write, rows):
    assert read_labels(write("g.csv", f"id,label\n{rows}\n"), TAXONOMY) == Labels(
        {"01": ("007", "http://x/12")}
    )


def test_decisions(write):
    rows = "id,label,decision\n1,a,\n1,b,\n1,b,reject\n1,c,accept\n2,a,reject\n2,a,Accept\n3,a,reject\n"
    assert read_labels(write("g.csv", rows)) == Labels(
        {"1": ("a", "c")}, {"2": ("a",)}, {"1": ("b",), "3": ("a",)}
    )
    with pytest.raises(UserError, match="write accept or reject, not 'maybe'"):
        read_labels(write("g.csv", rows + "4,a,maybe"))


def test_a_blank_label_leaves_a_document_unlabelled(write, caplog):
    path = write("g.csv", "id,text,desk\n1,x,a\n2,y,\n")
    assert read_labels(path, columns=Columns(label="desk")) == Labels({"1": ("a",)})
    assert "no label for 1 document ('2')" in caplog.text


def test_unknown_classes_and_documents_are_counted(caplog):
    labels = Labels({"1": ("Law", "typo"), "2": ("typo",), "9": ("Law",)})
    assert check_labels(labels, ["1", "2"], TAXONOMY) == Labels({"1": ("http://x/12",)})
    assert "left out 2 of 4 labels, for 1 unknown or excluded class ('typo')" in caplog.text
    assert "1 unknown document ('9')" in caplog.text


def test_labels_that_all_miss_are_an_error():
    with pytest.raises(UserError, match="such as 'd1'"):
        check_labels(Labels({"1": ("a",)}), ["d1"])


def test_an_ambiguous_name_is_an_error():
    taxonomy = Taxonomy((Class("1", {"en": "bank"}), Class("2", {"de": "bank"})))
    with pytest.raises(UserError, match="'bank' names 2 classes"):
        check_labels(Labels({"d": ("bank",)}), taxonomy=taxonomy)


def test_a_file_may_be_named_without_its_folder_or_ending():
    labels = Labels({"a": ("x",), "b.txt": ("x",), "c": ("x",)})
    known = ["in/a.pdf", "in/b.txt", "c.pdf", "c.docx"]
    assert list(check_labels(labels, known).complete) == ["in/a.pdf", "in/b.txt"]


@pytest.mark.parametrize(("first", "last"), [("law", "Law"), ("justice", "L.1"), ("Law", "http://x/12")])
def test_the_last_decision_counts_however_the_class_is_spelt(write, first, last):
    rows = f"1,{first},reject\n1,{last},accept\n2,{first},accept\n2,{last},reject\n"
    assert read_labels(write("g.csv", "id,label,decision\n" + rows), TAXONOMY) == Labels(
        {}, {"1": ("http://x/12",)}, {"2": ("http://x/12",)}
    )


def test_the_last_decision_counts_in_any_case_without_a_taxonomy(write):
    path = write("g.csv", "id,label,decision\n1,law,reject\n1,Law,accept\n")
    assert read_labels(path) == Labels({}, {"1": ("Law",)})


def test_opposite_decisions_under_two_names_of_a_file_are_reported(caplog):
    labels = check_labels(Labels({}, {"a": ("x",)}, {"a.pdf": ("x",)}), ["a.pdf"])
    assert labels == Labels({}, {}, {"a.pdf": ("x",)})
    assert "both accepted and rejected for 1 document ('a.pdf')" in caplog.text
