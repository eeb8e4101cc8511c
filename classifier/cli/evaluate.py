"""``kbclassify evaluate``: score predictions against gold labels."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import classifier
from classifier.cli import inputs
from classifier.cli.tables import print_table

if TYPE_CHECKING:
    from classifier.evaluation import Evaluation, Scores

SHOWN_CLASSES = 30


def evaluate(
    predictions: Annotated[Path, Argument(help="What classify wrote, or - for standard input.")],
    gold: Annotated[Path, Option(help="The right labels: id,label rows, or documents with labels inside.")],
    classes: Annotated[Path | None, Option(help="The classes, to match gold labels given by name.")] = None,
    top_k: Annotated[int | None, Option(min=1, help="Score only each document's N best labels.")] = None,
    at: Annotated[
        list[int] | None, Option(min=1, help="The k of P@k, F1@k and nDCG@k. [default: 1 3 5]")
    ] = None,
    all_classes: Annotated[bool, Option("--all-classes", help="List every class in the table.")] = False,
    as_json: inputs.AsJson = False,
    level: inputs.Level = None,
    id_column: inputs.IdColumn = None,
    label_column: inputs.LabelColumn = None,
    class_id_column: inputs.ClassIdColumn = None,
    class_name_column: inputs.ClassNameColumn = None,
    class_parent_column: inputs.ClassParentColumn = None,
) -> None:
    """Score predictions against gold labels.

    Documents whose labels were given are left out. Gold documents with no prediction count as misses.
    """
    from classifier.evaluation import RANKS

    named = class_id_column, class_name_column, class_parent_column
    result = classifier.evaluate(
        classifier.read_predictions(predictions),
        classifier.read_labels(gold, columns=inputs.columns(id_column, label=label_column)),
        top_k,
        at or RANKS,
        inputs.taxonomy(classes, None, *named) if classes else None,
        level,
    )
    if as_json:
        print(json.dumps(asdict(result), indent=2))
    else:
        _show(result, None if all_classes else SHOWN_CLASSES)


def _show(result: "Evaluation", limit: int | None) -> None:
    notes = {
        "with no prediction, counted as misses": result.missing,
        "more left out as given": result.given,
        "more left out for lack of gold labels": result.without_gold,
    }
    extra = "".join(f"; {count:,} {note}" for note, count in notes.items() if count)
    print(f"{result.documents:,} documents scored over {len(result.per_class):,} classes{extra}")
    three = "Precision", "Recall", "F1"
    print()
    print_table(("Average", *three), [("micro", *_three(result.micro)), ("macro", *_three(result.macro))])
    print()
    print_table(
        ("k", "P@k", "R@k", "F1@k", "nDCG@k"), [(str(k), *_three(s), s.ndcg) for k, s in result.at.items()]
    )
    print()
    print_table(
        ("Language", "Documents", *three, "Macro F1"),
        [(code, s.documents, *_three(s.micro), s.macro.f1) for code, s in result.per_language.items()],
    )
    ranked = sorted(result.per_class.values(), key=lambda scores: -scores.gold)
    print()
    print_table(
        ("Class", "Gold", "Predicted", *three),
        [(s.name, s.gold, s.predicted, *_three(s)) for s in ranked[:limit]],
    )
    if limit and len(ranked) > limit:
        print(f"... and {len(ranked) - limit:,} rarer classes; --all-classes lists them")


def _three(scores: "Scores") -> tuple[float, float, float]:
    return scores.precision, scores.recall, scores.f1
