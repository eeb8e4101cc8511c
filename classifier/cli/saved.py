"""The options that save a classifier and apply a saved one."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

import classifier
import kbindex

if TYPE_CHECKING:
    from classifier import Prediction
    from kbindex import Corpus, Cutoff

Save = Annotated[Path | None, Option(metavar="MODEL", help="Save the classifier, to apply it with --model.")]
Model = Annotated[Path | None, Option("--model", metavar="MODEL", help="Use a classifier that --save wrote.")]

APPLYING = (
    *("documents", "top_k", "min_score", "min_fraction", "output", "level", "label_language", "format"),
    *("id_column", "title_column", "text_column", "language_column", "label_column"),
    *("publish", "no_publish", "gold"),
)
"""The parameters of ``classify`` that go with ``--model``."""

DOCUMENTS_AT_ONCE = 10_000
"""A saved classifier needs no corpus, so input of any length streams through it."""


def check_alone(context: typer.Context, *allowed: str) -> None:
    """A saved classifier is already fitted. An option that would change it is an error, not ignored."""
    for option in context.command.params:
        value = context.params[option.name or ""]
        if option.name not in (*allowed, "model") and value not in (option.default, None, (), []):
            raise kbindex.UserError(
                f"{option.opts[0]} does not apply to a saved --model; leave one of them out"
            )


def check_save(path: Path | None, output: Path | None, *inputs: Path | str | None) -> None:
    if path is None:
        return
    classifier.check_not_input(path, *inputs)
    if path.is_dir() or (output and output.resolve() == path.resolve()):
        raise kbindex.UserError(f"{path}: is a folder or the --output; give --save a file of its own")


def predictions(
    model: "classifier.Model", documents: "Corpus", top_k: int | None, cutoff: "Cutoff | None"
) -> Iterator["Prediction"]:
    from kbindex.progress import track

    documents.keeps_last = False  # a result is written before its id can come again
    remaining = iter(track(documents, "Labelling", "documents"))
    while some := list(islice(remaining, DOCUMENTS_AT_ONCE)):
        yield from classifier.predict(model, some, top_k=top_k, cutoff=cutoff)
