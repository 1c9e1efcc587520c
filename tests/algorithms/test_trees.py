import copy
import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import recbt as rb
from recbt.algorithms import limits
from tests.programs import node

TAKERS = [
    rb.preorder,
    rb.postorder,
    rb.inorder,
    rb.reverse_inorder,
    rb.level_order,
    rb.max_depth,
    rb.deepen,
    lambda tree: rb.find(tree, lambda _: True),
    rb.as_tree,
    rb.to_networkx,
]


def shaped(a, b, c, d, e, f, g, h):
    return node(a, node(b, node(d)), node(c, node(e, node(g), node(h)), node(f)))


def chain(depth):
    tree = node(depth)
    for label in reversed(range(depth)):
        tree = node(label, tree)
    return tree


LETTERS = shaped(*"ABCDEFGH")
NAMES = shaped("Alice", "Bob", "Caroline", "Darya", "Eve", "Fred", "Gonzalo", "Hadassah")


@pytest.mark.parametrize(
    "traverse, expected",
    [
        (rb.preorder, "ABDCEGHF"),
        (rb.postorder, "DBGHEFCA"),
        (rb.inorder, "DBAGEHCF"),
        (rb.reverse_inorder, "FCHEGABD"),
        (rb.level_order, "ABCDEFGH"),
    ],
)
def test_letter_tree(traverse, expected):
    assert traverse(LETTERS) == list(expected)


def test_depth_before_and_after_deepening():
    deeper = rb.deepen(LETTERS)
    assert (rb.max_depth(LETTERS), rb.max_depth(deeper), len(rb.preorder(deeper))) == (3, 4, 12)
    assert rb.max_depth({"name": "alone"}) == 0


def test_deepen_keeps_missing_children_and_other_keys():
    tree = {"name": "A", "children": [None, {"name": "B", "size": 3}]}
    leaf = {"name": "B", "size": 3, "children": [{"name": "x", "children": []}]}
    assert rb.deepen(tree, label="x") == {"name": "A", "children": [None, leaf]}


def test_find_in_both_orders_and_stops_early():
    tried = []

    def eight(name):
        tried.append(name)
        return len(name) == 8

    assert rb.find(NAMES, eight) is NAMES["children"][1]
    assert tried == ["Alice", "Bob", "Darya", "Caroline"]
    assert rb.find(NAMES, eight, order="post")["data"] == "Hadassah"
    assert rb.find(NAMES, str.isdigit) is None
    with pytest.raises(ValueError, match='"pre" or "post"'):
        rb.find(NAMES, eight, order="in")
    with pytest.raises(TypeError, match="lambda"):
        rb.find(NAMES, "Eve")


def test_inorder_with_a_lone_right_child_and_with_three_children():
    assert rb.inorder(node("A", None, node("B"))) == ["A", "B"]
    assert rb.inorder(node("A", node("B"), node("C"), node("D"))) == list("BACD")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 100), max_size=30))
def test_agrees_with_networkx_and_changes_nothing(picks):
    nodes, graph = [node(0)], nx.DiGraph()
    graph.add_node(0)
    for child, pick in enumerate(picks, 1):
        nodes.append(node(child))
        nodes[pick % child]["children"].append(nodes[child])
        graph.add_edge(pick % child, child)
    tree, before = nodes[0], copy.deepcopy(nodes[0])
    assert rb.preorder(tree) == list(nx.dfs_preorder_nodes(graph, 0))
    assert rb.postorder(tree) == list(nx.dfs_postorder_nodes(graph, 0))
    assert rb.level_order(tree) == list(nx.bfs_tree(graph, 0))
    assert rb.reverse_inorder(tree) == rb.inorder(tree)[::-1]
    assert (
        rb.max_depth(rb.deepen(tree)) - 1 == rb.max_depth(tree) == nx.dag_longest_path_length(graph)
    )
    assert tree == before


@pytest.mark.parametrize("take", TAKERS)
def test_what_is_not_a_tree_is_named(take):
    looped = node("A", node("B", node("C")))
    looped["children"][0]["children"][0]["children"].append(looped["children"][0])
    with pytest.raises(ValueError, match="cycle, 'B' → 'C' → 'B'"):
        take(looped)
    shared = node("D")
    with pytest.raises(ValueError, match="'D' is a shared child, of 'B' and 'C'"):
        take(node("A", node("B", shared), node("C", shared)))
    with pytest.raises(ValueError, match="several roots, 'A', 'B'"):
        take([node("A"), node("B")])


@pytest.mark.parametrize("other", [None, ["A", ["B"]], node("A", "B"), {"data": 1, "left": None}])
def test_other_kinds_of_tree_are_sent_to_as_tree(other):
    with pytest.raises(TypeError, match="as_tree"):
        rb.preorder(other)


def test_a_tree_far_deeper_than_the_recursion_limit():
    tree, limit, labels = chain(100_000), sys.getrecursionlimit(), list(range(100_001))
    assert rb.preorder(tree) == rb.level_order(tree) == rb.reverse_inorder(tree) == labels
    assert rb.postorder(tree) == rb.inorder(tree) == labels[::-1]
    assert rb.max_depth(rb.deepen(tree)) == 100_001
    assert rb.find(tree, lambda label: label == 100_000) == node(100_000)
    assert sys.getrecursionlimit() == limit


def test_a_runaway_test_raises_instead_of_killing_python():
    program = """
import sys, recbt as rb
tree = {"data": 0}
for _ in range(100_000):
    tree = {"data": 0, "children": [tree]}
def runaway(x):
    return max(runaway(x) for _ in "x")
for order in "pre", "post":
    try:
        rb.find(tree, runaway, order)
    except RecursionError:
        print(sys.getrecursionlimit())
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout.split()) == (0, ["1000", "1000"])


def test_a_tree_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LIMIT", 10)
    assert rb.max_depth(chain(9)) == 9
    with pytest.raises(ValueError, match="the limit is 10"):
        rb.max_depth(chain(10))
