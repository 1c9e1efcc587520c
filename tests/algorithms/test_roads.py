import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recbt as rb

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
village = st.integers(0, 6)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(KINDS), st.lists(st.tuples(village, village), max_size=14), village)
def test_agrees_with_networkx(kind, roads, finish):
    graph = nx.empty_graph(7, kind)
    graph.add_edges_from(roads)
    for given_as in graph, nx.to_dict_of_lists(graph):
        painted = rb.solve_roads(given_as, 0, finish)
        unpainted = rb.solve_roads(given_as, 0, finish, paint_villages=False)
        if nx.has_path(graph, 0, finish):
            assert painted == nx.shortest_path(nx.dfs_tree(graph, 0), 0, finish)
            assert nx.is_path(graph, unpainted) and (unpainted[0], unpainted[-1]) == (0, finish)
        else:
            assert painted is unpainted is None


@pytest.mark.parametrize("convert", [nx.Graph, dict])
def test_painting_villages_keeps_loops_out_of_the_route(convert):
    graph = convert({"A": ["B", "C", "D"], "B": ["A", "C"], "C": ["A", "B"], "D": ["A"]})
    assert rb.solve_roads(graph, "A", "D") == ["A", "D"]
    assert rb.solve_roads(graph, "A", "D", paint_villages=False) == list("ABCAD")


@pytest.mark.parametrize(
    "graph, route",
    [
        (nx.Graph(["AB", "AC"]), "AC"),
        (nx.MultiGraph(["AB", "AB", "AC"]), "ABAC"),
        (nx.DiGraph(["AB", "BA", "AC"]), "ABAC"),
        (nx.Graph(["AA", "AC"]), "AAC"),
        ({"A": ["B", "B", "C"], "B": ["A", "A"]}, "ABAC"),
        ({"A": {"C", "B"}, "B": {"C"}}, "ABC"),
    ],
)
def test_each_road_is_taken_once(graph, route):
    assert rb.solve_roads(graph, "A", "C", paint_villages=False) == list(route)


def test_a_very_long_road():
    assert rb.solve_roads(nx.path_graph(100_000), 0, 99_999) == list(range(100_000))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="no village 'Z' among 'A', 'B'"):
        rb.solve_roads({"A": ["B"]}, "A", "Z")
    with pytest.raises(ValueError, match="village and a distance"):
        rb.solve_roads({"A": [("B", 3)], "B": []}, "A", "B")
    with pytest.raises(TypeError, match="networkx graph or a dict"):
        rb.solve_roads([("A", "B")], "A", "B")
