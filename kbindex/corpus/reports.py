"""Telling the user what was left out."""

from collections.abc import Collection
from itertools import islice

EXAMPLES = 3


def counted(items: Collection[str], singular: str, plural: str = "") -> str:
    """How many there are, and the first few.

    >>> counted(["a", "b", "c", "d"], "file")
    "4 files ('a', 'b', 'c', ...)"
    """
    examples = [repr(item[:120]) for item in islice(items, EXAMPLES)] + ["..."] * (len(items) > EXAMPLES)
    noun = singular if len(items) == 1 else plural or singular + "s"
    return f"{len(items):,} {noun} ({', '.join(examples)})"
