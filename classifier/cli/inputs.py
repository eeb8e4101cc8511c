"""The options by which commands read documents, classes and labels."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from kbindex import Columns

IdColumn = Annotated[str | None, Option(metavar="NAME", help="Column or JSON field with the document's id.")]
TitleColumn = Annotated[str | None, Option(metavar="NAME", help="Column with the title.")]
TextColumn = Annotated[list[str] | None, Option(metavar="NAME", help="Column with the text; repeat to join.")]
LanguageColumn = Annotated[str | None, Option(metavar="NAME", help="Column with the language code.")]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="Column with the labels.")]


def columns(
    id: str | None = None,
    title: str | None = None,
    text: list[str] | None = None,
    language: str | None = None,
    label: str | None = None,
) -> "Columns":
    from kbindex import Columns

    return Columns(id, title, tuple(text or ()), language, label)
