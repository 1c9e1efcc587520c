"""The plain way to show a step: a new two-panel figure each time."""

import io

import numpy as np
from matplotlib.figure import Figure

import recbt as rb
from tests.benchmarks import programs

MAZE = rb.Maze.generate(9, 35, seed=1)
WALLS = np.array([[cell == "#" for cell in row] for row in MAZE.grid])


def maze_trace():
    return rb.record(programs.solve, list(map(list, str(MAZE).splitlines())), 1, 1, [])


def stacks(trace, steps):
    """The numbers on the stack at each step, worked out beforehand so as not to be timed."""
    numbers = {}

    def numbers_in(call):
        if call not in numbers:
            numbers[call] = tuple(v for v in call.args.values() if type(v) is int)
        return numbers[call]

    return {step: [numbers_in(frame.call) for frame in trace[step].stack] for step in steps}


def new_figure(stack):
    """The data on the left and the last eight calls on the right, as a 900×400 PNG."""
    figure = Figure((9, 4), dpi=100)
    left, right = figure.subplots(1, 2)
    if len(stack[0]) == 2:
        left.imshow(WALLS, cmap="binary")
        left.plot(*np.transpose(stack)[::-1], linewidth=3)
    else:
        left.plot(stack)
    calls = stack[-8:]
    right.plot([0] * len(calls), range(0, -len(calls), -1))
    for depth, call in enumerate(calls):
        right.text(0, -depth, str(call), ha="center", bbox={"boxstyle": "round"})
    figure.savefig(png := io.BytesIO(), format="png")
    return png.getvalue()
