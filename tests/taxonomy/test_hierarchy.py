from hypothesis import given, settings
from hypothesis import strategies as st

from classifier import Class, Taxonomy
from classifier.taxonomy.hierarchy import ancestors_at, parents_first


def nodes(**parents):
    return tuple(Class(id, {"en": id}, parents=tuple(above)) for id, above in parents.items())


@settings(derandomize=True)
@given(st.dictionaries(st.sampled_from("abcdef"), st.sets(st.sampled_from("abcdefg"))))
def test_any_graph_comes_out_without_cycles(graph):
    parents = parents_first(nodes(**graph))
    order = list(parents)
    assert set(order) == set(graph)
    assert all(order.index(parent) < order.index(id) for id in order for parent in parents[id])


def test_a_long_chain():
    chain = Taxonomy(nodes(**{str(n): [str(n + 1)] for n in range(5000)}))
    assert ancestors_at(chain, 2)["0"] == ("4998",)


def test_a_scheme_around_everything_is_no_level():
    taxonomy = Taxonomy(nodes(a="s", b="s", c="ab"), nodes(s=""))
    assert ancestors_at(taxonomy, 1)["c"] == ("a", "b")
