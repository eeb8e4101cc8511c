import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier import Taxonomy, named_classes, read_taxonomy
from kbindex import UserError


def test_a_list_of_names(write):
    path = write("c.txt", "- Santé\r\n\r\n arts,  culture \r\nR&D (EU)\r\nSanté", "cp1252")
    expected = Taxonomy.of(["Santé", "arts, culture", "R&D (EU)"])
    assert read_taxonomy(path) == named_classes(["Sante\u0301 ", "arts, culture", "R&D (EU)", ""]) == expected


def test_a_table_saved_as_text(write):
    assert list(read_taxonomy(write("c.txt", "id\tlabel_en\r\n1\tlaw\r\n", "utf-16")).columns) == ["1"]


def test_a_row_for_each_parent(write, caplog):
    taxonomy = read_taxonomy(write("c.csv", "id,label,parent\n1,law,\n2,tax law,LAW\n2,tax law,Money\n"))
    assert taxonomy.classes[1].parents == ("1", "Money")
    assert [group.id for group in taxonomy.groups] == ["Money"]
    assert "no row for 1 parent ('Money')" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", "id,label\n1,a\n1,b\n", r"different classes share 1 id \('1'\)"),
        ("c.csv", "id,label,parent\n1,a,\n2,a,\n3,b,a\n", "the parent 'a' names 2 classes"),
        ("c.csv", "id,label\n", "holds no class"),
        ("c.pdf", "a", "not read as classes"),
    ],
)
def test_mistakes(write, name, content, message):
    with pytest.raises(UserError, match=message):
        read_taxonomy(write(name, content))


PIECES = [
    "id",
    "label",
    "_en",
    "parent",
    "level1",
    "lang",
    "exclude",
    ",",
    "\t",
    "\n",
    '"',
    "<http://x>",
    "<RECORD>",
]


@settings(derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["txt", "csv", "tsv", "ttl", "xml", "xlsx"]),
    st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=25).map("".join),
)
def test_any_text_gives_a_sound_taxonomy_or_a_user_error(write, ending, content):
    with contextlib.suppress(UserError):
        taxonomy = read_taxonomy(write(f"c.{ending}", content))
        ids = [node.id for node in (*taxonomy.classes, *taxonomy.groups)]
        assert len(set(ids)) == len(ids)
        assert all(class_.name() and set(class_.parents) <= set(ids) for class_ in taxonomy.classes)


@pytest.mark.parametrize(("name", "header"), [("c.txt", ""), ("c.csv", ""), ("c.csv", "label\n")])
def test_names_that_differ_only_in_case_are_one_class(write, caplog, name, header):
    names = ["Sport", "Maße", "SPORT", "Masse"]
    taxonomy = read_taxonomy(write(name, header + "\n".join(names)))
    assert "merged 1 class ('SPORT')" in caplog.text
    assert taxonomy == named_classes(names) == Taxonomy.of(["Sport", "Maße", "Masse"])
