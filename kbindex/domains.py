"""The knowledge base's own subject domains, such as law, chemistry and cooking."""

import hashlib
from functools import lru_cache

from kbindex.arrays import Floats, Ints, selector
from kbindex.concepts import FLATTENING, concept_graph
from kbindex.kb.lexicon import Lexicon
from kbindex.storage import Arrays, cached_arrays
from kbindex.text.analysis import VERSION
from kbindex.vocabulary import Vocabulary

DOMAINS = 60
"""The largest are used. Each costs a walk over the concept graph, once."""


@lru_cache(maxsize=4)
def subject_domains(lexicon: Lexicon) -> tuple[str, ...]:
    """The ids of the synsets that most others have as their topic."""

    def build() -> Arrays:
        sizes = lexicon.relations.filter(type="domain_topic")["target"].value_counts()
        largest = sizes.sort("count", "target", descending=True)["target"].head(DOMAINS)
        return {"ids": Vocabulary.of(lexicon.synsets.strings.gather(largest))}

    return tuple(cached_arrays(lexicon.cache / f"domains-{DOMAINS}", build)["ids"].strings)


def domain_affinities(lexicon: Lexicon, domains: tuple[str, ...]) -> tuple[Ints, Floats]:
    """`ConceptGraph.affinities` of these synsets, to the power of `FLATTENING`, cached."""

    def build() -> Arrays:
        walked, ratios = concept_graph(lexicon).affinities(
            selector(lexicon.synsets.find(domains), len(lexicon.synsets))
        )
        return {"walked": walked, "ratios": ratios**FLATTENING}

    key = hashlib.sha256(repr((domains, FLATTENING)).encode()).hexdigest()[:16]
    arrays = cached_arrays(lexicon.cache / f"domain-affinities-{VERSION}-{key}", build)
    return arrays["walked"], arrays["ratios"]
