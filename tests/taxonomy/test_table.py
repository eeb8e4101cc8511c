import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from classifier import Class, ClassColumns, read_taxonomy
from kbindex import UserError


def test_every_column(write):
    content = """Our classes;;
ID;Label EN;name (DE);Synonyms_en;Description;Parent;Senses;Excluded terms;Exclude
007;Energy;Energie;power|fuel;All kinds;;;;yes
8;Wind AND (off/on)shore "parks";;turbine, rotor;;Energy;i1 i2;breeze|gale;no
"""
    taxonomy = read_taxonomy(write("c.csv", content, "utf-16"))
    names = {"en": "Energy", "de": "Energie"}
    assert taxonomy.groups == (Class("007", names, {"en": ("power", "fuel")}, {"und": "All kinds"}),)
    assert taxonomy.classes == (
        Class(
            "8",
            {"en": 'Wind AND (off/on)shore "parks"'},
            {"en": ("turbine", "rotor")},
            parents=("007",),
            senses=("i1", "i2"),
            excluded_terms=("breeze", "gale"),
        ),
    )


@pytest.mark.parametrize(
    "content",
    [
        "uri,label_en,label_fr\n<http://x/1>,law,droit\n",
        "Class No,label_en,name_fr,category\nhttp://x/1,law,droit,other\n",
        "id,en,fr\nhttp://x/1,law,droit\n",
        "id,language,label\nhttp://x/1,en,law\nhttp://x/1,fra,droit\n",
    ],
)
def test_names_per_language(write, content):
    assert read_taxonomy(write("c.csv", content)).classes == (
        Class("http://x/1", {"en": "law", "fr": "droit"}),
    )


@pytest.mark.parametrize("title", ["", "Vocabulary\n"])
def test_annif_tsv(write, title):
    path = write("c.tsv", title + '<http://x/1>\tLanguage\t4.1\n<http://x/2>\t"New" media\n')
    assert read_taxonomy(path).classes == (
        Class("http://x/1", {"und": "Language"}, notation="4.1"),
        Class("http://x/2", {"und": '"New" media'}),
    )


def test_a_class_may_be_named_like_a_column(write):
    assert list(read_taxonomy(write("c.csv", "sport\nlanguage\nname\n")).columns) == [
        "sport",
        "language",
        "name",
    ]


def test_an_outline_in_excel(workbook):
    rows = [
        ["Topics, last updated in May"],
        [
            "Code-URI",
            "Level1/Code",
            "Level2/Code",
            "RetiredDate",
            "Name (en-GB)",
            "Name (en-US)",
            "Name (se)",
        ],
        ["http://x/1", "t:1", None, None, "labour", "labor", "arbete"],
        ["http://x/2", None, "t:2", "2017-07-04", "old"],
        ["http://x/3", None, "t:3", None, "strike", "strike"],
    ]
    assert read_taxonomy(workbook("c.xlsx", rows)).classes == (
        Class("http://x/1", {"en": "labour", "sv": "arbete"}, {"en": ("labor",)}),
        Class("http://x/3", {"en": "strike"}, parents=("http://x/1",)),
    )


def test_columns_named_by_option(write):
    path = write("c.csv", "Nr,Heading (de),Above\n1,Recht,\n2,Strafrecht,1\n")
    with pytest.raises(UserError, match="--class-name-column"):
        read_taxonomy(path)
    taxonomy = read_taxonomy(path, ClassColumns("nr", "Heading", "above"))
    assert taxonomy.classes[1] == Class("2", {"de": "Strafrecht"}, parents=("1",))


def test_a_row_without_a_name(write):
    with pytest.raises(UserError, match="row 3: has no class name"):
        read_taxonomy(write("c.csv", "id,label\n1,a\n2,\n"))


NAMES = st.text('abÄé /()[]"*,;AND', min_size=1).map(lambda name: " ".join(name.split())).filter(bool)


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(NAMES, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_name_is_just_text(write, names, separator):
    rows = [
        ("id", "label_en"),
        *((f"0{n}", '"' + name.replace('"', '""') + '"') for n, name in enumerate(names)),
    ]
    taxonomy = read_taxonomy(write("c.csv", "\n".join(map(separator.join, rows))))
    assert taxonomy.classes == tuple(Class(f"0{n}", {"en": name}) for n, name in enumerate(names))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("header", ["Kategorien", "Catégories", "Category name", "Class names", "Categorías"])
def test_the_header_of_one_column_is_no_class(write, header, encoding):
    path = write("c.csv", f"{header}\nSport\nMusik\n", encoding)
    assert list(read_taxonomy(path).columns) == ["Sport", "Musik"]


@pytest.mark.parametrize(("column", "remedy"), [("exclude", "'excluded_terms'"), ("deprecated", "a date")])
def test_only_a_clear_yes_takes_a_class_away(write, column, remedy):
    rows = f"label,{column}\nlaw,No\nart,X\nmusic,TRUE\n"
    assert list(read_taxonomy(write("c.csv", rows)).columns) == ["law"]
    with pytest.raises(UserError, match=f"row 5: 'video games' is not yes or no.*{remedy}"):
        read_taxonomy(write("c.csv", rows + "sport,video games\n"))


def test_a_language_may_be_missing_or_named(write):
    path = write("c.csv", "id,language,label\n1,NA,law\n1,German,Recht\n")
    assert read_taxonomy(path).classes == (Class("1", {"und": "law", "de": "Recht"}),)
