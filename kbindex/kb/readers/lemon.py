"""BabelNet's RDF, in the lemon model. A word's statements may be in any order and in different files."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

import polars as pl

from kbindex.errors import UserError
from kbindex.kb.readers.babelnet import babelnet_tables, source_for
from kbindex.kb.readers.files import File
from kbindex.kb.records import BLOCK, Part, Reading, frame

_RELATIONS = {"broader": "hypernym", "narrower": "hyponym", "related": "related"}
_PREDICATES = {
    *("language", "canonicalForm", "writtenRep", "sense", "reference"),
    *("synsetID", "synsetType", "definition", "gloss", "exactMatch", *_RELATIONS),
}
_FIELDS = ("predicate", "subject", "object", "tag")


def recognises(file: File) -> bool:
    rdf = re.match(rb"(#.*\s+)*(@prefix|@base|PREFIX|BASE|<|_:)", file.head)
    return bool(rdf and re.search(rb"babelnet\.org/(model|rdf|[\d.]+/)", file.head))


class Triples:
    """Reads the RDF under one path. The statements that are used are joined in memory."""

    def __init__(self, path: PurePath, reading: Reading) -> None:
        self._path, self._reading = path, reading
        self._blocks: dict[str, list[pl.DataFrame]] = {name: [frame([], _FIELDS[1:])] for name in _PREDICATES}

    def read(self, file: File) -> Iterable[Part]:
        from pyoxigraph import RdfFormat, parse

        syntax = RdfFormat.RDF_XML if re.match(rb"<\?xml|<rdf:RDF", file.head) else RdfFormat.TURTLE
        rows: list[str | None] = []
        try:
            # Lenient, because BabelNet puts lemmas into addresses unescaped.
            for triple in parse(
                file.text, syntax, base_iri="http://babelnet.org/rdf/", lenient=True, rename_blank_nodes=True
            ):
                predicate = triple.predicate.value.rpartition("#")[2]
                if predicate in _PREDICATES:
                    value = getattr(triple.object, "value", "")
                    rows += (
                        predicate,
                        getattr(triple.subject, "value", ""),
                        value,
                        getattr(triple.object, "language", None),
                    )
                if len(rows) == BLOCK * len(_FIELDS):
                    self._keep(frame(rows, _FIELDS))
                    rows.clear()
        except SyntaxError as error:
            raise UserError(f"{file.path}: {error.msg}; mend the RDF or copy it again") from error
        self._keep(frame(rows, _FIELDS))
        return ()

    def _keep(self, rows: pl.DataFrame) -> None:
        rows = rows.with_columns(pl.col("subject", "object").str.strip_prefix("http://babelnet.org/rdf/"))
        for (predicate,), block in rows.partition_by("predicate", as_dict=True, include_key=False).items():
            self._blocks[predicate].append(block)

    def finish(self) -> Iterator[Part]:
        if all(len(blocks) == 1 for blocks in self._blocks.values()):
            return
        language = self._pairs("language", "node", "language")
        senses = _joined(
            self._pairs("reference", "sense", "synset"),
            self._pairs("sense", "node", "sense"),
            self._pairs("canonicalForm", "node", "form"),
            self._pairs("writtenRep", "form", "lemma", "tag"),
        )
        self._reading.skip(
            "senses without a lemma", max(0, len(self._pairs("reference", "a", "b")) - len(senses))
        )
        glosses = _joined(
            self._pairs("definition", "synset", "node"), self._pairs("gloss", "node", "text", "tag")
        )
        relations = [
            self._pairs(name, "synset", "target").with_columns(type=pl.lit(kind))
            for name, kind in _RELATIONS.items()
        ]
        tables = {
            "sense": _with_language(senses, language).select("synset", "language", "lemma"),
            "gloss": _with_language(glosses, language).select("synset", "language", "text"),
            "relation": pl.concat(relations),
        }
        tables["synset"] = self._synsets(senses["synset"])
        stated = self._pairs("synsetID", "node", "id").unique("node", keep="first")
        ids = pl.col("^(synset|target|alias)$").replace(stated["node"], stated["id"])
        ids = ids.str.replace(r"^(?:.*/)?(?:s|bn:)(\d{8}[nvar])$", "bn:$1")
        tables = {table: rows.with_columns(ids) for table, rows in tables.items()}
        yield Part(source_for(self._path), babelnet_tables(tables, self._reading))

    def _synsets(self, referred_to: pl.Series) -> pl.DataFrame:
        nodes = pl.concat([self._pairs("synsetID", "alias", "id")["alias"], referred_to]).unique(
            maintain_order=True
        )
        link = pl.col("link").str.extract_groups(r"/p?wn(?<version>3[01])/\d?(?<key>\d{8}-[nvars])")
        links = self._pairs("exactMatch", "alias", "link").with_columns(link).unnest("link").drop_nulls()
        links = links.with_columns(pl.col("version").str.replace("3", "3.")).sort("version", "key")
        types = self._pairs("synsetType", "alias", "type")
        named = types.filter(pl.col("type").str.contains("(?i)named|^NE$"))["alias"]
        return (
            nodes.to_frame()
            .join(links.unique("alias", keep="first"), "alias", "left", maintain_order="left")
            .with_columns(named=pl.when(pl.col("alias").is_in(named.implode())).then(True))
        )

    def _pairs(self, predicate: str, subject: str, value: str, *more: str) -> pl.DataFrame:
        return pl.concat(self._blocks[predicate]).select(*more, **{subject: "subject", value: "object"})


def _joined(rows: pl.DataFrame, *others: pl.DataFrame) -> pl.DataFrame:
    for other in others:
        rows = rows.join(other, [name for name in other.columns if name in rows], maintain_order="left_right")
    return rows


def _with_language(rows: pl.DataFrame, languages: pl.DataFrame) -> pl.DataFrame:
    rows = rows.join(languages, "node", "left", maintain_order="left")
    return rows.with_columns(language=pl.coalesce(pl.col("language").str.extract(r"([^/]*)$"), "tag"))
