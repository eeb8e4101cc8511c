import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from classifier import (
    RMGT,
    Auto,
    JointMC,
    Labels,
    Taxonomy,
    fit,
    load_model,
    predict,
    read_taxonomy,
    save_model,
)
from classifier.auto.method import BROAD_CLASSES
from classifier.saving import FORMAT, MANIFEST
from kbindex import Document, UserError, import_sources, load_lexicon, read_documents, temporary_index

EXAMPLES = Path(__file__).parents[1] / "examples"
LABELS = Labels({"d01": ("sport",), "d02": ("health",), "d03": ("energy",)}, rejected={"d04": ("sport",)})
NEW = [
    Document("1", "Wind turbines supply electricity and energy to the coast.", language="en"),
    Document("2", "Die Ärzte im Krankenhaus sorgen für die Gesundheit der Patienten.", language="de"),
    Document("3", "Sport en muziek.", language="nl"),
]
THESAURUS = "auto on a thesaurus"
METHODS = {
    "auto": Auto(),
    "jointmc": JointMC(),
    "rmgt": RMGT(),
    "rmgt on synsets": RMGT("synsets"),
    "rmgt on lsi": RMGT("lsi"),
}


@pytest.fixture(scope="module")
def models(shared_home):
    with temporary_index() as index:
        index.add(read_documents(EXAMPLES / "documents.jsonl"))
        taxonomy = read_taxonomy(EXAMPLES / "classes.csv")
        fitted = {name: fit(index, taxonomy, LABELS, method=each).model for name, each in METHODS.items()}
        thesaurus = Taxonomy(taxonomy.classes + Taxonomy.of(f"q{n}" for n in range(BROAD_CLASSES)).classes)
        return fitted | {THESAURUS: fit(index, thesaurus, LABELS).model}


@pytest.fixture(scope="module")
def renumbered(tmp_path_factory, shared_home):
    """The starter and one more synset, whose id comes before all others."""
    folder = tmp_path_factory.mktemp("kb")
    records = [
        {"format": "kbclassify-kb", "version": 1},
        {"source": "mine"},
        {"synset": {"synset": "a1", "pos": "n"}, "sense": {"synset": "a1", "language": "en", "lemma": "qqq"}},
    ]
    (folder / "mine.jsonl").write_text("\n".join(map(json.dumps, records)))
    import_sources([folder / "mine.jsonl"], folder=folder / "kb")
    lexicon = load_lexicon(folder / "kb")
    assert lexicon.synsets.find(["i46360"]) == load_lexicon().synsets.find(["i46360"]) + 1
    return lexicon


@pytest.mark.parametrize("name", [*METHODS, THESAURUS])
def test_a_loaded_model_gives_the_same_results(models, name, tmp_path):
    save_model(models[name], tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    expected = predict(models[name], NEW, top_k=2)
    assert [each.labels[0].id for each in expected[:2]] == ["energy", "health"]
    assert predict(loaded, NEW, top_k=2) == expected
    assert loaded.meanings(["en", "de"]) == models[name].meanings(["en", "de"])


@pytest.mark.parametrize("name", [*METHODS, THESAURUS])
def test_it_outlasts_a_change_of_the_knowledge_base(models, name, renumbered, tmp_path):
    def outline(model):
        best = [each.labels[0] for each in predict(model, NEW[:2], top_k=1)]
        senses = [[sense.id for sense in each.senses] for each in model.meanings(["en"])]
        return [(each.id, round(each.score, 2), [e.concept for e in each.evidence]) for each in best], senses

    save_model(models[name], tmp_path / "model")
    assert outline(load_model(tmp_path / "model", renumbered)) == outline(models[name])


def rewritten(model, path, change):
    save_model(model, path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members[MANIFEST])
    change(manifest, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


def test_a_newer_format_is_refused(models, tmp_path):
    path = rewritten(
        models["jointmc"], tmp_path / "m", lambda manifest, _: manifest.update(format=FORMAT + 1)
    )
    with pytest.raises(UserError, match="newer kbclassify"):
        load_model(path)


def test_a_lost_language_is_reported(models, tmp_path, caplog):
    load_model(
        rewritten(models["jointmc"], tmp_path / "m", lambda manifest, _: manifest["languages"].append("fi"))
    )
    assert "kb fetch fi" in caplog.text


def unlisted_type(manifest, members):
    manifest["model"]["jointmc"]["cutoff"] = {"wave.Error": {}}


def pickled_arrays(manifest, members):
    content = io.BytesIO()
    np.save(content, np.array([{}], object))
    members.update({name: content.getvalue() for name in members if name.endswith(".npy")})


def no_model(manifest, members):
    manifest["model"] = {"cutoff": {}}


@pytest.mark.parametrize(
    "change", [unlisted_type, pickled_arrays, no_model, lambda _, members: members.clear()]
)
def test_only_listed_types_and_plain_arrays_load(models, tmp_path, change):
    with pytest.raises(UserError, match="not a saved classifier, or damaged"):
        load_model(rewritten(models["jointmc"], tmp_path / "model", change))
    assert "wave" not in sys.modules


def test_other_and_damaged_files(models, tmp_path, write):
    save_model(models["jointmc"], tmp_path / "model")
    whole = (tmp_path / "model").read_bytes()
    for content in (b"", b"id,label\n", whole[:-100], whole[:200] + bytes(50) + whole[250:]):
        with pytest.raises(UserError, match="not a saved classifier, or damaged"):
            load_model(write("other", content))
