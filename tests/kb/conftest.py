"""Small knowledge bases. All words and glosses here are model-written; the offsets are WordNet 3.0's."""

import json

import pytest

from kbindex import import_sources, load_lexicon, look_up


class Workshop:
    """A knowledge base without the starter, and a folder of files to import into it."""

    def __init__(self, root):
        self.root, self.folder = root, root / "kb"

    def write(self, name, content):
        path = self.root / "files" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, *paths, languages=None):
        return import_sources(paths, languages, starter=False, folder=self.folder)

    @property
    def lexicon(self):
        return load_lexicon(self.folder)

    def senses(self, word, language="en"):
        return look_up(word, [language], self.lexicon)

    def weights(self, word, language="en"):
        lexicon = self.lexicon
        row = lexicon.senses(language)[lexicon.lemmas(language).find([word])]
        return dict(zip(lexicon.synsets.strings.gather(row.indices), row.data.tolist(), strict=True))

    def edges(self):
        lexicon = self.lexicon
        ids = lexicon.synsets.strings
        return [(ids[source], kind, ids[target]) for source, target, kind in lexicon.relations.iter_rows()]

    def tab(self, name="wn-data-deu.tab", *rows, header="# Small Net\tdeu\thttp://example.org/\tCC0"):
        rows = rows or ("02084071-n\tdeu:lemma\tHund", "02121620-n\tdeu:lemma\tKatze")
        return self.write(name, "\n".join([header, *rows, ""]))

    def lmf(self, name, body, *, id="pets", version="1", language="en", tag="Lexicon", dtd="WN-LMF-1.4"):
        return self.write(
            name,
            f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "{dtd}.dtd">
<LexicalResource>
<{tag} id="{id}" label="Pets" language="{language}" license="CC0" version="{version}">
{body}
</{tag}>
</LexicalResource>""",
        )

    def pets(self, name="pets.xml", **options):
        return self.lmf(
            name,
            """<LexicalEntry id="pets-hound"><Lemma writtenForm="hound" partOfSpeech="n"/>
  <Sense id="pets-hound-1" synset="pets-1"/></LexicalEntry>
<LexicalEntry id="pets-dog"><Lemma writtenForm="dog" partOfSpeech="n"/>
  <Sense id="pets-dog-1" synset="pets-1"><Count>4</Count></Sense>
  <Sense id="pets-dog-2" synset="pets-3"><SenseRelation relType="metaphor" target="pets-hound-1"/></Sense>
</LexicalEntry>
<LexicalEntry id="pets-animal"><Lemma writtenForm="animal" partOfSpeech="n"/>
  <Sense id="pets-animal-1" synset="pets-2"/></LexicalEntry>
<Synset id="pets-1" ili="i46360" partOfSpeech="n" members="pets-dog-1 pets-hound-1">
  <Definition>a pet that barks &amp;
     wags</Definition><SynsetRelation relType="hypernym" target="pets-2"/><Example>good dog</Example></Synset>
<Synset id="pets-2" ili="i35563" partOfSpeech="n"/>
<Synset id="pets-3" ili="in" partOfSpeech="n"/>""",
            **options,
        )

    def dump(self, name, *records):
        lines = [{"format": "kbclassify-kb", "version": 1}, *records]
        return self.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    def wordnet(self, folder="dict", version="3.0"):
        header = f"  1 WordNet {version} Copyright of this sample is waived.\n"
        files = {
            "data.noun": header
            + '00015388 03 n 01 animal 0 001 ~ 02084071 n 0000 | a living thing that moves; "animals eat"\n'
            + "02084071 05 n 02 dog 0 house_dog 0 002 @ 00015388 n 0000 + 00001740 v 0101 | "
            + "a pet that barks\n"
            + "10114209 18 n 01 dog 1 000 | a dull person\n",
            "data.verb": header + "00001740 29 v 01 pant 0 000 01 + 02 00 | to breathe fast\n",
            "data.adj": header
            + "00001740 00 a 01 able(p) 0 001 & 00003553 s 0000 | having the means\n"
            + f"00003553 00 s 0b {' '.join(f'word{n} 0' for n in range(11))} 000 | coming into being\n",
            "data.adv": header,
            "index.sense": "dog%1:05:00:: 02084071 1 42\ndog%1:18:01:: 10114209 2 0\n",
            "index.noun": header + "dog n 2 1 @ 2 1 02084071 10114209\n",
        }
        for name, text in files.items():
            path = self.write(f"{folder}/{name}", text)
        return path.parent


@pytest.fixture
def kb(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture
def other_kb(tmp_path):
    return Workshop(tmp_path / "other")
