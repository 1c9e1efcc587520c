"""What lesson 9 promises is what its players do."""

from functools import cache

import networkx as nx
import pytest

import recbt as rb
from tests.notebooks.lessons import edited, kinds, run_lesson


@pytest.fixture(scope="module")
def names():
    return run_lesson(9).names


def arguments(calls):
    return [call.args["n"] for call in calls]


def test_fib_3_is_worked_out_twice(names):
    plain = names.plain
    assert (plain[11].event, plain[11].value, plain[19].event) == ("return", 2, "call")
    assert arguments([plain[11].call, plain[19].call]) == [3, 3]
    assert (len(plain.calls), arguments(plain.calls).count(2)) == (15, 3)


def test_fib_20_is_wide_but_shallow(names):
    calls = rb.record(names.fib, 20).calls
    assert (len(calls), max(call.depth for call in calls) + 1) == (21_891, 20)
    assert len(calls) == 2 * names.fib_by_loop(21) - 1
    assert round(2 * names.fib_by_loop(51) - 1, -10) == 40 * 10**9


def test_the_memo_answers_at_once(names):
    call = names.remembered[15].call
    assert call.args == {"n": 3, "memo": {2: 1, 3: 2, 4: 3}}
    assert (call.start, call.end, call.result) == (15, 16, 2)
    assert [len(rb.record(names.fib_memo, n, {}).calls) for n in (5, 10, 20)] == [9, 19, 39]


def test_merged_calls_make_a_dag(names):
    merged = names.merged
    parents = {merged.nodes[node]["label"]: count for node, count in merged.in_degree}
    assert nx.is_directed_acyclic_graph(merged) and parents["fib(3)"] == 2


def test_only_the_loops_survive_great_depth(names):
    assert names.labels_by_loop(names.tall, [1], []) == [*range(1, 10_001)]
    with pytest.raises(RecursionError):
        names.labels(names.tall, 1)
    with pytest.raises(RecursionError):
        names.quick_fib(10_000)


def test_the_explicit_stack_is_drawn_and_needs_one_frame(names):
    [player] = [player for player in run_lesson(9).players if player.trace is names.looped]
    variables = names.looped[17].stack[0].locals
    assert (variables["stack"], variables["found"]) == (["E", "D", "C"], ["A", "B"])
    assert (player.picture.name, {step.depth for step in names.looped}) == ("list", {1})


def test_two_small_changes_give_two_other_orders(names):
    mirrored = edited(names.labels_by_loop, "reversed(tree[here])", "tree[here]")
    queued = edited(mirrored, "pop()", "pop(0)")
    orders = ["".join(f(names.small, ["A"], [])) for f in (names.labels_by_loop, mirrored, queued)]
    assert orders == ["ABCDEF", "AEFBDC", "ABECDF"]


def test_the_dropped_answer_is_found_and_mended(names):
    steps = [(step.call.args["here"], step.value) for step in names.dropped[9:11]]
    assert (steps, kinds(names.dropped)) == ([("F", True), ("E", False)], ["result-dropped"])
    call = "contains(tree, child, goal)"
    mended = edited(names.contains, call, f"if {call}: return True")
    assert [mended(names.small, "A", goal) for goal in "FZ"] == [True, False]


def test_the_missed_base_case_is_found_and_mended(names):
    call = names.runaway[5].call
    assert (arguments([call.parent, call]), kinds(names.runaway)) == ([1, -1], ["runaway"])
    assert edited(names.climbs, "==", "<=")(3) > 3
    mended = edited(names.climbs, "if n == 0:", "if n < 0: return 0\n    if n == 0:")
    climbs = mended.__globals__["climbs"] = cache(mended)
    assert climbs(3) == 3
    assert f"{climbs(80):,}" in run_lesson(9).text
