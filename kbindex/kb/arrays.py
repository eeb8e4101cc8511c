"""From the store's rows to the lexicon's arrays. This is where sources are joined and overlaps count once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from kbindex.kb.records import BLOCK, COLUMNS
from kbindex.kb.spool import Spool, spooling
from kbindex.kb.store import Store
from kbindex.progress import track
from kbindex.storage import Arrays, save_arrays
from kbindex.text.tokens import fold
from kbindex.vocabulary import Vocabulary

PARTS_OF_SPEECH = {"v": "v", "a": "a", "s": "a", "r": "r", "c": "r", "p": "r"}
"""Satellites are adjectives, conjunctions and adpositions go with adverbs, and anything else is a noun."""


@dataclass(frozen=True)
class _Rows:
    """The store's rows, source by source. Where sources differ, the earlier is believed."""

    store: Store
    sources: Sequence[str]

    def blocks(self, table: str, *columns: str) -> Iterator[pl.DataFrame]:
        for number, name in enumerate(self.sources):
            for block in self.store.blocks(name, table, columns):
                yield block.with_columns(source=pl.lit(number, pl.UInt16))

    def lmf_senses(self, column: str, ids: pl.Series) -> pl.DataFrame:
        """The senses whose `column`, marked with the lexicon's name, is among `ids`."""
        found = [COLUMNS["sense"].to_frame()]
        lexicons = set(ids.str.extract("@(.*)").unique())
        for name in self.sources:
            lexicon = name.partition("/")[0]  # a part file's name is its lexicon's and its own
            for block in self.store.blocks(name, "sense") if lexicon in lexicons else ():
                block = block.with_columns(pl.col(column) + f"@{lexicon}").drop_nulls("lemma")
                found.append(block.filter(pl.col(column).is_in(ids.implode())))
        return pl.concat(found).unique(column, keep="first")


@dataclass(frozen=True)
class _Numbering:
    """Synset numbers for every id by which a row may name a synset."""

    ids: Vocabulary
    numbers: NDArray[np.int32]
    """One for each of `ids`, and a last -1 for unknown ids."""

    def __call__(self, ids: pl.Series) -> pl.Series:
        runs = ids.rle_id()  # rows come grouped by synset
        return pl.Series(ids.name, self.numbers[self.ids.find(ids.filter(runs.is_first_distinct()))][runs])


def build_arrays(store: Store, target: Path) -> None:
    """Write the arrays that `Lexicon` reads, one language at a time."""
    stored = sorted(store.sources().values(), key=lambda each: -each.counts.senses)
    rows = _Rows(store, [each.source.name for each in stored])
    full_first = sorted(stored, key=lambda each: each.source.reduced)
    glosses = _Rows(store, [each.source.name for each in full_first]).blocks("gloss")
    languages = sorted({code for each in stored for code in each.counts.languages})
    numbering, pos = _save_synsets(rows, target / "graph")
    save_arrays(target / "graph", {"relations": _relations(rows, numbering)})
    sources = pl.DataFrame({"name": rows.sources}, {"name": pl.String})
    save_arrays(target / "graph", {"languages": Vocabulary.of(languages), "sources": sources})
    with spooling(target) as spool:
        for table, blocks in {"sense": _senses(rows), "gloss": glosses}.items():
            for block in track(blocks, "Reading the knowledge base", "blocks"):
                block = block.with_columns(numbering(block["synset"])).filter(pl.col("synset") >= 0)
                for (code,), group in block.partition_by("language", as_dict=True, include_key=False).items():
                    spool.add((table, code), group)
        del numbering
        for code in track([*languages, None], "Indexing the knowledge base", "languages"):
            folder = target / (f"language-{code}" if code else "no-language")
            save_arrays(folder, _words(_gather(spool, "sense", code), pos))
            texts = _gather(spool, "gloss", code).filter(pl.col("synset").is_first_distinct())
            save_arrays(folder, {"glosses": texts.select("synset", gloss="text")})
            del texts


def _save_synsets(rows: _Rows, folder: Path) -> tuple[_Numbering, NDArray[np.uint8]]:
    letter = pl.col("pos").replace_strict(
        {old: ord(new) for old, new in PARTS_OF_SPEECH.items()}, default=ord("n")
    )
    code = pl.when(pl.col("pos").is_not_null()).then(letter).cast(pl.UInt8)
    blocks = [COLUMNS["synset"].to_frame(), *(block.drop("source") for block in rows.blocks("synset"))]
    declared = pl.concat(block.with_columns(pos=code) for block in blocks)
    del blocks
    aliases = declared.select("alias", "synset").filter(pl.col("alias") != pl.col("synset"))
    ids = Vocabulary.of(pl.concat([declared["synset"], aliases["alias"]]))
    places = ids.find(declared["synset"])
    same = np.arange(len(ids), dtype=np.int32)
    same[ids.find(aliases["alias"])[::-1]] = ids.find(aliases["synset"])[::-1]  # the first source wins
    same = same[same]  # a BabelNet id may lead to a WordNet 3.1 offset, and that to an interlingual id
    # A row without a part of speech only links ids: it makes no synset.
    real = declared["pos"].is_not_null().to_numpy()
    kept, first = np.unique(same[places[real]], return_index=True)
    numbers = np.full(len(ids), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    numbering = _Numbering(ids, np.append(numbers[same], np.int32(-1)))
    pos = declared["pos"].drop_nulls().to_numpy()[first]
    named = numbering.numbers[places[declared["named"].fill_null(False).to_numpy()]]
    aliases = aliases.with_columns(numbering(aliases["synset"])).unique(maintain_order=True)
    save_arrays(
        folder,
        {
            "synsets": Vocabulary(ids.strings.gather(kept)),
            "pos": pos,
            "named": np.isin(np.arange(len(kept)), named),
            "aliases": aliases.filter(pl.col("synset") >= 0).sort("synset", "alias"),
        },
    )
    return numbering, pos


def _relations(rows: _Rows, numbering: _Numbering) -> pl.DataFrame:
    """Each edge once; none that leads to a synset that no source has, or back to where it starts."""
    edges, foreign = [], [COLUMNS["relation"].to_frame()]
    types: dict[str, int] = {}

    def number(block: pl.DataFrame) -> pl.Series:
        source, target = numbering(block["synset"]), numbering(block["target"])
        for name in block["type"].unique():
            types.setdefault(name, len(types))
        kind = block["type"].replace_strict(types).cast(pl.UInt16)
        known = (source >= 0) & (target >= 0)
        edges.append(pl.DataFrame({"source": source, "target": target, "type": kind}).filter(known))
        return known

    for block in rows.blocks("relation"):
        unknown = block.drop("source").filter(~number(block))
        foreign.append(unknown.filter(pl.any_horizontal(pl.col("synset", "target").str.contains("@"))))
    # An extension may relate the senses of the lexicon that it extends.
    pending = pl.concat(foreign)
    senses = rows.lmf_senses("id", pl.concat([pending["synset"], pending["target"]]))
    number(pending.with_columns(pl.col("synset", "target").replace(senses["id"], senses["synset"])))
    names = pl.Series(list(types), dtype=pl.Enum(sorted(types)))
    relations = pl.concat(edges).filter(pl.col("source") != pl.col("target"))
    edges.clear()
    relations = relations.with_columns(type=names.gather(relations["type"]))
    order = np.lexsort([relations[name].to_physical().to_numpy() for name in ("type", "target", "source")])
    changed = pl.any_horizontal(pl.all().ne_missing(pl.all().shift()))
    return relations[order].filter(changed)


def _senses(rows: _Rows) -> Iterator[pl.DataFrame]:
    columns = "synset", "language", "lemma", "count", "rank"
    extensions: set[int] = set()
    for block in rows.blocks("sense", *columns):
        yield block.drop_nulls("lemma")
        if block["lemma"].has_nulls():
            extensions.add(block[0, "source"])
    # An extension's senses of another lexicon's entries borrow their lemmas.
    for source in sorted(extensions):
        blocks = rows.store.blocks(rows.sources[source], "sense")
        senses = pl.concat(block.filter(pl.col("lemma").is_null()) for block in blocks).drop("lemma")
        lemmas = rows.lmf_senses("entry", senses["entry"]).select("entry", "lemma")
        senses = senses.join(lemmas, "entry", maintain_order="left")
        yield senses.select(*columns, source=pl.lit(source, pl.UInt16))


def _gather(spool: Spool, table: str, language: str | None) -> pl.DataFrame:
    empty = COLUMNS[table].to_frame().drop("language", "id", "entry", strict=False).cast({"synset": pl.Int32})
    blocks = list(spool.read((table, language))) or [empty.with_columns(source=pl.lit(0, pl.UInt16))]
    return pl.concat(blocks).sort("synset", maintain_order=True)


def _words(senses: pl.DataFrame, pos: NDArray[np.uint8]) -> Arrays:
    folded = pl.concat(
        [senses["lemma"].clear(), *(fold(block["lemma"]) for block in senses.iter_slices(BLOCK))]
    )
    cells = senses.select("synset", "count", "rank", key=folded).filter(pl.col("key") != "").sort("key")
    del folded
    cells = cells.with_columns(row=pl.col("key").rle_id().cast(pl.Int32))
    lemmas = Vocabulary(cells["key"].filter(cells["row"].is_first_distinct()))
    cells = cells.drop("key")
    cells = cells.group_by("row", "synset").agg(pl.col("count").max().fill_null(0), pl.col("rank").min())
    # A sense that no source ranks comes after those of its lemma that one does.
    rank = pl.col("rank").fill_null(pl.col("rank").max().over("row") + 1).fill_null(1)
    weights = cells.select((pl.col("count") + 1 / rank).cast(pl.Float32)).to_series().to_numpy()
    places = (cells["row"].to_numpy(), cells["synset"].to_numpy())
    return {
        "lemmas": lemmas,
        "senses": sparse.csr_array((weights, places), (len(lemmas), len(pos))),
        "names": senses.filter(pl.col("synset").is_first_distinct()).select("synset", name="lemma"),
        "spellings": senses.select("synset", "lemma", "source"),
    }
