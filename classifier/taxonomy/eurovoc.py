"""EuroVoc's own XML export: a file for each kind of record and each language."""

import re
from collections import defaultdict
from collections.abc import Iterable

from classifier.taxonomy.classes import Class, Taxonomy
from kbindex.corpus.files import File
from kbindex.corpus.markup import one_line, parse_xml
from kbindex.corpus.tei import EUROVOC
from kbindex.text.language import UNDETERMINED, language_code

_Texts = defaultdict[str, dict[str, list[str]]]
"""By id, then by language."""


def is_eurovoc(head: bytes) -> bool:
    return re.search(rb"<(RECORD>|DESCRIPTEUR\b)", head.replace(b"\0", b"")) is not None


def read_eurovoc(files: Iterable[File]) -> Taxonomy:
    """Descriptors get the URIs that they have in SKOS. Microthesauri and domains become groups."""
    texts: dict[str, _Texts] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    links: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in files:
        root = parse_xml(file, file.read())
        language = language_code(root.get("LNG") or UNDETERMINED)
        for record in root.iterfind("RECORD"):
            fields = {str(child.tag): one_line(child) for child in record}
            descriptor = fields.get("DESCRIPTEUR_ID")
            group = fields.get("THESAURUS_ID") or fields.get("DOMAINE_ID")
            if descriptor and group:
                links["group"][descriptor].append(group)
            elif group and fields.get("LIBELLE"):
                texts["group"][group][language].append(fields["LIBELLE"].removeprefix(group + " "))
            elif descriptor:
                for kind, tags in {"name": ["LIBELLE"], "other": ["UF_EL"], "note": ["DEF", "SN"]}.items():
                    for text in filter(None, map(one_line, record.iter(*tags))):
                        texts[kind][descriptor][language].append(text)
            elif root.tag == "RELATIONS_BT" and {"SOURCE_ID", "CIBLE_ID"} <= fields.keys():
                links["broader"][fields["SOURCE_ID"]].append(fields["CIBLE_ID"])
            elif {"DESCRIPTEUR1_ID", "DESCRIPTEUR2_ID"} <= fields.keys():
                links["related"][fields["DESCRIPTEUR1_ID"]].append(fields["DESCRIPTEUR2_ID"])
                links["related"][fields["DESCRIPTEUR2_ID"]].append(fields["DESCRIPTEUR1_ID"])

    def groups(codes: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"{EUROVOC}scheme/{code}" for code in codes if code in texts["group"])

    return Taxonomy(
        tuple(
            Class(
                EUROVOC + id,
                {language: found[0] for language, found in names.items()},
                {language: tuple(terms) for language, terms in texts["other"][id].items()},
                {language: " ".join(notes) for language, notes in texts["note"][id].items()},
                tuple(EUROVOC + parent for parent in links["broader"][id]) or groups(links["group"][id]),
                tuple(EUROVOC + other for other in dict.fromkeys(links["related"][id])),
            )
            for id, names in texts["name"].items()
        ),
        tuple(
            Class(
                f"{EUROVOC}scheme/{code}",
                {language: found[0] for language, found in names.items()},
                parents=groups([code[:2]] if len(code) > 2 else []),
                notation=code,
            )
            for code, names in texts["group"].items()
        ),
    )
