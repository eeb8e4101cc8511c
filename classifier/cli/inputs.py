"""The options by which commands read documents, classes and labels, and present labels."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import classifier
import kbindex
from kbindex.index.elastic.address import is_address

if TYPE_CHECKING:
    from classifier import Prediction, Taxonomy
    from kbindex import Columns, Corpus

DOCUMENTS_HELP = "Files, folders and archives of documents, - for standard input, or your own index's URL."


def _column(content: str) -> Any:
    return Option(metavar="NAME", help=f"The column or field with {content}.")


IdColumn = Annotated[str | None, _column("document ids, if it has no usual name")]
TitleColumn = Annotated[str | None, _column("titles")]
TextColumn = Annotated[list[str] | None, _column("the text; repeat to join several")]
LanguageColumn = Annotated[str | None, _column("language codes")]
LabelColumn = Annotated[str | None, _column("labels")]
Format = Annotated[
    str | None, Option("--format", metavar="ENDING", help="Read the named files as csv, jsonl, txt, ...")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

ClassNames = Annotated[
    list[str] | None, Option("--class", metavar="NAME", help="A class, in place of a file; repeat for each.")
]
ClassIdColumn = Annotated[str | None, _column("class ids")]
ClassNameColumn = Annotated[str | None, _column("class names")]
ClassParentColumn = Annotated[str | None, _column("each class's parent")]

Level = Annotated[
    int | None, Option(min=1, help="Roll labels up to this level of the classes; 1 is the top.")
]
LabelLanguage = Annotated[str | None, Option(metavar="CODE", help="Name the labels in this language.")]


def columns(
    id: str | None = None,
    title: str | None = None,
    text: list[str] | None = None,
    language: str | None = None,
    label: str | None = None,
) -> "Columns":
    return kbindex.Columns(id, title, tuple(text or ()), language, label)


def corpus(documents: list[Path], columns: "Columns", format: str | None) -> "Corpus":
    if not any(map(is_address, documents)):
        return kbindex.read_documents(*documents, columns=columns, format=format)
    if len(documents) > 1 or format:
        raise kbindex.UserError("an index on a server is read alone; leave out other documents and --format")
    return kbindex.read_server_documents(documents[0], columns)


def taxonomy(
    file: Path | None,
    names: list[str] | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    parent_column: str | None = None,
) -> "Taxonomy":
    if file and names:
        raise kbindex.UserError("give either a file of classes or --class names, not both")
    if file:
        return classifier.read_taxonomy(file, classifier.ClassColumns(id_column, name_column, parent_column))
    if not names:
        raise kbindex.UserError("there are no classes to sort into; give --classes FILE, or --class NAME")
    return classifier.named_classes(names)


def view(
    taxonomy: "Taxonomy", level: int | None, language: str | None
) -> Callable[[Iterable["Prediction"]], Iterable["Prediction"]]:
    """What --level and --label-language do to predictions."""

    def apply(predictions: Iterable["Prediction"]) -> Iterable["Prediction"]:
        rolled = classifier.roll_up(predictions, taxonomy, level) if level else predictions
        return classifier.in_language(rolled, taxonomy, language) if language else rolled

    apply(())  # a wrong option fails now, not after the work
    return apply
