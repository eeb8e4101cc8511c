"""Bulk tokenising."""

import polars as pl

WORD = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:\+\+|#)?"


def fold(phrases: pl.Series) -> pl.Series:
    """The key under which lemmas are compared: their words in lower case, joined by single spaces.

    >>> fold(pl.Series(["E-Mail", "Straße", "pomme_de_terre"])).to_list()
    ['e mail', 'strasse', 'pomme de terre']
    """
    lower = phrases.str.normalize("NFKC").str.to_lowercase().str.replace_all("ß", "ss", literal=True)
    return lower.str.extract_all(WORD).list.join(" ")
