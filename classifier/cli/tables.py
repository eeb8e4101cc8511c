"""Plain text for a terminal, in which users' text stays text."""

from collections.abc import Iterable, Sequence

Cell = str | int | float


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Columns with numbers are aligned right."""
    columns = []
    for column in zip(headings, *rows, strict=True):
        cells = list(map(_written, column))
        align = str.ljust if all(isinstance(value, str) for value in column) else str.rjust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    print_lines("  ".join(cells).rstrip() for cells in zip(*columns, strict=True))


def print_lines(lines: Iterable[str]) -> None:
    from classifier.output import printable

    print("\n".join(map(printable, lines)))


def _written(value: Cell) -> str:
    return value if isinstance(value, str) else f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
