"""The Open Multilingual Wordnet's tab files: lemmas and definitions on WordNet 3.0 offsets."""

import re
from collections.abc import Iterator

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.names import NO_LANGUAGE, known_language, slug
from kbindex.kb.readers.offsets import KEY, offset_ids
from kbindex.kb.readers.tabs import tab_rows
from kbindex.kb.records import OTHER_LANGUAGE, Part, Reading, Source

MISLABELLED = {("wn-wikt-arb.tab", "arn"): "arb"}
"""By file name and code: Wiktionary's Arabic file calls itself Mapudungun, in its header and its rows."""

PLACEHOLDERS = ["GAP!", "PSEUDOGAP!"]
"""These stand where a language has no word for a synset."""

_HEADER = re.compile(r"\s*#([^\t\n]*)\t *([*\w-]+) *(?:\t([^\t\n]*))?(?:\t([^\t\n]*))?")
_ROW = re.compile(rb"(\A|[\r\n])\d{8}-[nvars]\W+(\S+:)?(lemma|def|exe)\b")


def recognises(file: File) -> bool:
    if file.head.startswith(b"#") and b"\t" in file.head.splitlines()[0]:
        return file.name.endswith(".tab") or bool(_ROW.search(file.head))
    return bool((_ROW.search if file.name.endswith(".tab") else _ROW.match)(file.head))


def read(file: File, reading: Reading) -> Iterator[Part]:
    text = file.text.read()
    header = _HEADER.match(text)
    if not header:
        raise UserError(
            f"{file.path}, line 1: expected a header of '# name', language, address and licence, "
            "separated by tabs"
        )
    label, tag, url, licence = (field.strip() for field in header.groups(""))
    tag = MISLABELLED.get((file.name, tag), tag)
    columns = {"key": KEY, "type": ".", "value": "", "text": ""}
    rows = tab_rows(file.path, text, columns, "an offset such as 02084071-n, a type and a value")
    kept = {}
    for name, count in rows["type"].value_counts(sort=True).iter_rows():
        prefix, _, kind = name.partition(":") if ":" in name else (tag, "", name)
        language = known_language(MISLABELLED.get((file.name, prefix), prefix))
        if kind not in ("lemma", "def"):
            reading.skip("examples, roots and inflected forms", count)
        elif language is None:
            reading.skip(NO_LANGUAGE, count)
        elif kind == "def" and language != known_language(tag):
            reading.skip("copies of another wordnet's glosses", count)
        elif not reading.wants(language):
            reading.skip(OTHER_LANGUAGE, count)
        else:
            kept[name] = language
    if kept:
        rows = rows.filter(pl.col("type").is_in(kept)).with_columns(language=pl.col("type").replace(kept))
        yield Part(Source(slug(f"{label} {tag}"), label, licence, url), _tables(rows, reading))


def _tables(rows: pl.DataFrame, reading: Reading) -> dict[str, pl.DataFrame]:
    is_lemma = pl.col("type").str.ends_with("lemma")
    lemma = pl.col("value").str.replace_all(r"[_\s]+", " ").str.strip_chars()
    rows = rows.select(
        "language",
        synset=offset_ids(rows["key"], "3.0"),
        pos=pl.col("key").str.tail(1).replace("s", "a"),
        is_lemma=is_lemma,
        text=pl.when(is_lemma).then(lemma).otherwise(pl.coalesce(pl.col("text").replace("", None), "value")),
    )
    rows = reading.keep(rows, ~pl.col("synset").str.contains("@"), "rows on offsets that WordNet 3.0 lacks")
    rows = reading.keep(rows, ~pl.col("text").is_in(["", *PLACEHOLDERS]), "placeholders and empty values")
    rows = reading.keep(rows, pl.struct(pl.all()).is_first_distinct(), "repeated rows")
    return {
        "synset": rows.select("synset", "pos").unique("synset", maintain_order=True),
        "sense": rows.filter("is_lemma").rename({"text": "lemma"}),
        "gloss": rows.filter(~pl.col("is_lemma")),
    }
