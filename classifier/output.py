"""Predictions as JSON Lines, CSV or a table, and back."""

import csv
import gzip
import io
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

import orjson

from classifier.predictions import Evidence, Label, Prediction
from kbindex.corpus.collections import json_values
from kbindex.corpus.files import STDIN, File
from kbindex.corpus.tables import TABLES, as_cell, as_text, column_key, read_tables
from kbindex.errors import UserError
from kbindex.text.language import UNDETERMINED

DIGITS = 4
"""Decimals of a score or weight."""
CSV_COLUMNS = ("id", "language", "label", "name", "score", "evidence", "given", "reason")
_GIVEN_DOCUMENT, _GIVEN_LABEL = "true", "accepted"
_TABLE_ROWS = 1000
"""Documents that a terminal shows."""
_TABLE_WORDS = 5


def write_predictions(predictions: Iterable[Prediction], path: Path | str | None = None) -> None:
    """Write a ``.jsonl``, ``.json``, ``.csv`` or ``.tsv`` file, gzipped if its name ends in ``.gz``.

    It appears only once it is complete. Without a `path`, a terminal gets a table and a pipe JSON Lines.
    """
    if path is not None and str(path) != STDIN:
        write = _writer(Path(path))
        with _destination(Path(path)) as stream:
            write(predictions, stream)
    elif sys.stdout.isatty():
        _show(predictions)
    else:
        sys.stdout.flush()
        _write_json_lines(predictions, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def check_output(path: Path | str | None, *inputs: Path | str | None) -> None:
    """Refuse, before the work starts, an output that is an input or that `write_predictions` cannot write."""
    if path is None or str(path) == STDIN:
        return
    path = Path(path)
    check_not_input(path, *inputs)
    if path.is_dir():
        raise UserError(f"{path}: is a folder; give --output a file such as {path / 'labels.jsonl'}")
    _writer(path)


def check_not_input(path: Path, *inputs: Path | str | None) -> None:
    """Refuse to replace one of `inputs` under any of its names, or a file in a folder among them."""
    if not path.is_file():
        return
    for given in filter(None, inputs):
        source = Path("/dev/stdin" if str(given) == STDIN else given)
        if source.exists() and any(map(source.samefile, (path, *path.resolve().parents))):
            where = f"is in the input folder {given}" if source.is_dir() else "is also an input"
            raise UserError(f"{path}: {where}; write the output somewhere else")


def prediction_record(prediction: Prediction) -> dict[str, Any]:
    """A prediction as the JSON object of one output line."""
    labels = [_label_record(label) for label in prediction.labels]
    record: dict[str, Any] = {"id": prediction.id, "language": prediction.language, "labels": labels}
    if prediction.reason:
        record["reason"] = prediction.reason
    if prediction.given:
        record["given"] = True
    return record


def _label_record(label: Label) -> dict[str, Any]:
    record: dict[str, Any] = {"id": label.id, "name": label.name, "score": round(float(label.score), DIGITS)}
    record["evidence"] = [_evidence_record(evidence) for evidence in label.evidence]
    if label.given:
        record["given"] = True
    return record


def _evidence_record(evidence: Evidence) -> dict[str, Any]:
    record = {"kind": evidence.kind, "text": evidence.text, "weight": round(float(evidence.weight), DIGITS)}
    if evidence.concept:
        record["concept"] = evidence.concept
    if evidence.via:
        record["via"] = evidence.via
    return record


def _writer(path: Path) -> Callable[[Iterable[Prediction], IO[bytes]], None]:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        return lambda predictions, stream: _write_rows(predictions, stream, "," if suffix == ".csv" else "\t")
    if suffix == ".json":
        return _write_json
    if suffix in (".jsonl", ".ndjson", ""):
        return _write_json_lines
    raise UserError(f"{path}: cannot write {suffix} files; end the name in .jsonl, .json, .csv or .tsv")


@contextmanager
def _destination(path: Path) -> Iterator[IO[bytes]]:
    from kbindex.storage import replacing

    if path.exists() and not path.is_file():  # a pipe or device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    with replacing(path.resolve()) as draft:
        with gzip.open(draft, "wb", 6) if path.suffix.lower() == ".gz" else draft.open("wb") as target:
            yield cast(IO[bytes], target)
        if path.exists():
            draft.chmod(path.stat().st_mode)


def _write_json_lines(predictions: Iterable[Prediction], stream: IO[bytes]) -> None:
    for prediction in predictions:
        stream.write(orjson.dumps(prediction_record(prediction), option=orjson.OPT_APPEND_NEWLINE))


def _write_json(predictions: Iterable[Prediction], stream: IO[bytes]) -> None:
    stream.write(b"[")
    for position, prediction in enumerate(predictions):
        stream.write((b",\n" if position else b"\n") + orjson.dumps(prediction_record(prediction)))
    stream.write(b"\n]\n")


def _write_rows(predictions: Iterable[Prediction], stream: IO[bytes], separator: str) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(CSV_COLUMNS)
    for prediction in predictions:
        start = as_cell(prediction.id), as_cell(prediction.language)
        given = _GIVEN_DOCUMENT if prediction.given else ""
        for label in prediction.labels:
            # Not ";": a spreadsheet that splits there would start a new cell with the document's own text.
            words = as_cell(", ".join(evidence.text for evidence in label.evidence))
            cells = as_cell(label.id), as_cell(label.name), round(float(label.score), DIGITS), words
            writer.writerow((*start, *cells, given or (_GIVEN_LABEL if label.given else ""), ""))
        if not prediction.labels:
            writer.writerow((*start, "", "", "", "", given, as_cell(prediction.reason or "")))
    text.detach()


def _show(predictions: Iterable[Prediction]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (
        Column("Document", overflow="fold"),
        "Lang",
        "Class",
        Column("Score", justify="right"),
        "Evidence",
    )
    table = Table(*headings, box=None, pad_edge=False)
    remaining = iter(predictions)
    for prediction in islice(remaining, _TABLE_ROWS):
        rows = [
            (label.name, f"{label.score:.2f}", "given" if label.given else _words(label))
            for label in prediction.labels
        ] or [("-", "", prediction.reason or "")]
        for position, row in enumerate(rows):
            start = ("", "") if position else (prediction.id, prediction.language)
            table.add_row(*(Text(printable(cell)) for cell in (*start, *row)))
    Console().print(table)
    if more := sum(1 for _ in remaining):
        print(f"... and {more:,} more documents; --output FILE writes them all")


def _words(label: Label) -> str:
    return ", ".join(evidence.text for evidence in label.evidence[:_TABLE_WORDS])


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would obey."""
    return "".join(
        " " if character < " " or "\x7f" <= character <= "\x9f" else character for character in text
    )


def read_predictions(path: Path | str) -> Iterator[Prediction]:
    """Stream what `write_predictions` wrote. A table's evidence is for people, and is not read back."""
    file = File.at(path)
    if file.suffix in TABLES:
        return _read_rows(file)
    return (_prediction(file, place, record) for place, record in json_values(file))


def _prediction(file: File, place: str, record: Any) -> Prediction:
    try:
        labels = tuple(
            Label(
                as_text(label["id"]),
                as_text(label.get("name") or label["id"]),
                float(label["score"]),
                tuple(Evidence(**evidence) for evidence in label.get("evidence") or ()),
                bool(label.get("given")),
            )
            for label in record["labels"]
        )
        language = str(record.get("language") or UNDETERMINED)
        return Prediction(
            as_text(record["id"]), language, labels, record.get("reason"), bool(record.get("given"))
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        problem = 'is not a prediction such as {"id": "d1", "labels": [{"id": "energy", "score": 0.8}]}'
        raise file.error(problem, place) from error


def _read_rows(file: File) -> Iterator[Prediction]:
    table = read_tables(file, lambda name: column_key(name) in CSV_COLUMNS)[0]
    keys = [column_key(name) for name in table.header]
    if not {"id", "label"} <= set(keys):
        raise file.error("has no id and label columns; give a file that classify wrote")
    documents: dict[str, list[tuple[dict[str, str], Label | None]]] = {}
    for number, cells in table.rows:
        row = dict.fromkeys(CSV_COLUMNS, "") | dict(zip(keys, cells, strict=True))
        try:
            score = float(row["score"].replace(",", ".") or 1)
        except ValueError as error:
            raise file.error(f"the score {row['score']!r} is not a number", f"row {number}") from error
        given = row["given"].casefold() not in ("", "false")
        label = Label(row["label"], row["name"] or row["label"], score, (), given) if row["label"] else None
        documents.setdefault(row["id"], []).append((row, label))
    for id, rows in documents.items():  # someone may have sorted the rows in a spreadsheet
        labels = sorted((label for _, label in rows if label), key=lambda label: -label.score)
        row = rows[0][0]
        given = row["given"].casefold() not in ("", "false", _GIVEN_LABEL)
        yield Prediction(id, row["language"] or UNDETERMINED, tuple(labels), row["reason"] or None, given)
