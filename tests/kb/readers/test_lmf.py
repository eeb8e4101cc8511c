import pytest

from kbindex import UserError, list_sources
from kbindex.kb.readers import files


def entry(word, *synsets, prefix="pets"):
    senses = "".join(f'<Sense id="{prefix}-{word}-{n}" synset="{each}"/>' for n, each in enumerate(synsets))
    lemma = f'<Lemma writtenForm="{word}" partOfSpeech="n"/>'
    return f'<LexicalEntry id="{prefix}-{word}">{lemma}{senses}</LexicalEntry>'


@pytest.mark.parametrize("chunk", [7, 1 << 20])
def test_reads_a_lexicon(kb, monkeypatch, chunk):
    monkeypatch.setattr(files, "CHUNK", chunk)
    assert kb.add(kb.pets()).skipped == {"examples": 1}
    assert kb.weights("dog") == {"i46360": 5, "pets-3@pets-1": 0.5}
    [sense] = kb.senses("hound")
    assert sense.lemmas == {"en": ("dog", "hound")}
    assert sense.glosses == {"en": "a pet that barks & wags"}
    assert kb.edges() == [("i46360", "hypernym", "i35563"), ("pets-3@pets-1", "metaphor", "i46360")]


def test_lexicons_meet_offsets_in_either_order(kb, other_kb):
    paths = kb.pets(), kb.tab()
    for first, second in zip(paths, reversed(paths), strict=True):
        kb.add(first)
        other_kb.add(second)
    assert kb.senses("Hund", "de")[0].lemmas == {"de": ("Hund",), "en": ("dog", "hound")}
    assert kb.senses("dog") == other_kb.senses("dog")
    assert kb.lexicon.fingerprint == other_kb.lexicon.fingerprint


def test_synsets_without_a_link_stay_apart_even_across_versions(kb):
    body = (
        entry("a", "pets-1")
        + entry("b", "pets-2")
        + '<Synset id="pets-1" ili=""/><Synset id="pets-2" ili="in"/>'
    )
    kb.add(kb.lmf("1.xml", body), kb.lmf("2.xml", body, version="2"))
    assert len(kb.lexicon.synsets) == 4


@pytest.mark.parametrize("base_first", [True, False])
def test_an_extension_adds_to_its_base(kb, base_first):
    body = """<Extends ref="pets" version="1"/>
    <ExternalLexicalEntry id="pets-hound"><Sense id="more-hound-2" synset="more-1"/>
      <ExternalSense id="pets-hound-1">
        <SenseRelation relType="derivation" target="more-hound-2"/></ExternalSense>
    </ExternalLexicalEntry>
    <ExternalSynset id="pets-2"><Definition>a beast</Definition></ExternalSynset>
    <Synset id="more-1" ili="" partOfSpeech="v"/>""" + entry("beast", "pets-2", prefix="more")
    paths = [kb.pets(), kb.lmf("more.xml", body, id="more", tag="LexiconExtension")]
    for path in paths if base_first else reversed(paths):
        kb.add(path)
    assert [sense.pos for sense in kb.senses("hound")] == ["n", "v"]
    assert kb.senses("beast")[0].lemmas == {"en": ("animal", "beast")}
    assert kb.senses("animal")[0].glosses == {"en": "a beast"}
    assert ("i46360", "derivation", "more-1@more-1") in kb.edges()


def test_relaxed_parts_refer_to_each_other_and_replace_nothing(kb):
    relation = (
        '<SynsetRelation relType="hypernym" target="pets-2"/><SynsetRelation relType="also" target="no"/>'
    )
    first = kb.lmf("a.xml", f'<Synset id="pets-1" ili="i1">{relation}</Synset>', dtd="WN-LMF-relaxed-1.1")
    assert sum(kb.add(first).skipped.values()) == 2
    assert kb.edges() == []
    kb.add(kb.lmf("b.xml", '<Synset id="pets-2" ili="i2"/>', dtd="WN-LMF-relaxed-1.1"))
    assert kb.edges() == [("i1", "hypernym", "i2")]
    assert [each.source.name for each in list_sources(kb.folder)] == ["pets-1/a", "pets-1/b"]


def test_senses_listed_by_synset_have_no_rank(kb):
    ids = [f"pets-{number:02}" for number in range(30)]
    kb.add(kb.lmf("a.xml", entry("word", *ids) + "".join(f'<Synset id="{each}" ili=""/>' for each in ids)))
    assert set(kb.weights("word").values()) == {1}


@pytest.mark.parametrize("start", [0, 1])
def test_stated_ranks(kb, start):
    body = entry("word", "pets-1", "pets-2") + '<Synset id="pets-1" ili="i1"/><Synset id="pets-2" ili="i2"/>'
    body = body.replace('t="pets-1"', f't="pets-1" n="{start + 1}"').replace(
        't="pets-2"', f't="pets-2" n="{start}"'
    )
    kb.add(kb.lmf("a.xml", body))
    assert kb.weights("word") == {"i1": 0.5, "i2": 1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</LexicalResource>", "", r"pets\.xml, line \d+"),
        ("&amp;", "&", "line 14"),
        (' synset="pets-3"', "", "<Sense> at pets-dog-2 has no 'synset'"),
        ('<Synset id="pets-2"', '<Synset id="pets-1"', "two synsets have the id pets-1"),
        ('language="en"', 'language="English!"', "not a code"),
        ("WN-LMF-1.4", "WN-LMF-2.0", "newer WN-LMF"),
    ],
)
def test_faults_are_named(kb, old, new, message):
    path = kb.pets()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=message):
        kb.add(path)


def test_the_dtd_is_not_loaded(kb):
    dtd = kb.write("broken.dtd", "<!this would be an error")
    kb.add(kb.pets(dtd=dtd.with_suffix("").as_uri()))
    assert kb.senses("dog")


def test_an_external_entity_is_refused(kb):
    path, outside = kb.pets(), kb.write("outside.txt", "outside")
    entity = f'.dtd" [<!ENTITY outside SYSTEM "{outside.as_uri()}">]>'
    path.write_text(path.read_text().replace('.dtd">', entity).replace("barks", "&outside;"))
    with pytest.raises(UserError, match=r"line \d+: .*outside"):
        kb.add(path)
