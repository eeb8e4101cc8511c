"""The replies are invented: BabelNet's licence forbids passing on real ones."""

import json

import pytest

from kbindex import UserError, look_up
from kbindex.kb.readers import babelnet


def reply(synset, lemmas, **more):
    senses = [
        {"fullLemma": lemma, "language": language, "frequency": 0, "synsetID": {"id": synset}}
        for language, lemma in lemmas
    ]
    return {"senses": [{"type": "BabelSense", "properties": sense} for sense in senses], **more}


def edge(symbol, group, target):
    return {"language": "EN", "pointer": {"fSymbol": symbol, "relationGroup": group}, "target": target}


DOG = reply(
    "bn:00000001n",
    [("EN", "dog"), ("EN", "dog"), ("FI", "koira"), ("SIMPLE", "dog")],
    glosses=[{"language": "FI", "gloss": "haukkuva eläin"}],
    wnOffsets=[{"id": "oewn:02121620n", "version": "OEWN"}, {"id": "wn:02084071n", "version": "WN_30"}],
)
REX = reply("bn:00000002n", [("EN", "Rex_Barker_(dog)")], synsetType="NAMED_ENTITY")
EDGES = [edge("wd31", "HYPERNYM", "bn:00000001n"), edge("r", "OTHER", "bn:00000001n"), edge("@", "", "bn:9n")]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


LAYOUTS = {
    "lines": {"all.jsonl": lines(DOG, {"message": "Limit reached"}, REX, EDGES)},
    "array": {"all.json": json.dumps([DOG, REX | {"edges": EDGES}], indent=2)},
    "edges with an id": {
        "a.jsonl": lines({"id": "bn:00000002n", "edges": EDGES}),
        "b.jsonl": lines(DOG, REX),
    },
    "a file each": {
        "1.json": json.dumps(DOG, indent=1).encode("utf-16"),
        "2.json": json.dumps(REX),
        "edges/bn_00000002n.json": json.dumps(EDGES),
    },
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_replies_join_wordnet(kb, layout):
    for name, content in layout.items():
        kb.write(f"saved/{name}", content)
    assert kb.add(kb.root / "files" / "saved").sources[0].source.name == "babelnet-saved"
    kb.add(kb.tab())
    [dog] = kb.senses("koira", "fi")
    assert dog.lemmas == {"fi": ("koira",), "en": ("dog",), "de": ("Hund",)}
    assert (dog.aliases, dog.glosses, dog.named) == (("bn:00000001n",), {"fi": "haukkuva eläin"}, False)
    assert look_up("bn:00000001n", lexicon=kb.lexicon)[0].synset == "i46360"
    assert kb.senses("Rex Barker")[0].named
    assert kb.edges() == [("bn:00000002n", "hypernym", "i46360"), ("bn:00000002n", "related", "i46360")]


def test_an_offset_of_wordnet_31_waits_for_its_map(kb):
    saved = reply("bn:00000001n", [("FI", "koira")], wnOffsets=[{"id": "wn:02121620n", "version": "WN_31"}])
    kb.add(kb.write("a.json", lines(saved)), kb.tab())
    assert "de" not in kb.senses("koira", "fi")[0].lemmas
    kb.add(kb.write("ili-map-pwn31.tab", "i46360\t02121620-n\n"))
    assert kb.senses("koira", "fi")[0].lemmas["de"] == ("Hund",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lines(DOG) + lines(REX)[:40], "line 2: not JSON"),
        (lines(DOG, {"glosses": []}), "line 2: .*'senses' is missing"),
        (lines(DOG, {"message": "no"}, EDGES), "line 3: .*edges must follow"),
        (lines(reply("bn:00000001n", [("EN", ["dog"])])), "not a string"),
    ],
)
def test_faults_are_named(kb, content, message):
    with pytest.raises(UserError, match=message):
        kb.add(kb.write("a.jsonl", content))


def test_one_huge_value_is_refused(kb, monkeypatch):
    monkeypatch.setattr(babelnet, "MAX_JSON", 100)
    with pytest.raises(UserError, match="one reply a line"):
        kb.add(kb.write("a.json", json.dumps([DOG, REX], indent=1)))
