"""Corpora of any size, made by recombining real sentences within their class and language."""

from pathlib import Path

import numpy as np
import polars as pl

DOCUMENTS_AT_ONCE = 50_000
INVENTED_WORDS = 8
ZIPF_EXPONENT = 1.15
"""Each document also gets invented words from an endless Zipf law, so the vocabulary keeps growing."""
SYLLABLES = dict(zip("0123456789", ("ba", "de", "fi", "go", "lu", "ma", "ne", "pi", "ro", "tu"), strict=True))


class Recombiner:
    def __init__(self, folder: Path) -> None:
        classes = pl.read_csv(folder / "gold.csv", infer_schema=False).unique("id", keep="first")
        self.sources = (
            pl.read_ndjson(folder / "documents.jsonl.gz")
            .join(classes, "id", maintain_order="left")
            .with_columns(sentences=pl.col("text").str.extract_all(r"[^.!?]+[.!?]*"))
            .with_columns(count=pl.col("sentences").list.len().cast(pl.Int64))
            .filter(pl.col("count") > 0)
            .sort("label", "language", maintain_order=True)
            .with_columns(first=pl.col("count").cum_sum() - pl.col("count"))
            .with_columns(
                first=pl.col("first").min().over("label", "language"),
                pool=pl.col("count").sum().over("label", "language"),
            )
        )
        self.sentences = self.sources["sentences"].explode().str.strip_chars()

    def documents(self, first: int, count: int) -> pl.DataFrame:
        return self._labelled(first, count).drop("label")

    def _labelled(self, first: int, count: int) -> pl.DataFrame:
        """Each has the language, title and number of sentences of a real one."""
        random = np.random.default_rng(first)
        models = self.sources.drop("text", "sentences")[random.integers(len(self.sources), size=count)]
        rows = np.repeat(np.arange(count), models["count"].to_numpy())
        chosen = models["first"].to_numpy()[rows] + random.integers(models["pool"].to_numpy()[rows])
        ranks = pl.Series(random.zipf(ZIPF_EXPONENT, count * INVENTED_WORDS)).cast(pl.String)
        invented = ranks.str.zfill(3).str.replace_many(SYLLABLES).reshape((count, INVENTED_WORDS))
        texts = (
            pl.DataFrame({"row": rows, "text": self.sentences.gather(chosen)})
            .group_by("row", maintain_order=True)
            .agg(pl.col("text").str.join(" "))["text"]
        )
        return models.select(
            "language",
            "title",
            "label",
            id="d" + pl.int_range(first, first + count).cast(pl.String),
            text=texts + " " + invented.arr.join(" "),
        )

    def write(self, path: Path, first: int, count: int) -> Path:
        with path.open("wb") as file:
            for start in range(first, first + count, DOCUMENTS_AT_ONCE):
                self.documents(start, min(DOCUMENTS_AT_ONCE, first + count - start)).write_ndjson(file)
        return path

    def write_labels(self, path: Path, size: int, count: int) -> Path:
        """The classes of the first `count` documents of a corpus of this `size`."""
        self._labelled(0, min(size, DOCUMENTS_AT_ONCE)).select("id", "label").head(count).write_csv(path)
        return path
