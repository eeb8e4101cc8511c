"""Arrays on disk: written whole or not at all, numbers read memory-mapped, nothing pickled."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from kbindex.vocabulary import Vocabulary

Arrays = Mapping[str, Any]
"""Named numpy arrays, CSR arrays, vocabularies and data frames."""

_CSR_PARTS = ("data", "indices", "indptr", "shape")
_builders: dict[Path, Lock] = {}


def save_arrays(folder: Path, arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in arrays.items():
        if isinstance(value, Vocabulary):
            _write_frame(value.strings.to_frame("string"), folder / f"{name}.strings")
        elif isinstance(value, pl.DataFrame):
            _write_frame(value, folder / f"{name}.arrow")
        elif isinstance(value, sparse.csr_array):
            value.sum_duplicates()
            save_arrays(folder / f"{name}.csr", {part: getattr(value, part) for part in _CSR_PARTS})
        else:
            np.save(folder / f"{name}.npy", value, allow_pickle=False)


def _write_frame(frame: pl.DataFrame, path: Path) -> None:
    frame.rechunk().write_ipc(path, record_batch_size=max(1, len(frame)))  # one chunk is quickest to search


def load_arrays(folder: Path) -> dict[str, Any]:
    return {path.stem: load_array(path) for path in folder.iterdir()}


def load_array(path: Path) -> Any:
    if path.suffix == ".npy":
        return np.asarray(
            np.load(path, mmap_mode="c")
        )  # writable, as some libraries insist; the file never changes
    if path.suffix == ".csr":
        parts = load_arrays(path)
        return sparse.csr_array((parts["data"], parts["indices"], parts["indptr"]), tuple(parts["shape"]))
    frame = pl.read_ipc(path)
    return Vocabulary(frame.to_series()) if path.suffix == ".strings" else frame


def cached_arrays(folder: Path, build: Callable[[], Arrays]) -> dict[str, Any]:
    """The arrays in `folder`, which `build` makes if they are not there yet."""
    with _builders.setdefault(folder, Lock()):  # a server's threads would all build the same
        if not folder.exists():
            arrays = build()
            try:
                with replacing(folder) as draft:
                    save_arrays(draft, arrays)
            except OSError:
                if not folder.exists():  # otherwise another process built the same arrays first
                    raise
    return load_arrays(folder)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write a file or folder to, which becomes `path` only once it is complete and on disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    drafts = Path(tempfile.mkdtemp(prefix=".draft-", dir=path.parent))
    try:
        yield drafts / path.name
        for file in filter(Path.is_file, drafts.rglob("*")):
            with file.open("rb+") as stream:
                os.fsync(stream.fileno())
        (drafts / path.name).replace(path)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
