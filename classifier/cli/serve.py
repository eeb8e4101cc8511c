"""``kbclassify serve``."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import classifier
import kbindex
from classifier.cli import inputs, methods, saved
from classifier.cli.index import OptionalLocation


def serve(
    context: typer.Context,
    documents: Annotated[
        list[Path] | None, Argument(help="Documents to review, in place of an index.")
    ] = None,
    location: OptionalLocation = None,
    classes: Annotated[Path | None, Option(help="The classes: a table, SKOS, or a list of names.")] = None,
    names: inputs.ClassNames = None,
    labelled: Annotated[Path | None, Option(help="Known labels to learn from: id,label rows.")] = None,
    decisions: Annotated[
        Path | None, Option(help="Keep decisions in this file.  [default: one per index, in the home folder]")
    ] = None,
    method: methods.Name = methods.MethodName.auto,
    encoder: methods.Encoder = None,
    top_k: Annotated[int | None, Option(min=1, help="Give each document its N best labels.")] = None,
    model: saved.Model = None,
    host: Annotated[str, Option(help="The address. Any but localhost needs KBCLASSIFY_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port; 0 takes a free one.")] = 8000,
    project: Annotated[str, Option(metavar="ID", help="The project's id in the API's paths.")] = "default",
    label_language: inputs.LabelLanguage = None,
    id_column: inputs.IdColumn = None,
    title_column: inputs.TitleColumn = None,
    text_column: inputs.TextColumn = None,
    language_column: inputs.LanguageColumn = None,
    label_column: inputs.LabelColumn = None,
    format: inputs.Format = None,
    class_id_column: inputs.ClassIdColumn = None,
    class_name_column: inputs.ClassNameColumn = None,
    class_parent_column: inputs.ClassParentColumn = None,
) -> None:
    """Open a local page to inspect, search and correct results, and an HTTP API that labels new text.

    With --model there are no documents to review: it serves the API, the classes and a box for new text.
    """
    from classifier.review.store import default_store

    if model:
        saved.check_alone(context, "host", "port", "project", "label_language")
    elif bool(documents) == bool(location):
        raise kbindex.UserError("give one thing to serve: an --index, some documents, or a saved --model")
    token = os.environ.get("KBCLASSIFY_TOKEN", "").strip() or None
    with classifier.listen(host, port, token) as listener:
        if model:
            loaded = classifier.load_model(model)
            classifier.serve(classifier.Project(loaded, project, model.stem, label_language), listener, token)
            return
        settings = methods.method(method, encoder=encoder)
        columns = inputs.columns(id_column, title_column, text_column, language_column, label_column)
        taxonomy = inputs.taxonomy(classes, names, class_id_column, class_name_column, class_parent_column)
        labels = classifier.read_labels(labelled, taxonomy, columns) if labelled else None
        decisions = decisions or default_store(*filter(None, [location, *(documents or ())]))
        with kbindex.working_index(location, columns) as index:
            if documents:
                index.add(inputs.corpus(documents, columns, format))
            review = classifier.Review(index, taxonomy, decisions, labels, method=settings, top_k=top_k)
            classifier.prepare_search(index)
            typer.echo(f"Decisions are kept in {decisions}", err=True)
            name = Path(documents[0] if documents else location or "").resolve().name
            classifier.serve(classifier.Project(review, project, name, label_language), listener, token)
