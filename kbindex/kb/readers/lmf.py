"""WN-LMF 1.0 to 1.4: the Global WordNet Association's XML, with extensions and relaxed part files."""

from collections.abc import Iterator

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.files import File
from kbindex.kb.readers.lmf_xml import LmfLexicon, lexicons
from kbindex.kb.readers.names import with_language_codes
from kbindex.kb.records import Part, Reading

RANKED_SHARE = 0.05
"""Senses are in order of frequency if this share of them come before their predecessor in order of synset id.

Generated lexicons just list senses by synset; taking that for frequency would favour arbitrary senses.
"""


def recognises(file: File) -> bool:
    return file.head.startswith(b"<") and b"<LexicalResource" in file.head


def read(file: File, reading: Reading) -> Iterator[Part]:
    for lexicon in lexicons(file, reading):
        ids = _Ids(lexicon)
        for table, blocks in {
            "synset": _synsets(lexicon, ids, file),
            "sense": _senses(lexicon, ids, reading),
            "gloss": _glosses(lexicon, ids, reading),
            "relation": _relations(lexicon, ids, reading),
        }.items():
            yield from (Part(lexicon.source, {table: block}) for block in blocks)


class _Ids:
    """The synset behind each id of a lexicon's synsets and senses. Ids are long, so only hashes are kept."""

    def __init__(self, lexicon: LmfLexicon) -> None:
        self._lexicon = lexicon
        self._known = pl.DataFrame(schema={"id": pl.UInt64, "synset": pl.String})

    def add(self, rows: list[pl.DataFrame]) -> None:
        self._known = pl.concat([self._known, *rows]).filter(pl.col("id").is_first_distinct()).rechunk()

    def find(self, ids: pl.Series) -> pl.Series:
        hashes = ids.hash().to_frame("id")
        return hashes.join(self._known, "id", "left", maintain_order="left")["synset"].alias(ids.name)

    def synsets(self, ids: pl.Series) -> pl.Series:
        """Another file's id stays as it is, marked with the source that should have it."""
        found, lexicon = self.find(ids), self._lexicon
        if not found.has_nulls():
            return found
        source = pl.lit(lexicon.extends)
        for other in sorted(lexicon.requires, key=len):
            prefixed = ids.str.starts_with(f"{other}-") & ~ids.str.starts_with(f"{lexicon.id}-")
            source = pl.when(prefixed).then(pl.lit(lexicon.requires[other])).otherwise(source)
        return pl.select(pl.coalesce(found, pl.lit(ids) + "@" + source)).to_series()


def _synsets(lexicon: LmfLexicon, ids: _Ids, file: File) -> Iterator[pl.DataFrame]:
    known, seen = [], pl.Series(dtype=pl.UInt64)
    for block in lexicon.blocks("synset"):
        repeated = ~seen.append(block["id"].hash()).is_first_distinct().tail(len(block))
        if repeated.any():
            name = block["id"].filter(repeated)[0]
            raise UserError(f"{file.path}: two synsets have the id {name}; give each its own")
        # Own ids hold offsets, which mean nothing in another version, so they are marked with the source.
        block = block.with_columns(alias=pl.col("id") + f"@{lexicon.name}").with_columns(
            synset=pl.when(pl.col("ili").str.contains(r"^i\d+$")).then("ili").otherwise("alias")
        )
        if block["pos"].has_nulls():
            lemmas = lexicon.rows("sense", "synset", "pos").unique("synset", keep="first")
            pos = pl.col("id").replace_strict(lemmas["synset"], lemmas["pos"], default=None)
            block = block.with_columns(pl.coalesce("pos", pos, pl.lit("u")))
        known.append(block.select(pl.col("id").hash(), "synset"))
        yield block
    ids.add(known)


def _senses(lexicon: LmfLexicon, ids: _Ids, reading: Reading) -> Iterator[pl.DataFrame]:
    count = pl.col("text").str.strip_chars().cast(pl.Int32, strict=False).clip(0).sum().alias("count")
    counts = lexicon.rows("count", "id", "text").group_by("id").agg(count)
    # `members` lists a synset's senses or, in some files, their entries. The first is its name.
    heads = lexicon.rows("synset", _pair("id", pl.col("members").str.extract(r"(\S+)"))).to_series().implode()
    is_head = _pair("synset", pl.col("id")).is_in(heads) | _pair("synset", pl.col("entry")).is_in(heads)
    # An extension's sense of another lexicon's entry gets its lemma when sources are joined.
    entry = (
        pl.when(pl.col("lemma").is_null()).then(pl.col("entry") + f"@{lexicon.extends}").otherwise("entry")
    )
    rank, known = _rank(lexicon), []
    for block in lexicon.blocks("sense"):
        block = reading.keep(
            block, pl.col("lemma").str.strip_chars().ne_missing(""), "senses without a lemma"
        )
        block = block.join(counts, "id", "left", maintain_order="left").with_columns(
            ids.synsets(block["synset"]),
            entry=entry,
            rank=rank,
            language=pl.lit(lexicon.language),
            head=is_head,
        )
        known.append(block.select(pl.col("id").hash(), "synset"))
        yield block.filter("head")
        reading.spool.add((lexicon, "synonyms"), block.filter(~pl.col("head")))
    yield from reading.spool.read((lexicon, "synonyms"))
    ids.add(known)


def _pair(synset: str, member: pl.Expr) -> pl.Expr:
    return (pl.col(synset).hash(1) ^ member.hash(2)).alias("pair")


def _rank(lexicon: LmfLexicon) -> pl.Expr:
    """A sense's `n`, else its place in its entry, if the lexicon's order means anything."""
    stated = pl.col("n").cast(pl.Int32, strict=False).clip(0)
    later = pl.col("rank") > 1
    backward = later & (pl.col("synset") < pl.col("synset").shift())
    signs = lexicon.rows("sense", stated, later.alias("later"), backward.alias("backward"))
    laters, backwards = (int(signs[name].sum()) for name in ("later", "backward"))
    ranked = laters < 1 / RANKED_SHARE or signs["n"].count() > 0 or backwards >= RANKED_SHARE * laters
    from_zero = int(signs["n"].min() == 0)
    return pl.coalesce(stated + from_zero, pl.when(pl.col("lemma").is_not_null() & ranked).then("rank"))


def _glosses(lexicon: LmfLexicon, ids: _Ids, reading: Reading) -> Iterator[pl.DataFrame]:
    for block in lexicon.blocks("gloss"):
        block = block.with_columns(
            ids.synsets(block["synset"]),
            pl.col("language").fill_null(lexicon.language),
            pl.col("text").str.strip_chars().str.replace_all(r"\s{2,}|[\t\n]", " "),
        )
        block = reading.keep(block, (pl.col("text") != "") & pl.col("synset").is_not_null(), "empty values")
        yield with_language_codes(block, reading)


def _relations(lexicon: LmfLexicon, ids: _Ids, reading: Reading) -> Iterator[pl.DataFrame]:
    external = lexicon.rows("external", "id").to_series().implode()
    for block in lexicon.blocks("relation"):
        found = ids.find(block["target"])
        lost = ~block["target"].filter(found.is_null()).is_in(external)
        reading.skip("relations to ids outside their file (used if another source has them)", int(lost.sum()))
        yield block.with_columns(
            ids.synsets(block["synset"]), ids.synsets(block["target"]) if len(lost) else found
        )
