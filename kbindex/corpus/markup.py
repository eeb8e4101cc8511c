"""Plain text, Markdown and HTML documents, and XML parsing for the other readers."""

import re
from collections.abc import Iterable

from lxml import etree

from kbindex.corpus.document import Document
from kbindex.corpus.files import MAX_TEXT, PROSE_ENCODINGS, File
from kbindex.corpus.tables import clean

MAX_TAGS = 10_000_000
"""In one XML or HTML file, whose tree takes 100 to 200 bytes of memory a tag."""

Element = etree._Element

_NOT_CONTENT = ("head", "script", "style", "noscript", "template", "svg", "nav", "footer", "select", "button")
_INLINE = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|"
    "strong|sub|sup|time|tt|u|var|wbr"
)
_PARAGRAPH_END = "\u2029"
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(\w[\w -]*:.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)


def read_plain(file: File) -> Document:
    return Document(file.id, _prose(file))


def read_markdown(file: File) -> Document:
    """Front matter gives the title. The rest of it is left out, since it often holds the labels."""
    from markdown_it import MarkdownIt

    text = _prose(file)
    front = _FRONT_MATTER.match(text)
    title = re.search(r"^title:(.*)", front[1], re.MULTILINE) if front else None
    html = MarkdownIt().enable("table").render(text[front.end() :] if front else text)
    return _html_document(file, html, title[1].strip().strip("\"'") if title else "")


def read_html(file: File) -> Document:
    return _html_document(file, _prose(file))


def _prose(file: File) -> str:
    return clean(file.text(MAX_TEXT, PROSE_ENCODINGS))


def _html_document(file: File, html: str, title: str = "") -> Document:
    content = html.encode()
    _count_tags(file, content)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(content or b" ", parser)
    if any("depth" in entry.message for entry in parser.error_log):
        raise file.error("has tags nested more than 2,048 deep; save it as text")
    if root is None:
        return Document(file.id, "", title)
    headings = (one_line(element) for path in ("head/title", ".//h1") for element in root.iterfind(path))
    title = title or next(filter(None, headings), "")
    etree.strip_elements(root, *_NOT_CONTENT, with_tail=False)
    main = root.find(".//main")
    body = main if main is not None and one_line(main) else root
    pieces = []
    for event, element in etree.iterwalk(body, events=("start", "end")):
        pieces.append("" if _INLINE.fullmatch(str(element.tag)) else _PARAGRAPH_END)
        pieces.append((element.text if event == "start" else element is not body and element.tail) or "")
    return titled(
        file.id, (" ".join(block.split()) for block in "".join(pieces).split(_PARAGRAPH_END)), title
    )


def titled(id: str, paragraphs: Iterable[str], title: str = "", language: str | None = None) -> Document:
    """A document of these paragraphs, without the first if it only repeats the title."""
    title, filled = clean(title), [text for paragraph in paragraphs if (text := clean(paragraph))]
    return Document(id, "\n\n".join(filled[filled[:1] == [title] :]), title, language)


def one_line(element: Element) -> str:
    return clean(" ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split()))


def parse_xml(file: File, content: bytes) -> Element:
    """The root element. Entities are never fetched from another file or the network."""
    _count_tags(file, content)
    parser = etree.XMLParser(no_network=True, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise file.error(f"is not well-formed XML: {error.msg}") from error


def _count_tags(file: File, content: bytes) -> None:
    if content.count(b"<") > MAX_TAGS:
        raise file.error(f"has more than {MAX_TAGS:,} tags; split it, or save it as text")
