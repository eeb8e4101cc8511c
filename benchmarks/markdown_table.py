"""Markdown tables, printed a row at a time so that a run cut short still leaves its results."""


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    """Fractions get three decimals, and None is an empty cell."""
    shown = ("" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else cell for cell in cells)
    print("|", " | ".join(map(str, shown)), "|", flush=True)
