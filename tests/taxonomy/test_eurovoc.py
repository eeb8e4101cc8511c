import shutil

from classifier import Class, read_taxonomy

URI = "http://eurovoc.europa.eu/"


def export(root, language, *records):
    fields = ("".join(f"<{tag}>{value}</{tag}>" for tag, value in record.items()) for record in records)
    body = "".join(f"<RECORD>{record}</RECORD>" for record in fields)
    return f'<!DOCTYPE {root} SYSTEM "absent.dtd"><{root} LNG="{language}">{body}</{root}>'


def descriptors(language, *names):
    return export(
        "DESCRIPTEUR", language, *({"DESCRIPTEUR_ID": n, "LIBELLE": x} for n, x in enumerate(names, 1))
    )


def test_one_file_of_descriptors(write):
    assert read_taxonomy(write("desc.xml", descriptors("DE", "Öl"))).classes == (
        Class(URI + "1", {"de": "Öl"}),
    )


def test_the_whole_export(write, tmp_path):
    files = {
        "desc_en": descriptors("EN", "fuel", "oil"),
        "desc_de": descriptors("DE", "Brennstoff", "Öl"),
        "uf_en": export("USED_FOR", "EN", {"DESCRIPTEUR_ID": 2, "UF": "<UF_EL>crude</UF_EL>"}),
        "relation_bt": export("RELATIONS_BT", "", {"SOURCE_ID": 2, "CIBLE_ID": 1}),
        "relation_ui": export("RELATIONS_UI", "", {"SOURCE_ID": 1, "CIBLE_ID": 2}),
        "desc_thes": export("DESCRIPTEUR_THESAURUS", "", {"THESAURUS_ID": "6606", "DESCRIPTEUR_ID": 1}),
        "thes_en": export("THESAURUS", "EN", {"THESAURUS_ID": "6606", "LIBELLE": "6606 energy policy"}),
        "dom_en": export("DOMAINES", "EN", {"DOMAINE_ID": "66", "LIBELLE": "ENERGY"}),
    }
    for name, content in files.items():
        write(f"export/{name}.xml", content)
    taxonomy = read_taxonomy(shutil.make_archive(tmp_path / "all", "zip", tmp_path / "export"))
    assert taxonomy == read_taxonomy(tmp_path / "export")
    assert taxonomy.classes == (
        Class(URI + "1", {"en": "fuel", "de": "Brennstoff"}, parents=(URI + "scheme/6606",)),
        Class(URI + "2", {"en": "oil", "de": "Öl"}, {"en": ("crude",)}, parents=(URI + "1",)),
    )
    assert {g.name(): g.parents for g in taxonomy.groups} == {
        "ENERGY": (),
        "energy policy": (URI + "scheme/66",),
    }
