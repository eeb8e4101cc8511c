"""Inputs of unusual shapes. Each function writes one, and gives its name, its classes and its documents."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from speed_bench import Bench, table
from speed_corpora import Recombiner

SOURCE = "tib-multilabel"
CLASS_WORDS = 5000

Shape = tuple[str, Path, Path]


def titles(bench: Bench) -> Shape:
    """An invented word after each makes most of them distinct."""
    count, path = 200_000 // bench.options.shrink, bench.scratch / "titles.jsonl"
    text = pl.col("title") + " " + pl.col("text").str.extract(r"(\S+)$")
    _generated(bench, count).select("id", "language", text=text).write_ndjson(path)
    return f"{count:,} titles", bench.classes(SOURCE), path


def long(bench: Bench) -> Shape:
    acts = pl.read_ndjson(bench.documents("eurlex")).filter(language="en")
    words = acts["text"].str.extract_all(r"\S+").explode().head(2_000_000 // bench.options.shrink)
    path = bench.scratch / "long.txt"
    path.write_text(words.str.join(" ").item(), "utf-8")
    return f"One document of {len(words):,} words, EuroVoc", bench.classes("eurlex"), path


def files(bench: Bench) -> Shape:
    count, folder = 20_000 // bench.options.shrink, bench.scratch / "files"
    folder.mkdir()
    for id, title, text in _generated(bench, count).select("id", "title", "text").iter_rows():
        (folder / f"{id}.txt").write_text(f"{title}\n\n{text}", "utf-8")
    return f"{count:,} small files, languages detected", bench.classes(SOURCE), folder


def languages(bench: Bench) -> Shape:
    name = "sib200-parallel"
    return "14 languages, nine not in the starter", bench.classes(name), bench.documents(name)


def classes(bench: Bench) -> Shape:
    """Named by pairs of words that the documents use."""
    count, path = 100_000 // bench.options.shrink, bench.scratch / "many-classes.csv"
    english = pl.read_ndjson(bench.documents("tib")).filter(language="en")
    found = english["text"].str.extract_all(r"\b[a-z]{6,}\b").explode().drop_nulls().value_counts()
    words = found.sort("count", "text", descending=True)["text"].head(CLASS_WORDS)
    first, second = np.divmod(np.random.default_rng(0).choice(len(words) ** 2, count, False), len(words))
    names = words.gather(first) + " " + words.gather(second)
    pl.DataFrame({"label_en": names}).with_row_index("id").write_csv(path)
    return f"{count:,} classes, tib", path, bench.documents("tib")


def duplicates(bench: Bench) -> Shape:
    half, path = _generated(bench, 10_500 // bench.options.shrink), bench.scratch / "duplicates.jsonl"
    pl.concat([half, half.with_columns(pl.col("id") + "-copy")]).write_ndjson(path)
    return f"{2 * len(half):,} abstracts, half of them copies", bench.classes(SOURCE), path


def _generated(bench: Bench, count: int) -> pl.DataFrame:
    return Recombiner(bench.folder(SOURCE)).documents(0, count)


SHAPES: dict[str, Callable[[Bench], Shape]] = {
    shape.__name__: shape for shape in (titles, long, files, languages, classes, duplicates)
}


def shapes(bench: Bench) -> None:
    table("`classify` on other shapes")
    for name in bench.options.shapes:
        title, *inputs = SHAPES[name](bench)
        if SHAPES[name] is languages:  # each new language's table of word forms is built once
            bench.classify(f"{title}: first use", *inputs)
        bench.classify(title, *inputs)
