"""One reader for each dump format, and the choice between them."""

from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from kbindex.errors import UserError
from kbindex.kb.readers import dump, omw, wndb
from kbindex.kb.readers.files import files, reporting_damage
from kbindex.kb.records import Part, Reading
from kbindex.progress import track


def read_paths(paths: Iterable[Path], reading: Reading) -> Iterator[Part]:
    """Everything in the files, folders and archives at `paths`. Formats are recognised by content."""
    for path in dict.fromkeys(paths):
        yield from _read_path(path, reading)


def _read_path(path: Path, reading: Reading) -> Iterator[Part]:
    databases: dict[PurePath, dict[str, bytes]] = {}
    recognised = False
    for file in track(files(path), f"Reading {path.name}", "files"):
        with reporting_damage(file.path):
            if file.name in wndb.FILES:
                databases.setdefault(file.path.parent, {})[file.name] = file.stream.read()
            elif reader := next((each for each in (dump, omw) if each.recognises(file)), None):
                yield from reader.read(file, reading)
            else:
                reading.skip("files that hold no wordnet, such as licences")
                continue
        recognised = True
    for folder, contents in databases.items():
        yield wndb.read(folder, contents)
    if not recognised:
        raise UserError(
            f"{path}: found no knowledge base; expected WN-LMF, WordNet database files, OMW or CILI tab files, "
            "BabelNet replies or RDF, or a dump written by `kb export`"
        )
