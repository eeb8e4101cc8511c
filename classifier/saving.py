"""A fitted model as one file: a zip of a JSON tree and the arrays that it points to.

Loading builds only the types in `TYPES`, so a file can neither import nor run anything. Models hold synsets
by id, never by number, and take the knowledge base of whoever loads them.
"""

import io
import logging
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any, cast

import numpy as np
import orjson
import polars as pl
from scipy import sparse

from classifier.decisions import missing_language
from classifier.method import Model
from kbindex.errors import UserError
from kbindex.kb.lexicon import Lexicon, load_lexicon
from kbindex.storage import replacing

logger = logging.getLogger(__name__)

FORMAT = 1
"""Raise it when a type in `TYPES` loses a field, gains one without a default, or changes one's meaning."""
MANIFEST = "kbclassify-model.json"

MODELS = {
    "auto": "classifier.auto.model.AutoModel",
    "jointmc": "classifier.jointmc.method.JointModel",
    "rmgt": "classifier.rmgt.method.RMGTModel",
}
TYPES = MODELS | {
    "class": "classifier.taxonomy.classes.Class",
    "cutoff": "kbindex.index.cutoff.Cutoff",
    "queries": "kbindex.index.interface.Queries",
    "taxonomy": "classifier.taxonomy.classes.Taxonomy",
    "vocabulary": "kbindex.vocabulary.Vocabulary",
    "auto.anchors": "classifier.auto.neighbourhood.Anchors",
    "auto.broad": "classifier.auto.broad.Broad",
    "auto.calibration": "classifier.auto.calibration.Calibration",
    "auto.confidence": "classifier.auto.confidence.Confidence",
    "auto.correction": "classifier.auto.correction.Correction",
    "auto.encoder": "classifier.auto.encoder.Encoder",
    "auto.features": "classifier.auto.space.Features",
    "auto.frequencies": "classifier.auto.weighting.Frequencies",
    "auto.lesson": "classifier.auto.teaching.Lesson",
    "auto.matchers": "classifier.auto.matching.Matchers",
    "auto.narrow": "classifier.auto.narrow.Narrow",
    "auto.space": "classifier.auto.space.Space",
    "auto.spread": "classifier.auto.spreading.Spread",
    "auto.synsetcolumns": "classifier.auto.columns.SynsetColumns",
    "jointmc.expanded": "classifier.jointmc.method.Expanded",
    "jointmc.settings": "classifier.jointmc.method.JointMC",
    "rmgt.examples": "classifier.rmgt.examples.Examples",
    "rmgt.representation": "classifier.rmgt.representation.Representation",
    "rmgt.space": "classifier.rmgt.representation.Space",
}
"""The dataclasses that a file may hold, by their name in it, which stays when the code moves."""

_NAMES = {path: name for name, path in TYPES.items()}
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(AttributeError, LookupError, TypeError, ValueError, pl.exceptions.PolarsError),
)


def save_model(model: Model, path: Path | str) -> None:
    """Write a fitted model, as `fit` gives it in ``.model``. The file appears only once it is complete."""
    with replacing(Path(path).resolve()) as draft, zipfile.ZipFile(draft, "w") as archive:
        manifest = {"format": FORMAT, "languages": model.lexicon.languages, "model": _pack(model, archive)}
        archive.writestr(zipfile.ZipInfo(MANIFEST), orjson.dumps(manifest), zipfile.ZIP_DEFLATED)


def load_model(path: Path | str, lexicon: Lexicon | None = None) -> Model:
    """Read what `save_model` wrote, for `predict`. It uses `lexicon`, by default the current one."""
    lexicon = lexicon or load_lexicon()
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = orjson.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT:
                raise UserError(f"{path}: made by a newer kbclassify; upgrade to open it")
            if not manifest["model"].keys() <= MODELS.keys():
                raise TypeError("not a model")
            model = cast(Model, _unpack(manifest["model"], archive, lexicon))
            lost = [missing_language(lexicon, language) for language in manifest["languages"]]
    except UserError:
        raise
    except _DAMAGE as error:
        problem = "not a saved classifier, or damaged"
        raise UserError(f"{path}: {problem}; make one with 'kbclassify classify --save'") from error
    for advice in filter(None, lost):
        logger.warning("%s was saved with more languages: %s", path, advice)
    return model


def _pack(value: Any, archive: zipfile.ZipFile) -> Any:
    """A plain value as itself, and any other as ``{kind: content}``."""

    def member(suffix: str, write: Callable[[io.BytesIO], object]) -> str:
        name, content = f"{len(archive.filelist)}{suffix}", io.BytesIO()
        write(content)
        archive.writestr(zipfile.ZipInfo(name), content.getbuffer())
        return name

    match value:
        case np.generic():
            return _pack(value.item(), archive)
        case float() if not np.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case tuple():
            return [_pack(each, archive) for each in value]
        case list():
            return {"list": [_pack(each, archive) for each in value]}
        case Mapping():
            return {"mapping": [_pack(item, archive) for item in list(value.items())]}
        case Lexicon():
            return {"lexicon": None}
        case np.ndarray():
            return {"array": member(".npy", lambda content: np.save(content, value, allow_pickle=False))}
        case pl.DataFrame():
            return {"frame": member(".parquet", value.write_parquet)}
        case pl.Series():
            return {"series": _pack(value.to_frame(), archive)}
        case sparse.csr_array():
            return {"csr": _pack((value.data, value.indices, value.indptr, value.shape), archive)}
    path = f"{type(value).__module__}.{type(value).__qualname__}"
    if path not in _NAMES:
        raise TypeError(f"{path} cannot be saved: it is not among classifier.saving.TYPES")
    held = {field.name: _pack(getattr(value, field.name), archive) for field in fields(value) if field.init}
    return {_NAMES[path]: held}


def _unpack(node: Any, archive: zipfile.ZipFile, lexicon: Lexicon) -> Any:
    def unpack(node: Any) -> Any:
        if isinstance(node, list):
            return tuple(map(unpack, node))
        if not isinstance(node, dict):
            return node
        ((kind, content),) = node.items()
        match kind:
            case "float":
                return float(content)
            case "list":
                return list(unpack(content))
            case "mapping":
                return dict(unpack(content))
            case "lexicon":
                return lexicon
            case "array":
                return np.load(io.BytesIO(archive.read(content)), allow_pickle=False)
            case "frame":
                return pl.read_parquet(archive.read(content)).rechunk()
            case "series":
                return unpack(content).to_series()
            case "csr":
                *parts, shape = unpack(content)
                values = sparse.csr_array(tuple(parts), shape)
                values.check_format()  # scipy's products trust the indices
                return values
        module, _, name = TYPES[kind].rpartition(".")
        return getattr(import_module(module), name)(**{key: unpack(each) for key, each in content.items()})

    return unpack(node)
