"""The peers: MiniLM and scikit-learn, as one would use them off the shelf."""

from functools import cache
from typing import Any

import numpy as np
from quality_corpus import Corpus
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from classifier import Label, Prediction
from classifier.auto.encoder import Encoder
from kbindex.arrays import Floats

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LOGISTIC_C = 10.0
"""The default of 1 is too strong a penalty for vectors of unit length, and would flatter us."""


def minilm_names(corpus: Corpus) -> float:
    """Cosine between each document and each class's English name."""
    classes = corpus.taxonomy.classes
    cosines = _encoded(corpus) @ Encoder(MINILM).encode([class_.name() for class_ in classes]).T
    best = np.argsort(-cosines, axis=1)[:, : corpus.top_k]
    return _quality(corpus, [[classes[column].id for column in columns] for columns in best], None)


def minilm_logistic(corpus: Corpus, draw: str) -> float:
    model = LogisticRegression(C=LOGISTIC_C, class_weight="balanced", max_iter=1000)
    return _supervised(corpus, draw, model, _encoded(corpus))


def linear_svm(corpus: Corpus, draw: str) -> float:
    return _supervised(corpus, draw, LinearSVC(class_weight="balanced", random_state=0), _words(corpus))


@cache
def _encoded(corpus: Corpus) -> Floats:
    index, found = corpus.index, {}
    for language in index.status():
        for batch in index.batches(language):
            found.update(zip(batch.keys["id"], Encoder(MINILM).encode_documents(batch), strict=True))
    return np.array([found[each.id] for each in corpus.documents])


@cache
def _words(corpus: Corpus) -> Any:
    texts = (f"{each.title}\n{each.text}" for each in corpus.documents)
    return TfidfVectorizer(sublinear_tf=True).fit_transform(texts)


def _supervised(corpus: Corpus, draw: str, model: Any, vectors: Any) -> float:
    given = corpus.labels(draw).complete
    rows = [row for row, each in enumerate(corpus.documents) if each.id in given]
    model.fit(vectors[rows], [given[corpus.documents[row].id][0] for row in rows])
    return _quality(corpus, model.predict(vectors)[:, None].tolist(), draw)


def _quality(corpus: Corpus, chosen: list[list[str]], draw: str | None) -> float:
    given = corpus.labels(draw).complete
    return corpus.quality(
        Prediction(each.id, "und", tuple(Label(id, id, 1.0) for id in ids), given=each.id in given)
        for each, ids in zip(corpus.documents, chosen, strict=True)
    )
