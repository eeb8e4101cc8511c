"""Princeton WordNet's database files."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, starmap
from pathlib import PurePath
from typing import Any

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.offsets import WORDNET_30, offset_ids
from kbindex.kb.records import Part, Source, frame

DATA = {"data.adj": "a", "data.adv": "r", "data.verb": "v", "data.noun": "n"}
INDEXES = {name.replace("data", "index"): pos for name, pos in DATA.items()}
FILES = {*DATA, *INDEXES, "index.sense"}

POINTERS = {
    "!": "antonym",
    "@": "hypernym",
    "@i": "instance_hypernym",
    "~": "hyponym",
    "~i": "instance_hyponym",
    "#m": "holo_member",
    "#s": "holo_substance",
    "#p": "holo_part",
    "%m": "mero_member",
    "%s": "mero_substance",
    "%p": "mero_part",
    "=": "attribute",
    "+": "derivation",
    ";c": "domain_topic",
    "-c": "has_domain_topic",
    ";r": "domain_region",
    "-r": "has_domain_region",
    ";u": "exemplifies",
    "-u": "is_exemplified_by",
    "*": "entails",
    ">": "causes",
    "^": "also",
    "$": "similar",
    "&": "similar",
    "<": "participle",
    "\\": "pertainym",
}

EXAMPLES = r'(?:^|\s*[;:]\s*(?:e\.g\.,?\s*)?|,\s*e\.g\.,?\s*)".*|,?\s+"[^"]*(?: [^" ]+){3}"\s*(?:;.*)?$'
"""Quoted examples follow a semicolon or colon; where that was forgotten, their length gives them away."""

_SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def recognises(file: File) -> bool:
    return file.name in FILES


class Databases:
    """Collects each folder's files, which only together make a wordnet."""

    def __init__(self) -> None:
        self._folders: dict[PurePath, dict[str, bytes]] = {}

    def read(self, file: File) -> Iterable[Part]:
        self._folders.setdefault(file.path.parent, {})[file.name] = file.stream.read()
        return ()

    def finish(self) -> Iterator[Part]:
        return starmap(_wordnet, self._folders.items())


def _wordnet(folder: PurePath, contents: Mapping[str, bytes]) -> Part:
    if missing := [name for name in DATA if name not in contents]:
        raise UserError(f"{folder}: {missing[0]} is missing; import the whole folder of WordNet's database")
    stated = re.search(rb"WordNet (\d[\w.+]*) Copyright", contents["data.noun"][:4000])
    if not stated:
        raise UserError(
            f"{folder / 'data.noun'}: no line such as 'WordNet 3.0 Copyright' states the version, "
            "without which offsets mean nothing; restore the file's header"
        )
    version = stated[1].decode()
    synsets: list[str] = []
    senses: list[str] = []
    relations: list[str] = []
    for name, pos in DATA.items():
        for key, lemmas, pointers, gloss in _lines(folder / name, contents[name], _synset, pos):
            synsets += key, pos, gloss
            for lemma in lemmas:
                senses += key, lemma
            for kind, target in pointers:
                relations += key, kind, target
    keys = frame(synsets, ["synset", "pos", "text"])
    tables = {
        "synset": keys.select("synset", "pos"),
        "sense": _with_frequencies(frame(senses, ["synset", "lemma"]), folder, contents),
        "gloss": keys.select("synset", pl.col("text").str.replace(EXAMPLES, "").str.strip_chars(" ;"))
        .filter(pl.col("text") != "")
        .with_columns(language=pl.lit("en")),
        "relation": frame(relations, ["synset", "type", "target"]),
    }
    lost = tables["relation"].join(keys, left_on="target", right_on="synset", how="anti")
    if len(lost):
        raise UserError(
            f"{folder}: synset {lost[0, 'synset']} points to {lost[0, 'target']}, which is not there; "
            "a data file is cut short or from another version, so copy them again"
        )
    ids = _ids(keys, version)
    renamed = pl.col("^(synset|target)$").replace_strict(keys["synset"], ids, return_dtype=pl.String)
    source = Source(
        f"wordnet-{version}",
        f"Princeton WordNet {version}",
        f"WordNet {version} licence",
        "https://wordnet.princeton.edu/",
    )
    return Part(source, {table: rows.with_columns(renamed) for table, rows in tables.items()})


def _ids(keys: pl.DataFrame, version: str) -> pl.Series:
    # Patched editions of 3.0 have other offsets, but the same synsets in the same order.
    if version == "3.0" and Counter(keys["pos"]) == WORDNET_30:
        return "i" + pl.int_range(1, len(keys) + 1, eager=True).cast(pl.String)
    return offset_ids(keys["synset"], version)


def _lines(path: PurePath, content: bytes, parse: Callable[[str, str], Any], pos: str) -> Iterator[Any]:
    for number, line in enumerate(content.removeprefix(BOM_UTF8).splitlines(), 1):
        if line.strip() and not line.startswith(b" "):
            try:
                yield parse(line.decode(), pos)
            except (ValueError, LookupError) as error:
                raise UserError(f"{path}, line {number}: not in WordNet's format; copy it again") from error


def _synset(line: str, pos: str) -> tuple[str, list[str], list[tuple[str, str]], str]:
    head, gloss = line.split("|", 1)
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    pointers = [
        (POINTERS[fields[at]], f"{fields[at + 1]}-{fields[at + 2].replace('s', 'a')}")
        for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    ]
    return f"{int(fields[0]):08}-{pos}", fields[4:end:2], pointers, gloss.strip()


def _tagged_sense(line: str, _: str) -> tuple[str, str, int, int]:
    key, offset, rank, count = line.split()
    lemma, kind = key.rsplit("%", 1)
    return f"{offset}-{_SENSE_KEY_POS[kind[0]]}", lemma, int(rank), int(count)


def _ranked_senses(line: str, pos: str) -> list[tuple[str, str, int, None]]:
    fields = line.split()
    return [(f"{at}-{pos}", fields[0], rank, None) for rank, at in enumerate(fields[-int(fields[2]) :], 1)]


def _with_frequencies(senses: pl.DataFrame, folder: PurePath, contents: Mapping[str, bytes]) -> pl.DataFrame:
    if "index.sense" in contents:
        rows = _lines(folder / "index.sense", contents["index.sense"], _tagged_sense, "")
    else:  # some distributions package it apart; the other indexes still give the order
        rows = (
            row
            for name, pos in INDEXES.items()
            for ranked in _lines(folder / name, contents.get(name, b""), _ranked_senses, pos)
            for row in ranked
        )
    frequencies = frame([*chain.from_iterable(rows)], ["synset", "key", "rank", "count"]).unique(
        ["synset", "key"], keep="first"
    )
    lemma = pl.col("lemma").str.replace(r"\((a|p|ip)\)$", "")
    return (
        senses.with_columns(lemma.str.replace_all("_", " "), key=lemma.str.to_lowercase())
        .join(frequencies, ["synset", "key"], "left", maintain_order="left")
        .with_columns(pl.col("count").replace(0, None), language=pl.lit("en"))
    )
