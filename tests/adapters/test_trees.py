from collections import namedtuple
from types import SimpleNamespace

import networkx as nx
import pytest

import recbt as rb
from recbt.adapters.trees import split
from tests.programs import node

Pair = namedtuple("Pair", "cargo left right", defaults=[None, None])


class Binary:
    def __init__(self, val, left=None, right=None):
        self.val, self.left, self.right = val, left, right


def branch(name, *children):
    return SimpleNamespace(parent=None, name=name, children=children)


@pytest.mark.parametrize(
    "other",
    [
        [1, 2, 3, None, 4],
        [1, 2, 3, None, 4, None, None, None, None],
        Binary(1, Binary(2, None, Binary(4)), Binary(3)),
        Pair(1, Pair(2, None, Pair(4)), Pair(3)),
        {"value": 1, "left": {"value": 2, "right": {"value": 4}}, "right": {"value": 3}},
        (1, (2, None, (4, None, None)), (3, None, None)),
        [1, [2, [], [4, [], []]], [3, [], []]],
    ],
)
def test_binary_trees_keep_a_lone_right_child(other):
    assert rb.as_tree(other) == node(1, node(2, None, node(4)), node(3))


@pytest.mark.parametrize(
    "other",
    [
        ["A", ["B", ["D"]], ["C"]],
        ("A", [("B", [("D", [])]), ("C", [])]),
        branch("A", branch("B", branch("D")), branch("C")),
        {"name": "A", "children": [{"name": "B", "children": [{"name": "D"}]}, {"name": "C"}]},
        nx.DiGraph(["BD", "AB", "AC"]),
        nx.Graph(["AB", "DB", "CA"]),
        nx.MultiGraph(["AB", "DB", "CA"]),
    ],
)
def test_trees_with_children(other):
    assert rb.as_tree(other) == node("A", node("B", node("D")), node("C"))


def test_equal_tuples_are_not_a_shared_child():
    leaf = (0, None, None)
    assert rb.preorder(rb.as_tree((1, leaf, leaf))) == [1, 0, 0]


@pytest.mark.parametrize("value", [3, "AB", None, [], [1, 2], [[1], [2]], {"A": ["B"]}, Binary])
def test_split_knows_what_is_not_a_node(value):
    assert split(value) is None


@pytest.mark.parametrize(
    "other, message",
    [
        (nx.DiGraph(["RA", "AB", "BA"]), "cycle, 'A' → 'B' → 'A'"),
        (nx.DiGraph(["RS", "AA"]), "cycle, 'A' → 'A'"),
        (nx.Graph(["AB", "BC", "CA"]), "cycle, 'A' → 'B' → 'C' → 'A'"),
        (nx.DiGraph(["AB", "AC", "BD", "CD"]), "'D' is a shared child, of 'B' and 'C'"),
        (nx.DiGraph(["AC", "BC"]), "several roots, 'A', 'B'"),
        (nx.Graph(["AB", "CD"]), "several roots, 'A', 'C'"),
        ([("A", []), ("B", [])], "several roots, 'A', 'B'"),
        ([1, None, None, 2], "2, at position 3, has no parent"),
        ([], "empty"),
        (nx.Graph(), "empty"),
    ],
)
def test_what_is_not_a_tree_is_named(other, message):
    with pytest.raises(ValueError, match=message):
        rb.as_tree(other)


def test_a_cycle_of_objects_is_named():
    root = Binary("A", Binary("B"))
    root.left.right = root
    with pytest.raises(ValueError, match="cycle, 'A' → 'B' → 'A'"):
        rb.as_tree(root)


def test_a_bare_leaf_gets_advice():
    with pytest.raises(TypeError, match=r"a leaf is \[label\]"):
        rb.as_tree(["A", ["B"], "C"])


def test_depth_is_no_obstacle():
    nested = [0]
    for _ in range(20_000):
        nested = [0, nested]
    assert rb.max_depth(rb.as_tree(rb.to_networkx(nested))) == 20_000
