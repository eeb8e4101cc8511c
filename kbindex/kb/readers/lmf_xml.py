"""Streaming WN-LMF's XML into rows, without loading a DTD or an external entity."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import polars as pl
from lxml import etree

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.names import known_language, slug
from kbindex.kb.records import BLOCK, Reading, Source, frame
from kbindex.kb.spool import Spool

FIELDS = {
    "synset": ("id", "ili", "pos", "members"),
    "sense": ("id", "synset", "entry", "lemma", "pos", "n", "rank"),
    "count": ("id", "text"),
    "gloss": ("synset", "language", "text"),
    "relation": ("synset", "type", "target"),
    "external": ("id",),
}
_ENTITIES: Any = "internal"
_UNUSED = {"Example": "examples", "Form": "inflected and variant forms", "Pronunciation": "pronunciations"}


def lexicons(file: File, reading: Reading) -> Iterator["LmfLexicon"]:
    """The file's lexicons, each as soon as its end is read."""
    if (version := re.search(rb"WN-LMF-(?:relaxed-)?(\d+)\.", file.head)) and version[1] != b"1":
        raise UserError(f"{file.path} is in a newer WN-LMF than 1.x; upgrade kbclassify")
    # A relaxed file is one part of its lexicon, and must not replace the others.
    target: Any = _Target(reading, f"/{slug(file.name.removesuffix('.xml'))}" * (b"-relaxed-" in file.head))
    parser = etree.XMLParser(target=target, load_dtd=False, no_network=True, resolve_entities=_ENTITIES)
    try:
        for chunk in file.chunks():
            parser.feed(chunk)
            target.flush()
            while len(target.lexicons) > 1:
                yield target.lexicons.pop(0)
        parser.close()
        # With a target, lxml lets some errors pass, among them an entity that it did not load.
        if errors := parser.feed_error_log.filter_from_errors():
            raise _malformed(file, errors[0].line, errors[0].message)
    except etree.XMLSyntaxError as error:
        raise _malformed(file, error.lineno, str(error.msg)) from error
    except _Invalid as error:
        raise UserError(f"{file.path}: {error}; mend the file") from error
    yield from target.lexicons


def _malformed(file: File, line: int | None, message: str) -> UserError:
    cause = re.sub(r", line \d+, column \d+$", "", message).strip()
    return UserError(f"{file.path}, line {line}: {cause}; mend the XML or copy it again")


class _Invalid(Exception):
    """Well-formed XML that is not WN-LMF."""


class LmfLexicon:
    """A lexicon as the file has it. Its rows have the columns of `FIELDS`, and lie in a spool."""

    def __init__(self, attributes: Mapping[str, str], part: str, spool: Spool) -> None:
        self.id, self._spool = attributes["id"], spool
        language = known_language(attributes["language"])
        if language is None:
            raise _Invalid(
                f"lexicon {self.id} has the language {attributes['language']!r}, not a code such as en"
            )
        self.language = language
        label, licence, url = (attributes.get(key, "") for key in ("label", "license", "url"))
        self.name = self.extends = _name(self.id, attributes)
        self.source = Source(self.name + part, label, licence, url)
        self.requires: dict[str, str] = {}

    def blocks(self, table: str) -> Iterator[pl.DataFrame]:
        held = []
        for block in self._spool.read((self, table)):
            held.append(block)
            if sum(map(len, held)) >= BLOCK:
                yield pl.concat(held)
                held.clear()
        if held:
            yield pl.concat(held)

    def rows(self, table: str, *columns: str | pl.Expr) -> pl.DataFrame:
        blocks = chain([frame([], FIELDS[table])], self.blocks(table))
        return pl.concat(block.select(columns) for block in blocks)


class _Target:
    """What lxml calls as it parses. It builds no tree, and has no `end`, which would double the calls."""

    def __init__(self, reading: Reading, part: str) -> None:
        self._reading, self._part = reading, part
        self._place = 0
        self.lexicons: list[LmfLexicon] = []
        self._rows: dict[str, list[Any]] = {table: [] for table in FIELDS}
        self._relation, self._sense = self._rows["relation"].extend, self._rows["sense"].extend
        self._owner: str | None = None
        self._entry: str | None = None
        self._lemma: str | None = None
        self._pos: str | None = None
        self._texts: list[str] = []
        self.data = self._texts.append
        self._awaiting_text: tuple[str, int, tuple[str | None, ...]] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._awaiting_text:
            self._take_text()
        try:  # the commonest elements come first
            if tag == "SynsetRelation" or tag == "SenseRelation":
                self._relation(
                    (self._owner or attributes["source"], attributes["relType"], attributes["target"])
                )
            elif tag == "Sense":
                self._owner, self._place = attributes["id"], self._place + 1
                synset, stated = attributes["synset"], attributes.get("n")
                self._sense((self._owner, synset, self._entry, self._lemma, self._pos, stated, self._place))
            elif tag == "Lemma":
                self._lemma, self._pos = attributes["writtenForm"], attributes.get("partOfSpeech")
            elif tag == "LexicalEntry":
                self._entry, self._lemma, self._place = attributes["id"], "", 0
            elif tag == "Synset":
                self._owner, get = attributes["id"], attributes.get
                self._rows["synset"].extend((self._owner, get("ili"), get("partOfSpeech"), get("members")))
            elif tag == "Definition":
                self._awaiting_text = (
                    "gloss",
                    len(self._texts),
                    (self._owner, attributes.get("language") if attributes else None),
                )
            else:
                self._rare(tag, attributes)
        except KeyError as name:
            place = f" at {self._owner or self._entry}" if self._owner or self._entry else ""
            raise _Invalid(f"a <{tag}>{place} has no {name} attribute") from None

    def _rare(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("Lexicon", "LexiconExtension"):
            self.flush()
            self.lexicons.append(LmfLexicon(attributes, self._part, self._reading.spool))
        elif not self.lexicons:
            return
        elif tag in _UNUSED:
            self._reading.skip(_UNUSED[tag])
        elif tag == "Count":
            self._awaiting_text = "count", len(self._texts), (self._owner,)
        elif tag == "ExternalLexicalEntry":
            self._entry, self._lemma, self._pos = attributes["id"], None, None
        elif tag in ("ExternalSynset", "ExternalSense"):
            self._owner = attributes["id"]
            self._rows["external"].append(self._owner)
        elif tag in ("Extends", "Requires"):
            other = attributes.get("ref") or attributes["id"]
            self.lexicons[-1].requires[other] = _name(other, attributes)
            if tag == "Extends":
                self.lexicons[-1].extends = _name(other, attributes)

    def _take_text(self) -> None:
        if self._awaiting_text:
            table, start, fields = self._awaiting_text
            self._rows[table].extend((*fields, "".join(self._texts[start:])))
        self._awaiting_text = None

    def flush(self) -> None:
        """Park the rows so far. Entries come before the synsets that they name, so none is resolved yet."""
        if not self._awaiting_text:
            self._texts.clear()
        for table, rows in self._rows.items():
            if rows and not self.lexicons:
                raise _Invalid("there are entries or synsets outside any <Lexicon>")
            if rows:
                self._reading.spool.add((self.lexicons[-1], table), frame(rows, FIELDS[table]))
                rows.clear()

    def close(self) -> None:
        self._take_text()
        self.flush()


def _name(lexicon: str, attributes: Mapping[str, str]) -> str:
    return slug(f"{lexicon} {attributes.get('version', '')}")
