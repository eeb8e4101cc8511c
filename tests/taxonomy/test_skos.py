import gzip

import pyoxigraph as rdf
import pytest

from classifier import Class, read_taxonomy
from kbindex import UserError

PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://x/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
THESAURUS = (
    PREFIXES
    + """
:all a skos:ConceptScheme ; skos:prefLabel "Thesaurus" .
:d a skos:ConceptScheme ; skos:notation "04" ; skos:prefLabel "04 LAW"@en .
:m a skos:ConceptScheme ; skos:notation "0406" ; skos:prefLabel "rights"@en ; skos:hasTopConcept :a .
:a a skos:Concept ; skos:prefLabel "labor"@en-US, "labour"@en, "Arbeit"@DE ; skos:inScheme :all ;
   skos:hiddenLabel "work"@en ; skos:definition "Toil"@en ; skos:narrower :b ; skos:related :old .
:b a skos:Concept ; xl:prefLabel [ xl:literalForm "grève"@fr ] ; xl:altLabel :l ; skos:broader :old .
:l a xl:Label ; xl:literalForm "walkout" .
:old a skos:Concept ; skos:prefLabel "old"@en ; owl:deprecated true .
:set a skos:Collection ; skos:prefLabel "a set"@en .
"""
)


@pytest.mark.parametrize("ending", ["ttl", "nt", "rdf", "jsonld"])
def test_skos_and_skos_xl_in_each_syntax(write, ending):
    triples = rdf.parse(THESAURUS, rdf.RdfFormat.TURTLE)
    content = rdf.serialize(triples, format=rdf.RdfFormat.from_extension(ending))
    taxonomy = read_taxonomy(write(f"t.{ending}.gz", gzip.compress(content)))
    assert sorted(taxonomy.classes, key=lambda class_: class_.id) == [
        Class(
            "http://x/a",
            {"en": "labour", "de": "Arbeit"},
            {"en": ("labor", "work")},
            {"en": "Toil"},
            ("http://x/m",),
        ),
        Class("http://x/b", {"fr": "grève"}, {"und": ("walkout",)}, parents=("http://x/a",)),
    ]
    groups = {group.name(): group.parents for group in taxonomy.groups}
    assert groups == {"Thesaurus": (), "LAW": (), "rights": ("http://x/d",)}


def test_a_cycle_is_cut_and_reported(write, caplog):
    content = (
        PREFIXES + ':a skos:prefLabel "a" ; skos:broader :b . :b skos:prefLabel "b" ; skos:broader :a, :b .'
    )
    assert [class_.parents for class_ in read_taxonomy(write("t.ttl", content)).classes] == [
        ("http://x/b",),
        (),
    ]
    assert "cycle" in caplog.text


def test_rdf_xml_with_entities_in_latin_1(write):
    content = """<?xml version="1.0" encoding="ISO-8859-1"?>
    <!DOCTYPE rdf:RDF [<!ENTITY s "http://www.w3.org/2004/02/skos/core#">]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="&s;">
    <s:Concept rdf:about="http://x/a"><s:prefLabel xml:lang="fr">santé</s:prefLabel></s:Concept></rdf:RDF>"""
    assert read_taxonomy(write("t.xml", content, "latin-1")).classes == (
        Class("http://x/a", {"fr": "santé"}),
    )


def test_a_syntax_error_is_placed(write):
    with pytest.raises(UserError, match=r"t\.ttl: is not valid Turtle.*line 3"):
        read_taxonomy(write("t.ttl", PREFIXES + ":a :b ;; ."))
