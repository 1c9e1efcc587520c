"""What lesson 1 promises is what its players do."""

import pytest

import recbt as rb
from tests.notebooks.lessons import run_lesson


@pytest.fixture(scope="module")
def lesson():
    return run_lesson(1)


def test_each_frame_has_its_own_n(lesson):
    trace = lesson.names.puzzle_trace
    frames = [(frame.name, frame.locals["n"]) for frame in trace[2].stack]
    assert frames == [("puzzle", 5), ("double", 10)]
    assert (trace[3].depth, trace[3].value) == (1, 15)


def test_dive_waits_at_line_6_and_prints_on_the_way_up(lesson):
    trace = lesson.names.dive_trace
    assert trace[7].value == "bottom\n"
    waiting = [(frame.locals["n"], frame.line) for frame in trace[7].stack]
    assert waiting == [(3, 6), (2, 6), (1, 6), (0, 3)]
    later = [(step.value, step.stack[-1].line) for step in trace[8:] if step.event == "print"]
    assert later == [("up 1\n", 7), ("up 2\n", 7), ("up 3\n", 7)]


def test_factorial_multiplies_only_on_the_way_up(lesson):
    player = lesson.players[2]
    player.step = 0
    player.press("Next backtrack")
    base, *rest = player.trace[player.step :]
    assert [frame.locals for frame in base.stack] == [{"n": n} for n in (4, 3, 2, 1, 0)]
    assert {frame.line for frame in base.stack[:-1]} == {4}
    assert [step.value for step in (base, *rest)] == [1, 1, 2, 6, 24]
    assert [step.stack[-1].locals["smaller"] for step in rest] == [1, 1, 2, 6]


def test_over_gives_each_friends_answer(lesson):
    player, said = lesson.players[3], []
    player.step = 0
    for _ in range(2):
        player.press("Next ›")
        player.press("Over")
        step = player.trace[player.step]
        said.append((step.call.args["marks"], step.value))
    assert said == [([3, 8], 8), ([5, 9, 2], 9)]
    assert player.trace[player.step + 1].value == 9


def test_highest_makes_nine_calls_four_deep_and_overflows_on_nothing(lesson):
    trace = lesson.names.highest_trace
    assert (len(trace.calls), max(step.depth for step in trace)) == (9, 4)
    assert isinstance(rb.record(lesson.names.highest, []).error, RecursionError)


def test_endless_passes_zero_and_never_returns(lesson):
    trace = lesson.names.endless_trace
    assert isinstance(trace.error, RecursionError)
    assert trace[6].call.args == {"n": -2}
    assert {step.event for step in trace} == {"call"}
    assert [finding.kind for finding in trace.diagnose()] == ["runaway"]


def test_the_answers(lesson):
    answer = {}
    exec(lesson.text.split("```python")[1].split("```")[0], answer)
    assert [answer["power"](2, times) for times in range(6)] == [1, 2, 4, 8, 16, 32]
    assert (lesson.names.echo("raw"), lesson.names.echo("draw")) == ("rawar", "draward")
