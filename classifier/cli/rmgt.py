"""The options of RMGT, which ``classify`` and ``experiment`` share."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import kbindex
from classifier.rmgt import options
from classifier.rmgt.options import DEFAULT_FEATURES as DEFAULT_FEATURES
from classifier.rmgt.options import NEIGHBOURS

if TYPE_CHECKING:
    from kbindex import Columns

Features = Annotated[
    options.Features | None,
    Option(help=f"rmgt: what documents are compared by.  [default: {DEFAULT_FEATURES}]"),
]
Senses = Annotated[
    options.Senses | None, Option(help="rmgt: how a word's synset is chosen.  [default: frequent]")
]
PosTags = Annotated[bool, Option("--pos-tags", help="rmgt: narrow senses by part of speech; needs spaCy.")]
Weighting = Annotated[options.Weighting | None, Option(help="rmgt: feature weights.  [default: tfidf]")]
Anchor = Annotated[
    str | None, Option(metavar="CODE", help="rmgt: the language to translate into.  [default: en]")
]
Translations = Annotated[
    Path | None, Option(help="rmgt: the documents in the anchor language, under the same ids.")
]
Neighbours = Annotated[
    int | None, Option(min=1, help=f"rmgt: each document's edges in the graph.  [default: {NEIGHBOURS}]")
]
Priors = Annotated[
    list[str] | None,
    Option(
        metavar="uniform|labels|CLASS=SHARE",
        help="rmgt: the classes' sizes; repeat CLASS=SHARE for each.  [default: uniform]",
    ),
]

_NEEDS = {"senses": "synsets", "pos_tags": "synsets", "anchor": "translated", "translations": "translated"}


def check_features(features: Collection[str], **given: object) -> None:
    """An option that none of these features uses is an error, not ignored."""
    for option, needed in _NEEDS.items():
        if given.get(option) and needed not in features:
            raise kbindex.UserError(f"--{option.replace('_', '-')} needs --features {needed}")


def priors(texts: list[str] | None) -> Any:
    if not texts:
        return None
    if len(texts) == 1 and texts[0] in list(options.Priors):
        return options.Priors(texts[0])
    shares = {}
    for text in texts:
        name, _, share = (part.strip() for part in text.rpartition("="))
        try:
            number = float(share.removesuffix("%")) / (100 if share.endswith("%") else 1)
        except ValueError:
            name = ""
        if not name:
            raise kbindex.UserError(f"--priors {text}: write uniform, labels, or CLASS=0.25 for each class")
        if name in shares:
            raise kbindex.UserError(f"class {name!r} has two priors; give one")
        shares[name] = number
    return shares


def translations(path: Path | None, columns: "Columns") -> dict[str, "kbindex.Document"] | None:
    if path is None:
        return None
    corpus = kbindex.read_documents(path, columns=columns)
    documents = {document.id: document for document in corpus}
    corpus.check()
    return documents
