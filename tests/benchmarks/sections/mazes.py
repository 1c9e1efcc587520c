"""Solving and making large mazes, beside networkx and mazelib."""

import networkx as nx
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator

import recbt as rb
from tests.benchmarks.measuring import Row, best_times


def route_by_networkx(text):
    cells = {
        (row, col): char
        for row, line in enumerate(text.splitlines())
        for col, char in enumerate(line)
        if char != "#"
    }
    graph = nx.Graph(
        ((row, col), beside)
        for row, col in cells
        for beside in ((row + 1, col), (row, col + 1))
        if beside in cells
    )
    ends = {char: cell for cell, char in cells.items()}
    return nx.shortest_path(graph, ends["S"], ends["E"])


def rows():
    text = str(rb.Maze.generate(500, 500, seed=1))
    jobs = lambda: rb.shortest_route(rb.Maze.parse(text)), lambda: route_by_networkx(text)
    assert jobs[0]() == jobs[1]()
    ours, theirs = best_times(*jobs, rounds=3)
    yield Row("1001×1001 maze, from text to route", ours, "networkx", theirs, 5)

    ours, theirs = best_times(
        lambda: rb.Maze.generate(200, 200), BacktrackingGenerator(200, 200).generate
    )
    yield Row("generating 200×200 rooms", ours, "mazelib", theirs, 2)
