"""Progress of long steps."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def track(items: Iterable[T], step: str, unit: str = "it", total: int | None = None) -> Iterable[T]:
    """Yield `items`, with a bar on stderr if that is a terminal and the step lasts over half a second."""
    return tqdm(items, step, total, unit=f" {unit}", disable=None, leave=False, delay=0.5)
