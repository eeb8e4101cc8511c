"""Tab-separated text, which wordnets write without any quoting."""

from collections.abc import Mapping
from pathlib import PurePath

import polars as pl

from kbindex.errors import UserError


def tab_rows(path: PurePath, text: str, patterns: Mapping[str, str], expected: str) -> pl.DataFrame:
    """The first fields of each line that is not blank or a comment. Each must match its column's pattern."""
    fields = pl.col("fields").str.split_exact("\t", len(patterns) - 1).struct.rename_fields(list(patterns))
    lines = pl.LazyFrame({"fields": text.split("\n")}).with_row_index("line", 1)
    headings = (pl.col("line") <= 2) & ~pl.col("fields").str.contains(r"^[^\t]*\d")
    rows = (
        lines.filter(pl.col("fields").str.contains(r"^\s*[^#\s]") & ~headings)
        .with_columns(fields)
        .unnest("fields")
        .with_columns(pl.col(*patterns).str.strip_chars().fill_null(""))
        .collect()
    )
    valid = pl.all_horizontal(
        pl.col(name).str.contains(pattern) for name, pattern in patterns.items() if pattern
    )
    if len(bad := rows.filter(~valid)):
        raise UserError(f"{path}, line {bad[0, 'line']}: expected {expected}, separated by tabs")
    return rows.drop("line")
