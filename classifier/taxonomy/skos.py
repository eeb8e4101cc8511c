"""SKOS and SKOS-XL thesauri."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyoxigraph as rdf
from lxml import etree

from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.corpus.files import MAX_FILE, File
from kbindex.corpus.markup import parse_xml
from kbindex.corpus.tables import clean
from kbindex.errors import UserError
from kbindex.text.language import UNDETERMINED, language_code

SYNTAXES = {
    ".ttl": rdf.RdfFormat.TURTLE,
    ".n3": rdf.RdfFormat.TURTLE,
    ".nt": rdf.RdfFormat.N_TRIPLES,
    ".nq": rdf.RdfFormat.N_QUADS,
    ".trig": rdf.RdfFormat.TRIG,
    ".jsonld": rdf.RdfFormat.JSON_LD,
    ".rdf": rdf.RdfFormat.RDF_XML,
    ".owl": rdf.RdfFormat.RDF_XML,
    ".xml": rdf.RdfFormat.RDF_XML,
}

SKOS = "http://www.w3.org/2004/02/skos/core#"
XL = "http://www.w3.org/2008/05/skos-xl#"
EUVOC = "http://publications.europa.eu/ontology/euvoc#"
DCT = "http://purl.org/dc/terms/"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
VALUE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#value"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
_USED = (
    SKOS,
    XL,
    TYPE,
    VALUE,
    LABEL,
    DEPRECATED,
    EUVOC + "domain",
    EUVOC + "status",
    DCT + "isPartOf",
    DCT + "title",
)

Node = dict[str, list[tuple[str, str | None]]]
"""Objects by predicate: a literal with its language tag, or a resource with None."""
Graph = defaultdict[str, Node]


def read_skos(file: File) -> Taxonomy:
    """Concepts become classes and schemes groups. Deprecated concepts are left out."""
    graph = _parse(file, SYNTAXES[file.suffix])
    nodes = {id: node for id, node in graph.items() if not _is_deprecated(node)}
    schemes = [id for id, node in nodes.items() if SKOS + "ConceptScheme" in _values(node, TYPE)]
    concepts = [id for id, node in nodes.items() if _is_concept(node)]
    groups = {id: _class(graph, id, ()) for id in schemes}
    domains = {id: _class(graph, id, ()) for s in schemes for id in _values(graph[s], EUVOC + "domain")}
    groups |= domains
    scheme_parents = _scheme_parents(graph, groups)
    live = {id for id in concepts if id not in groups}

    def parents(id: str) -> Iterable[str]:
        node = graph[id]
        broader = [parent for parent in _values(node, SKOS + "broader") if parent in live]
        schemes = [s for s in _values(node, SKOS + "topConceptOf", SKOS + "inScheme") if s in groups]
        # A top concept is in its microthesaurus, and often in the scheme of the whole thesaurus too.
        return broader or [scheme for scheme in schemes if scheme_parents[scheme]] or schemes

    return Taxonomy(
        tuple(_class(graph, id, parents(id)) for id in concepts if id in live),
        tuple(_class(graph, id, scheme_parents[id]) for id in groups),
    )


def _parse(file: File, syntax: rdf.RdfFormat) -> Graph:
    content = file.text(MAX_FILE)
    if syntax == rdf.RdfFormat.RDF_XML:
        content = re.sub(r"\A\s*<\?xml[^>]*>", "", content)  # it may name the encoding that the text once had
        if "<!ENTITY" in content:  # lxml limits how far entities expand
            content = etree.tostring(parse_xml(file, content.encode()), encoding=str)
    graph: Graph = defaultdict(lambda: defaultdict(list))
    inverses = {SKOS + "narrower": SKOS + "broader", SKOS + "hasTopConcept": SKOS + "topConceptOf"}
    links = []
    try:
        for quad in rdf.parse(content, syntax, base_iri="file:///", lenient=True):
            subject, predicate, item = quad.subject, quad.predicate.value, quad.object
            if (
                not predicate.startswith(_USED)
                or isinstance(subject, rdf.Triple)
                or isinstance(item, rdf.Triple)
            ):
                continue
            tag = (item.language or "") if isinstance(item, rdf.Literal) else None
            graph[subject.value][predicate].append((item.value, tag))
            if predicate in inverses:
                links.append((item.value, inverses[predicate], subject.value))
    except (SyntaxError, ValueError) as error:
        raise file.error(f"is not valid {syntax.name}: {getattr(error, 'msg', error)}") from error
    for source, predicate, target in links:
        graph[source][predicate].append((target, None))
    return graph


def _values(node: Node, *predicates: str) -> list[str]:
    return [value for predicate in predicates for value, _ in node.get(predicate, ())]


def _is_concept(node: Node) -> bool:
    """Some thesauri give only a type of their own, so anything with a preferred label counts."""
    types = _values(node, TYPE)
    others = (SKOS + "ConceptScheme", SKOS + "Collection", SKOS + "OrderedCollection")
    if SKOS + "prefLabel" not in node and XL + "prefLabel" not in node:
        return False
    return SKOS + "Concept" in types or not any(kind in others for kind in types)


def _is_deprecated(node: Node) -> bool:
    status = [value.lower() for value in _values(node, DEPRECATED, EUVOC + "status")]
    return any(value in ("true", "1") or value.endswith(("/deprecated", "/retired")) for value in status)


def _scheme_parents(graph: Graph, groups: dict[str, Class]) -> dict[str, list[str]]:
    """By a link, or else by notation: microthesaurus 0406 is in domain 04."""
    by_notation = {group.notation: id for id, group in groups.items() if group.notation}
    parents = {}
    for id, group in groups.items():
        links = _values(graph[id], EUVOC + "domain", SKOS + "broader", DCT + "isPartOf")
        code = group.notation or ""
        prefixes = (code[:end] for end in range(len(code) - 1, 1, -1))
        coded = [by_notation[prefix] for prefix in prefixes if prefix in by_notation]
        parents[id] = ([link for link in links if link in groups] or coded)[:1]
    return parents


def _class(graph: Graph, id: str, parents: Iterable[str]) -> Class:
    node = graph[id]
    notation = next(iter(_values(node, SKOS + "notation")), None)
    preferred = _texts(graph, node, SKOS + "prefLabel", XL + "prefLabel")
    preferred = preferred or _texts(graph, node, LABEL, DCT + "title")
    others = _texts(
        graph, node, *(base + kind for kind in ("altLabel", "hiddenLabel") for base in (SKOS, XL))
    )
    notes = _texts(graph, node, SKOS + "definition", SKOS + "scopeNote")
    alternatives = {
        language: tuple(terms)
        for language in preferred | others
        if (terms := preferred.get(language, [])[1:] + others.get(language, []))
    }
    return Class(
        id,
        {language: _without_notation(names[0], notation) for language, names in preferred.items()},
        alternatives,
        {language: " ".join(texts) for language, texts in notes.items()},
        tuple(dict.fromkeys(parents)),
        tuple(dict.fromkeys(_values(node, SKOS + "related"))),
        notation,
    )


def _without_notation(name: str, notation: str | None) -> str:
    """``0406 political framework`` is named ``political framework``."""
    return re.sub(rf"^{re.escape(notation)}\s+(?=\S)", "", name) if notation and notation in name else name


def _texts(graph: Graph, node: Node, *predicates: str) -> dict[str, list[str]]:
    """Texts by language; those tagged ``en`` come before those tagged ``en-GB``."""
    texts: dict[str, list[str]] = {}
    for text, tag in sorted(_literals(graph, node, predicates), key=lambda literal: "-" in literal[1]):
        try:
            known = texts.setdefault(language_code(tag) if tag else UNDETERMINED, [])
        except UserError:
            known = texts.setdefault(UNDETERMINED, [])
        if text not in known:
            known.append(text)
    return texts


def _literals(graph: Graph, node: Node, predicates: Iterable[str]) -> Iterator[tuple[str, str]]:
    for predicate in predicates:
        for value, tag in node.get(predicate, ()):
            if tag is None:  # a label or note that is a resource of its own
                yield from (
                    (clean(text), tag)
                    for form in (XL + "literalForm", VALUE)
                    for text, tag in graph.get(value, {}).get(form, ())
                    if tag is not None
                )
            elif text := clean(value):
                yield text, tag
