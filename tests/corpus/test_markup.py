import pytest

from kbindex import Document, read_documents


def test_html_gives_what_a_reader_sees(write):
    page = """<html lang="en"><head><title>Caf&eacute;  news</title><style>p {}</style></head><body>
    <nav>Home</nav><h1>Café news</h1><p>One <b>bo</b>ld
    word<script>hidden()</script>.<!-- note --></p><table><tr><td>a</td><td>b</td></tr></table>c<br>d
    <footer>Imprint</footer>"""
    expected = Document("a.html", "One bold word.\n\na\n\nb\n\nc\n\nd", "Café news")
    assert list(read_documents(write("a.html", page, "cp1252"))) == [expected]


def test_html_prefers_its_main_part(write):
    (document,) = read_documents(write("a.htm", "<div>Advert</div><main><p>Story</p></main>More"))
    assert document.text == "Story"


def test_markdown_drops_syntax_and_front_matter(write):
    source = (
        '---\r\ntitle: "Wind"\r\ntags: energy\r\n---\r\n## Part\r\n\r\nA *big* [turbine](http://x/solar).'
    )
    assert list(read_documents(write("a.md", source))) == [Document("a.md", "Part\n\nA big turbine.", "Wind")]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_an_empty_file_has_a_reason(write, name):
    assert list(read_documents(write(name, ""))) == [Document(name, "", problem="the document is empty")]
