"""Quality beside the peers: python benchmarks/quality.py SHARED [--only PART...] [--corpora NAME...]

Figures are macro-F1 of the top label, and for EUR-Lex micro-F1 of the top six. With labels they are means
of the fixed draws, over the documents outside each draw. MiniLM needs the 'encoder' extra.
"""

import argparse
import logging
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

from markdown_table import heading, row
from quality_ablation import ablation
from quality_corpus import Corpora, Corpus
from quality_cutoff import cutoff
from quality_lists import lists
from quality_peers import MINILM, linear_svm, minilm_logistic, minilm_names

from classifier import RMGT, Auto, JointMC
from kbindex import import_sources, load_lexicon


def names(corpora: Corpora) -> None:
    heading("No labels", "Corpus", "`names`", "`jointmc`", "MiniLM", "`auto`", "`auto` with `--encoder`")
    for corpus in corpora("debian", "tib", "sib200", "eurlex", "eurlex-five"):
        encodes = corpus.name != "eurlex-five"
        row(
            corpus.name,
            corpus.score(JointMC(glosses=False)),
            corpus.score(JointMC()),
            minilm_names(corpus) if encodes else None,
            corpus.score(Auto()),
            corpus.score(Auto(MINILM)) if encodes else None,
        )


def labels(corpora: Corpora) -> None:
    heading("Few labels", "Corpus, labels", "`rmgt`", "Linear SVM", "MiniLM + logistic regression", "`auto`")
    for corpus in corpora("debian", "tib", "sib200", "eurlex"):
        peers = (
            None if corpus.has_thesaurus else partial(peer, corpus) for peer in (linear_svm, minilm_logistic)
        )
        scorers = partial(corpus.score, RMGT()), *peers, partial(corpus.score, Auto())
        for percent in (1, 5, 20):
            if draws := corpus.draws(percent):
                row(f"{corpus.name} {percent}%", *(score and fmean(map(score, draws)) for score in scorers))


def languages(corpora: Corpora) -> None:
    """Each language is a corpus of its own, so that translations cannot help each other."""
    for corpus in corpora("sib200-parallel"):
        codes = sorted({each.id.rpartition("-")[2] for each in corpus.documents})
        imported = corpus.scratch / "imported"
        import_sources([corpus.folder.parents[1] / "kb/nltk"], codes, folder=imported)
        lexicons = load_lexicon(corpus.scratch / "starter"), load_lexicon(imported)
        heading("Languages of sib200-parallel", "Language", "Starter alone", "With the wordnets imported")
        for code in codes:
            own = replace(corpus, keeps=lambda document, code=code: document.id.endswith(f"-{code}"))
            row(code, *(replace(own, lexicon=lexicon).score(Auto()) for lexicon in lexicons))


PARTS = {part.__name__: part for part in (names, labels, ablation, cutoff, lists, languages)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with corpora/, taxonomies/ and kb/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="parts to run")
    parser.add_argument("--corpora", nargs="+", metavar="NAME", help="leave out every other corpus")
    options = parser.parse_args()
    folder = options.shared.resolve() / "corpora"
    for name in options.corpora or ["."]:
        if not (folder / name).is_dir():
            parser.error(f"{folder / name}: no such folder")
    logging.disable(logging.WARNING)  # missing languages and classes without labels are meant here

    with tempfile.TemporaryDirectory() as scratch:
        corpus = cache(lambda name: Corpus(folder / name, Path(scratch)))
        for part in options.only:
            start = time.perf_counter()
            PARTS[part](
                lambda *wanted: [corpus(name) for name in wanted if name in (options.corpora or wanted)]
            )
            print(f"{part} took {time.perf_counter() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
