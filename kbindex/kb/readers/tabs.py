"""Tab-separated text, which wordnets write without any quoting."""

from collections.abc import Sequence

import polars as pl

from kbindex.kb.readers.files import File


def head_text(file: File) -> str:
    return _text(file.head)


def tab_rows(file: File, columns: Sequence[str]) -> pl.DataFrame:
    """The first fields of each line that is not blank or a comment, and its number as `line`."""
    lines = pl.Series("fields", [_text(file.stream.read())]).str.split("\n").explode().to_frame()
    lines = lines.with_row_index("line", 1).filter(pl.col("fields").str.contains(r"^\s*[^#\s]"))
    fields = pl.col("fields").str.split_exact("\t", len(columns) - 1).struct.rename_fields(list(columns))
    return (
        lines.with_columns(fields)
        .unnest("fields")
        .with_columns(pl.col(columns).str.strip_chars().replace("", None))
    )


def _text(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
