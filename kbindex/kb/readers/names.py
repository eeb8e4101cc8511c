"""Names of sources and languages."""

import re
from functools import cache

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.records import Reading
from kbindex.text.language import language_code

NO_LANGUAGE = "lemmas and glosses without a valid language code"


def slug(label: str) -> str:
    """A source name that is easy to type.

    >>> slug("WOLF (Wordnet Libre du Français) fra")
    'wolf-fra'
    """
    return "-".join(re.findall(r"[\w.]+", re.sub(r"\(.*?\)", "", label).lower()))


@cache
def known_language(tag: str) -> str | None:
    """Our code for `tag`, or None: large dumps use private codes, which is no reason to refuse them."""
    try:
        return language_code(tag)
    except UserError:
        return None


def with_language_codes(rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    """`rows` with our codes as their `language`, leaving out those that have none."""
    codes = {tag: known_language(tag) for tag in rows["language"].drop_nulls().unique()}
    rows = rows.with_columns(pl.col("language").replace(codes))
    return reading.keep(rows, pl.col("language").is_not_null(), NO_LANGUAGE)
