"""From WordNet offsets to synset ids. An offset means something only in one version and part of speech."""

import lzma
from functools import cache
from pathlib import Path

import polars as pl

KEY = r"^\d{8}-[a-z]$"
"""An offset and a part of speech."""

WORDNET_30 = {"a": 18_156, "r": 3_621, "v": 13_767, "n": 82_115}
"""Synsets in WordNet 3.0. In this order, and by offset, they are the interlingual ids i1 to i117659."""

OFFSETS_30 = Path(__file__).parents[1] / "starter" / "wordnet-3.0-offsets.xz"
"""Their offsets, each as the difference from the one before, so that they compress."""


def offset_ids(keys: pl.Series, version: str) -> pl.Series:
    """Ids for keys such as ``02084071-n``: interlingual for WordNet 3.0, else marked with the version.

    >>> offset_ids(pl.Series(["00001740-a", "00001740-n"]), "3.0").to_list()
    ['i1', 'i35545']
    >>> offset_ids(pl.Series(["00001740-s"]), "3.1").to_list()
    ['00001740-a@wordnet-3.1']
    """
    keys = keys.str.replace("-s", "-a", literal=True)
    own = keys + f"@wordnet-{version}"
    if version != "3.0":
        return own
    table = wordnet_30_ids()
    places = table["key"].search_sorted(keys).clip(upper_bound=len(table) - 1)
    return table["id"].gather(places).zip_with(table["key"].gather(places) == keys, own).alias(keys.name)


@cache
def wordnet_30_ids() -> pl.DataFrame:
    offsets = pl.Series(lzma.decompress(OFFSETS_30.read_bytes()).decode().split()).cast(pl.Int64).cum_sum()
    pos = pl.Series([letter for letter, count in WORDNET_30.items() for _ in range(count)])
    keys = pl.DataFrame({"key": offsets.cast(pl.String).str.zfill(8) + "-" + pos})
    return keys.with_columns(id=pl.format("i{}", pl.int_range(1, pl.len() + 1))).sort("key")
