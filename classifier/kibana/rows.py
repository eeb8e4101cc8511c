"""Predictions as flat rows, one for each document and label: Kibana cannot chart nested fields."""

from collections.abc import Iterator
from typing import Any

from classifier.labels import Labels
from classifier.predictions import Prediction
from kbindex.index.elastic.ownership import Layout

# A longer value is kept and shown, but cannot be charted. Without the limit its row would be refused.
_KEYWORD = {"type": "keyword", "ignore_above": 8000}

RESULTS = Layout(
    "results",
    1,
    {
        "run": _KEYWORD,
        "started": {"type": "date"},
        "method": _KEYWORD,
        "document": _KEYWORD,
        "language": _KEYWORD,
        "title": {"type": "text"},
        "labelled": {"type": "boolean"},
        "reason": _KEYWORD,
        "class": _KEYWORD,
        "class_id": _KEYWORD,
        "rank": {"type": "integer"},
        "score": {"type": "double"},
        "given": {"type": "boolean"},
        "evidence": _KEYWORD,
        "concepts": _KEYWORD,
        "neighbours": _KEYWORD,
        "gold": _KEYWORD,
        "match": {"type": "boolean"},
    },
)


def rows_of(prediction: Prediction, gold: Labels) -> Iterator[dict[str, Any]]:
    """The fields of `RESULTS` but those of the run. A document with no label has one row, with the reason."""
    id_ = prediction.id
    right = gold.of(id_)
    shared = {"document": id_, "language": prediction.language, "title": prediction.title, "gold": right}

    def matches(class_id: str) -> bool | None:
        is_known = id_ in gold.complete or class_id in (*right, *gold.rejected.get(id_, ()))
        return class_id in right if is_known else None

    for rank, label in enumerate(prediction.labels, 1):
        words = [evidence for evidence in label.evidence if evidence.kind == "word"]
        yield shared | {
            "labelled": True,
            "class": label.name,
            "class_id": label.id,
            "rank": rank,
            "score": float(label.score),
            "given": label.given,
            "evidence": [word.text for word in words],
            "concepts": list(dict.fromkeys(word.via for word in words if word.via)),
            "neighbours": [evidence.text for evidence in label.evidence if evidence.kind == "neighbour"],
            "match": None if label.given else matches(label.id),  # a given label would flatter the run
        }
    if not prediction.labels:
        is_judged = not prediction.given and (id_ in gold.complete or bool(right))
        match = not right if is_judged else None
        yield shared | {
            "labelled": False,
            "reason": prediction.reason,
            "given": prediction.given,
            "match": match,
        }
