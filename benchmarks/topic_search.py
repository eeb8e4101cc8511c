"""The quality of `query`: python benchmarks/topic_search.py SHARED_FOLDER"""

import statistics
import sys
from pathlib import Path

from classifier import query, read_labels, read_taxonomy
from kbindex import Cutoff, Index, read_documents, temporary_index

DEPTH = 20

# Model-written translations of the class names.
TRANSLATIONS = {
    "debian": {
        "de": "Spiele; Klang; Wissenschaft; Grafik; E-Mail; Schriftarten; Mathematik; Rechnernetz; Video;"
        " Texteditoren; Elektronik; Amateurfunk; Datenbanken; Versionsverwaltung",
        "fr": "jeux; son; science; graphisme; courriel; polices de caractères; mathématiques; réseau "
        "informatique; vidéo; éditeurs de texte; électronique; radioamateur; bases de données; "
        "gestion de versions",
        "es": "juegos; sonido; ciencia; gráficos; correo electrónico; tipografías; matemáticas; red "
        "informática; vídeo; editores de texto; electrónica; radioafición; bases de datos; control "
        "de versiones",
    },
    "tib": {
        "de": "Architektur; Bauwesen; Chemie; Elektrotechnik; Werkstoffkunde; Geschichte; Informatik; "
        "Linguistik; Literaturwissenschaft; Mathematik; Wirtschaft; Pädagogik; Philosophie; Physik;"
        " Sozialwissenschaften; Technik; Verkehrstechnik; Bergbau; Biowissenschaften; Chemietechnik"
        " und Umwelttechnik; Geowissenschaften; Gartenbau; Recht; Maschinenbau, Energietechnik; "
        "Medizin; Religionswissenschaft; Sportwissenschaft",
        "it": "architettura; ingegneria civile; chimica; elettrotecnica; scienza dei materiali; storia; "
        "informatica; linguistica; studi letterari; matematica; economia; pedagogia; filosofia; "
        "fisica; scienze sociali; ingegneria; ingegneria del traffico; industria mineraria; scienze"
        " della vita; ingegneria chimica e ambientale; scienze della terra; orticoltura; diritto; "
        "ingegneria meccanica, tecnologia energetica; medicina; scienze delle religioni; scienze "
        "dello sport",
    },
}


def precisions(index: Index, corpus: Path) -> dict[str, float]:
    """By the language of the topics, the mean share of a class name's first hits that have that class."""
    classes, gold = read_taxonomy(corpus / "classes.csv").classes, read_labels(corpus / "gold.csv").complete
    translated = {code: names.split("; ") for code, names in TRANSLATIONS.get(corpus.name, {}).items()}

    def precision(class_id: str, topic: str) -> float:
        hits = query(index, topic, cutoff=Cutoff(DEPTH)).hits
        return sum(class_id in gold[hit.document.id] for hit in hits) / DEPTH

    return {
        language: statistics.mean(precision(each.id, name) for each, name in zip(classes, names, strict=True))
        for language, names in {"en": [each.name() for each in classes], **translated}.items()
    }


def main(shared: Path) -> None:
    for name in ("debian", "tib", "sib200"):
        with temporary_index() as index:
            index.add(read_documents(shared / "corpora" / name / "documents.jsonl.gz"))
            for language, value in precisions(index, shared / "corpora" / name).items():
                print(f"{name:<8} topics in {language}: P@{DEPTH} {value:.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
