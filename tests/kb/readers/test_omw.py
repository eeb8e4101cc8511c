import pytest

from kbindex import UserError


def test_the_traps_of_real_files(kb):
    path = kb.tab(
        "it.tab",
        "02084071-n\tlemma\tcane",
        "02084071-n\tita:lemma\tcane",
        "02084071-n\tita:lemma\tcane_da_guardia",
        "02084071-n\tita:def\t0\tanimale che abbaia",
        "02084071-n\teng:def\t0\ta copied gloss",
        "02084071-n\tita:exe\t0\tun cane",
        "02084071-n\tsqi:lemma\tqen",
        "02121620-n\tita:lemma\tGAP!",
        "00003553-s\tita:lemma\tnascente",
        "99999999-n\tita:lemma\tniente",
        header="# Rete (v2)\tita\thttp://example.org/\tCC0 ",
    )
    report = kb.add(path)
    assert (report.sources[0].source.name, report.sources[0].source.licence) == ("rete-ita", "CC0")
    assert sum(report.skipped.values()) == 5
    [sense] = kb.senses("cane", "it")
    assert sense.lemmas == {"it": ("cane", "cane da guardia"), "sq": ("qen",)}
    assert sense.glosses == {"it": "animale che abbaia"}
    assert kb.senses("nascente", "it")[0].synset == "i10"


def test_arabic_rows_marked_as_another_language(kb):
    kb.add(kb.tab("wn-wikt-arb.tab", "02084071-n\tarn:lemma\tكلب", header="# Wiktionary\tarn"))
    assert kb.lexicon.languages == ("ar",)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_as_editors_save_it(kb, encoding, newline):
    path = kb.tab(
        "de.tab", "02084071-n\tdeu:lemma\tKöter ", "", "# a note", "02121620-n\tdeu:lemma\tKätzchen"
    )
    clean = kb.add(path).sources
    path.write_bytes(path.read_text().replace("\n", newline).encode(encoding))
    again = kb.add(path).sources
    assert (again[0].outcome, again[0].counts) == ("unchanged", clean[0].counts)


def test_a_bad_row_is_located(kb):
    with pytest.raises(UserError, match=r"de\.tab, line 3: expected an offset"):
        kb.add(kb.tab("de.tab", "02084071-n\tlemma\tHund", "02121620-n lemma Katze"))


def test_the_header_is_needed(kb):
    with pytest.raises(UserError, match="line 1: expected a header"):
        kb.add(kb.write("de.tab", "02084071-n\tlemma\tHund\n"))
