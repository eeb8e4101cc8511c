"""The statements are invented: BabelNet's licence forbids passing on real ones."""

import pyoxigraph
import pytest

from kbindex import UserError

PREFIXES = """@prefix : <http://babelnet.org/rdf/> . @prefix bn: <http://babelnet.org/model/babelnet#> .
@prefix lemon: <http://www.lemon-model.net/lemon#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
WORDS = """:koira lemon:language "FI"; lemon:canonicalForm [lemon:writtenRep "koira"]; lemon:sense :koira1 .
:koira1 lemon:reference :s00000001n .
:rex lemon:canonicalForm [lemon:writtenRep "Rex_Barker"@en]; lemon:sense [lemon:reference :s00000002n] .
"""
SYNSETS = """:s00000001n a skos:Concept; bn:synsetID "bn:00000001n"; bn:definition :gloss1;
  skos:exactMatch <http://wordnet-rdf.princeton.edu/wn30/02084071-n> .
:gloss1 lemon:language "FI"; bn:gloss "haukkuva eläin" .
:s00000002n a skos:Concept; bn:synsetID "bn:00000002n"; bn:synsetType "named entity";
  skos:broader :s00000001n .
"""


@pytest.mark.parametrize("syntax", ["TURTLE", "N_TRIPLES", "RDF_XML"])
def test_statements_are_joined_across_files(kb, syntax):
    for name, text in {"words": WORDS, "synsets": SYNSETS}.items():
        triples = pyoxigraph.parse(PREFIXES + text, pyoxigraph.RdfFormat.TURTLE)
        path = kb.write(
            f"rdf/{name}", pyoxigraph.serialize(triples, format=getattr(pyoxigraph.RdfFormat, syntax))
        )
    kb.add(path.parent, kb.tab())
    [dog] = kb.senses("koira", "fi")
    assert dog.lemmas == {"fi": ("koira",), "de": ("Hund",)}
    assert (dog.glosses, dog.aliases) == ({"fi": "haukkuva eläin"}, ("bn:00000001n",))
    assert kb.senses("Rex Barker")[0].named
    assert kb.edges() == [("bn:00000002n", "hypernym", "i46360")]


def test_blank_nodes_of_different_files_stay_apart(kb):
    for word, number in {"one": 1, "two": 2}.items():
        text = f""":{word} lemon:canonicalForm _:a; lemon:sense [lemon:reference :s0000000{number}n] .
        _:a lemon:writtenRep "{word}"@en ."""
        path = kb.write(f"rdf/{word}.ttl", PREFIXES + text)
    kb.add(path.parent)
    assert kb.weights("one") == {"bn:00000001n": 1}


def test_a_syntax_error_is_located(kb):
    with pytest.raises(UserError, match=r"a\.ttl: .*line 3"):
        kb.add(kb.write("a.ttl", PREFIXES + ":koira lemon:language ;"))
