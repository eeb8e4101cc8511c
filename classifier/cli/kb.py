"""``kbclassify kb``: manage the knowledge base."""

from pathlib import Path
from typing import Annotated

import typer

import kbindex

app = typer.Typer(help="Import, inspect and export the knowledge base.", no_args_is_help=True)

Languages = Annotated[
    list[str] | None,
    typer.Option("--language", "-l", help="Only these languages, such as de,fr. May be repeated."),
]


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or archives.")],
    languages: Languages = None,
    starter: Annotated[bool, typer.Option(help="Begin a new knowledge base with the built-in one.")] = True,
) -> None:
    """Import wordnets or BabelNet dumps: all of them or, on any error, none."""
    report = kbindex.import_sources(paths, _codes(languages), starter=starter)
    for each in report.sources:
        print(each)
    print(report.skipped)


@app.command()
def export(
    path: Annotated[Path, typer.Argument(help="The file to write; compressed if it ends in .gz or .xz.")],
    sources: Annotated[
        list[str] | None, typer.Option("--source", help="Only this source. May be repeated.")
    ] = None,
    reduce_glosses: Annotated[
        bool, typer.Option("--reduce-glosses", help="Write each gloss as its set of content words.")
    ] = False,
) -> None:
    """Write the knowledge base as a JSON Lines dump that `kb import` reads."""
    kbindex.export_sources(path, sources or (), reduce_glosses=reduce_glosses)


def _codes(languages: list[str] | None) -> list[str]:
    return ",".join(languages or ()).replace(",", " ").split()
