"""Where a ranking ends."""

from dataclasses import dataclass

import polars as pl

from kbindex.errors import UserError

_MANY_PAIRS = 10_000
"""Of so many pairs, selecting the best is cheaper than sorting all, and threads pay."""


@dataclass(frozen=True)
class Cutoff:
    """Keeps what passes every limit given. It serves a class's documents and a document's labels alike."""

    count: int | None = None
    """At most this many."""
    score: float = 0.0
    """At least this score."""
    fraction: float = 0.0
    """At least this fraction of the best score."""

    def __post_init__(self) -> None:
        if (self.count is not None and self.count < 1) or not self.score >= 0 or not 0 <= self.fraction <= 1:
            raise UserError(
                f"{self}: give a count of 1 or more, a score of 0 or more, a fraction from 0 to 1"
            )

    def apply(self, pairs: pl.DataFrame, ranking: str, tie: str) -> pl.DataFrame:
        """Cut each group of rows with the same `ranking`, best ``score`` first and then by `tie`."""
        score, group, is_large = pl.col("score"), pl.col(ranking), len(pairs) > _MANY_PAIRS
        kept = pairs.lazy().filter(score >= self.score if self.score else score > 0)
        if self.fraction:
            kept = kept.filter(score >= self.fraction * score.max().over(ranking))
        if self.count is not None and is_large:
            kept = kept.filter(score >= score.top_k(self.count).min().over(ranking))
        kept = kept.sort(ranking, "score", tie, descending=[False, True, False], multithreaded=is_large)
        if self.count is not None:
            kept = kept.filter(group.ne_missing(group.shift(min(self.count, len(pairs)))))
        return kept.collect(engine="in-memory", optimizations=pl.QueryOptFlags.none())
