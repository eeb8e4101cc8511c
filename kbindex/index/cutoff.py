"""Where a ranking ends."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from kbindex.errors import UserError

_WORTH_SELECTING = 10_000
"""Of so many pairs, selecting the best is cheaper than sorting all."""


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
        score = pl.col("score")
        kept = pairs.filter(score >= self.score if self.score else score > 0)
        if self.fraction:
            kept = kept.filter(score >= self.fraction * score.max().over(ranking))
        if self.count is not None and len(kept) > _WORTH_SELECTING:
            kept = kept.filter(score >= score.top_k(self.count).min().over(ranking))
        kept = kept.sort(ranking, "score", tie, descending=[False, True, False])
        if self.count is None:
            return kept
        groups = kept[ranking].to_numpy()
        is_within = np.ones(len(groups), bool)
        is_within[self.count :] = groups[self.count :] != groups[: -self.count]
        return kept[np.flatnonzero(is_within)]
