"""One reader for each dump format, and the choice between them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kbindex.errors import UserError
from kbindex.kb.readers import babelnet, cili, dump, lemon, lmf, omw, wndb
from kbindex.kb.readers.files import File, reporting_damage, walk
from kbindex.kb.records import Part, Reading
from kbindex.progress import track

FORMATS = (
    "WN-LMF, WordNet database files, OMW or CILI tab files, BabelNet replies or RDF, "
    "or a dump written by `kb export`"
)


def read_paths(paths: Iterable[Path], reading: Reading) -> Iterator[Part]:
    """Everything in the files, folders and archives at `paths`. Formats are recognised by content."""
    databases = wndb.Databases()
    for path in dict.fromkeys(paths):
        replies, triples = babelnet.Replies(path.resolve(), reading), lemon.Triples(path.resolve(), reading)
        readers: dict[Callable[[File], bool], Callable[[File], Iterable[Part]]] = {
            lmf.recognises: lambda file: lmf.read(file, reading),
            dump.recognises: dump.read,
            omw.recognises: lambda file: omw.read(file, reading),
            cili.recognises: cili.read,
            wndb.recognises: databases.read,
            babelnet.recognises: replies.read,
            lemon.recognises: triples.read,
        }
        recognised = False
        for file in track(walk(path), f"Reading {path.name}", "files"):
            read = next((read for recognises, read in readers.items() if recognises(file)), None)
            if read is None:
                reading.skip("files in no known format, such as licences")
                continue
            recognised = True
            with reporting_damage(file.path):
                yield from track(read(file), f"Reading {file.name}", "blocks")
        yield from replies.finish()
        yield from triples.finish()
        if not recognised:
            raise UserError(f"{path}: found no knowledge base; expected {FORMATS}")
    yield from databases.finish()
