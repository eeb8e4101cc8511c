"""TEI documents, such as those of the JRC-Acquis with their EuroVoc codes."""

import html.entities
import re

from lxml import etree

from kbindex.corpus.files import MAX_TEXT, File
from kbindex.corpus.markup import Element, one_line, parse_xml, titled
from kbindex.corpus.records import Record, stated_language

EUROVOC = "http://eurovoc.europa.eu/"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_BLOCKS = ("{*}p", "{*}head", "{*}l", "{*}item", "{*}cell", "{*}ab")


def read_tei(file: File) -> list[Record]:
    root = parse_xml(file, file.read(MAX_TEXT))
    texts = list(root.iter("{*}TEI.2", "{*}TEI"))
    if not texts and etree.QName(root).localname != "teiCorpus":
        kind = etree.QName(root).localname
        raise file.error(
            f"is XML of a kind that is not read (<{kind}>); convert it to TEI, CSV or JSON Lines"
        )
    ids = [file.id] if len(texts) == 1 else [f"{file.id}:{n}" for n in range(1, len(texts) + 1)]
    try:
        return [_record(text, id) for text, id in zip(texts, ids, strict=True)]
    except ValueError as error:
        raise file.error(str(error)) from error


def _record(tei: Element, unnamed: str) -> Record:
    blocks = (block for text in tei.iterfind("{*}text") for block in text.iter(*_BLOCKS))
    paragraphs = [_text(block) for block in blocks if next(block.iterancestors(*_BLOCKS), None) is None]
    titles = [*tei.iterfind("{*}teiHeader//{*}titleStmt/{*}title"), *tei.iterfind("{*}text/{*}body/{*}head")]
    title = next((text for text in map(_text, titles) if not text.startswith("JRC-ACQUIS")), "")
    language = stated_language(tei.get("lang") or tei.get(_XML + "lang") or "")
    codes = [
        EUROVOC + code if element.get("scheme", "").lower() == "eurovoc" and code.isdecimal() else code
        for element in tei.iterfind("{*}teiHeader//{*}classCode")
        if (code := one_line(element))
    ]
    id = tei.get("id") or tei.get(_XML + "id") or unnamed
    return Record(titled(id, paragraphs, title, language), tuple(codes))


def _text(element: Element) -> str:
    """The JRC-Acquis writes some entities as ``%quot%``."""
    return re.sub(r"%([A-Za-z]{2,8})%", _entity, one_line(element))


def _entity(match: re.Match[str]) -> str:
    return html.entities.html5.get(match[1] + ";", match[0])
