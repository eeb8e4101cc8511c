"""Saved replies of BabelNet's HTTP API: `getSynset` and `getOutgoingEdges`, as JSON or JSON Lines."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import PurePath
from typing import Any

import orjson
import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.names import slug, with_language_codes
from kbindex.kb.readers.offsets import offset_ids
from kbindex.kb.readers.wndb import POINTERS
from kbindex.kb.records import BLOCK, Part, Reading, Source, frame

MAX_JSON = 100_000_000
"""Characters of one JSON value, which is parsed whole."""

_VERSIONS = {"WN_30": "3.0", "WN_31": "3.1"}
_GROUPS = {"HYPERNYM", "HYPONYM", "MERONYM", "HOLONYM"}
_FIELDS = {
    "synset": ("alias", "named", "version", "key"),
    "sense": ("synset", "language", "lemma", "count"),
    "gloss": ("synset", "language", "text"),
    "relation": ("synset", "type", "target"),
}


def recognises(file: File) -> bool:
    signs = rb'"(senses|glosses|wnOffsets|synsetID|pointer)"\s*:|\A\{\s*"message"\s*:'
    return file.head.startswith((b"{", b"[")) and bool(re.search(signs, file.head))


def source_for(path: PurePath) -> Source:
    """Replies do not say which dump they belong to, so it is named after its file or folder."""
    stem = re.sub(r"(\.(jsonl?|ndjson|nt|ttl|rdf|gz|xz|bz2|tar|zip))+$", "", path.name.lower())
    name = slug(stem if "babelnet" in stem else f"babelnet {stem}")
    return Source(name, "BabelNet", "BabelNet's licence: do not pass this data on", "https://babelnet.org/")


def babelnet_tables(tables: Mapping[str, pl.DataFrame], reading: Reading) -> dict[str, pl.DataFrame]:
    """Tidy rows in the shape of `_FIELDS`. They keep BabelNet's ids, which the synset rows make aliases."""
    synsets = tables["synset"].with_columns(synset="alias", pos=pl.col("alias").str.tail(1))
    for version in synsets["version"].drop_nulls().unique():
        linked = offset_ids(synsets["key"], version)
        synsets = synsets.with_columns(
            synset=pl.when(pl.col("version") == version).then(linked).otherwise("synset")
        )
    # Wikipedia's titles tell senses apart by a qualifier, which is no part of the word.
    lemma = pl.col("lemma").str.replace_all("_", " ").str.replace(r"(.) \([^()]*\)$", "$1").str.strip_chars()
    result = {"synset": synsets, "relation": tables["relation"].unique(maintain_order=True)}
    for table, text in {"sense": lemma, "gloss": pl.col("text").str.strip_chars()}.items():
        rows = with_language_codes(tables[table].with_columns(text), reading)
        rows = reading.keep(rows, pl.col("^(lemma|text)$") != "", "empty values")
        result[table] = rows.group_by(pl.exclude("count"), maintain_order=True).max()
    return result


class Replies:
    """Reads the replies under one path. A folder may hold a small file for each, so rows are pooled."""

    def __init__(self, path: PurePath, reading: Reading) -> None:
        self._path, self._reading = path, reading
        self._rows: dict[str, list[Any]] = {table: [] for table in _FIELDS}

    def read(self, file: File) -> Iterator[Part]:
        # A list of edges does not say whose they are: the synset's before it, or the one in the file's name.
        named = re.search(r"bn(?:%3a|\W|_)?(\d{8}[nvar])", f"{file.path.parent.name} {file.name}".lower())
        owner = f"bn:{named[1]}" if named else None
        for line, value in _values(file):
            try:
                owner = self._add(value, owner)
            except (LookupError, TypeError, AttributeError, ValueError) as error:
                cause = f"{error} is missing" if isinstance(error, KeyError) else error
                raise UserError(
                    f"{file.path}, line {line}: not a getSynset or getOutgoingEdges reply ({cause})"
                ) from error
            if max(map(len, self._rows.values())) >= 4 * BLOCK:
                yield from self.finish()

    def finish(self) -> Iterator[Part]:
        if any(self._rows.values()):
            try:
                tables = {table: frame(self._rows[table], fields) for table, fields in _FIELDS.items()}
            except (TypeError, OverflowError) as error:
                raise UserError(
                    f"{self._path}: a lemma, gloss or language is not a string; mend it"
                ) from error
            self._rows = {table: [] for table in _FIELDS}
            yield Part(source_for(self._path), babelnet_tables(tables, self._reading))

    def _add(self, value: Any, owner: str | None) -> str | None:
        if isinstance(value, list):
            if value and isinstance(value[0], dict) and "pointer" in value[0]:
                if not owner:
                    raise ValueError(
                        "edges must follow their synset, or be in a file named like bn_00000001n.json"
                    )
                for edge in value:
                    self._rows["relation"] += owner, _relation(edge["pointer"]), edge["target"]
                return owner
            for item in value:
                owner = self._add(item, owner)
            return owner
        if "message" in value:
            self._reading.skip("error replies")
            return None
        if "edges" in value and "senses" not in value:
            return self._add(value["edges"], value["id"])
        return self._add(value.get("edges") or [], self._add_synset(value))

    def _add_synset(self, reply: dict[str, Any]) -> str | None:
        senses = [sense.get("properties", sense) for sense in reply["senses"]]
        if not senses and not reply.get("id"):
            self._reading.skip("replies without a sense, and so without an id")
            return None
        synset = str(senses[0]["synsetID"]["id"] if senses else reply["id"])
        links = [
            (_VERSIONS[offset["version"]], f"{offset['id'][-9:-1]}-{offset['id'][-1]}")
            for offset in reply.get("wnOffsets") or ()
            if offset.get("version") in _VERSIONS and offset["id"].startswith("wn:")
        ]
        named = reply.get("synsetType") == "NAMED_ENTITY" or None
        self._rows["synset"] += synset, named, *min(links, default=(None, None))
        for sense in senses:
            count = max(int(sense.get("frequency") or 0), 0) or None
            self._rows["sense"] += synset, sense["language"], sense["fullLemma"], count
        for gloss in reply.get("glosses") or ():
            self._rows["gloss"] += synset, gloss["language"], gloss["gloss"]
        return synset


def _relation(pointer: dict[str, str]) -> str:
    group = pointer.get("relationGroup", "")
    return POINTERS.get(pointer.get("fSymbol", "")) or (group.lower() if group in _GROUPS else "related")


def _values(file: File) -> Iterator[tuple[int, Any]]:
    """The file's JSON values, each with the line it starts on: one a line, or else just one."""
    lines = enumerate(iter(lambda: file.text.readline(MAX_JSON), ""), 1)
    number, text = next((number, line) for number, line in lines if line.strip())
    try:
        orjson.loads(text)
    except orjson.JSONDecodeError:
        text += file.text.read(MAX_JSON - len(text))
    for number, text in chain([(number, text)], lines):  # noqa: B020
        if len(text) >= MAX_JSON:
            raise UserError(
                f"{file.path}: a JSON value is over {MAX_JSON // 10**6} MB; write one reply a line"
            )
        try:
            if not text.isspace():
                yield number, orjson.loads(text)
        except orjson.JSONDecodeError as error:
            line = number + error.lineno - 1
            raise UserError(
                f"{file.path}, line {line}: not JSON ({error.msg}); mend it or save it again"
            ) from error
