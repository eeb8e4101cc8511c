import pytest

from classifier import read_labels
from kbindex import Document, UserError, read_documents

ACT = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE TEI.2 SYSTEM "absent.dtd">
<TEI.2 id="jrc1-fr" lang="fr"><teiHeader><fileDesc><titleStmt>
<title>JRC-ACQUIS 1 French</title><title>Règlement</title></titleStmt></fileDesc>
<profileDesc><textClass><classCode scheme="eurovoc">1309</classCode><classCode scheme="eurovoc">4</classCode>
</textClass></profileDesc></teiHeader><text><body><head n="1">Règlement</head>
<div type="body"><p n="2">Le %quot%blé%quot% à 5%.</p></div><div type="annex"><p>Annexe</p></div>
</body></text></TEI.2>"""


def test_jrc_acquis(write):
    path = write("a.xml", ACT, "latin-1")
    assert list(read_documents(path)) == [Document("jrc1-fr", 'Le "blé" à 5%.\n\nAnnexe', "Règlement", "fr")]
    codes = ("http://eurovoc.europa.eu/1309", "http://eurovoc.europa.eu/4")
    assert read_labels(path.parent).complete == {"jrc1-fr": codes}


def test_a_p5_corpus(write):
    texts = "".join(f'<TEI xml:lang="de"><text><body><p>{n}</p></body></text></TEI>' for n in "ab")
    path = write("c.xml", f'<teiCorpus xmlns="http://www.tei-c.org/ns/1.0">{texts}</teiCorpus>')
    assert list(read_documents(path)) == [
        Document("c.xml:1", "a", "", "de"),
        Document("c.xml:2", "b", "", "de"),
    ]


def test_other_xml_is_refused(write):
    with pytest.raises(UserError, match="<rows>"):
        list(read_documents(write("a.xml", "<rows><row>x</row></rows>")))


def test_an_entity_cannot_read_another_file(write):
    other = write("other.txt", "private").as_uri()
    path = write("a.xml", f'<!DOCTYPE TEI [<!ENTITY e SYSTEM "{other}">]><TEI><text><p>&e;</p></text></TEI>')
    with pytest.raises(UserError, match="not well-formed"):
        list(read_documents(path))
