"""``kbclassify index``: keep documents, to classify and search them again without reading them again."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import classifier
import kbindex
from classifier.cli import inputs
from kbindex.index.elastic.address import is_address

app = typer.Typer(help="Add documents to an index, remove them, or count them.", no_args_is_help=True)

INDEX_HELP = "The index: a local folder, or http(s)://host:port/name on Elasticsearch."
Location = Annotated[str, Option("--index", metavar="LOCATION", help=INDEX_HELP)]
OptionalLocation = Annotated[str | None, Option("--index", metavar="LOCATION", help=INDEX_HELP)]


@app.command()
def add(
    documents: Annotated[list[Path], Argument(help=inputs.DOCUMENTS_HELP)],
    location: Location,
    id_column: inputs.IdColumn = None,
    title_column: inputs.TitleColumn = None,
    text_column: inputs.TextColumn = None,
    language_column: inputs.LanguageColumn = None,
    format: inputs.Format = None,
    shards: Annotated[
        int | None, Option(min=1, help="Shards of a new index on a server.  [default: 3]")
    ] = None,
) -> None:
    """Add documents, making the index if need be. An id that is already there is replaced."""
    columns = inputs.columns(id_column, title_column, text_column, language_column)
    corpus = inputs.corpus(documents, columns, format)
    index = kbindex.open_index(location, create=True, shards=shards)
    added = index.add(corpus)
    # Later additions prepare themselves. On a server, other machines may still be adding.
    if not added.first_place and not is_address(location):
        classifier.prepare_search(index)
    typer.echo(f"Added {added.count - added.replaced:,} documents and replaced {added.replaced:,}.", err=True)
    corpus.check()


@app.command()
def remove(ids: Annotated[list[str], Argument(help="Ids of documents.")], location: Location) -> None:
    """Remove documents."""
    removed = kbindex.open_index(location).remove(ids)
    typer.echo(f"Removed {removed:,} documents.", err=True)
    if missing := len(set(ids)) - removed:
        raise kbindex.UserError(f"{missing:,} of these ids were not in the index; check their spelling")


@app.command()
def status(location: Location, as_json: inputs.AsJson = False) -> None:
    """Count the documents in each language."""
    languages = kbindex.open_index(location).status()
    if as_json:
        print(json.dumps({"documents": sum(languages.values()), "languages": languages}))
        return
    print(f"{sum(languages.values()):,} documents")
    for language, count in languages.items():
        print(f"  {language}  {count:,}")
