"""What lesson 7 promises is what its players do."""

import random

import networkx as nx
import pytest

import recbt as rb
from tests.notebooks.lessons import backtracks, edited, run_lesson


@pytest.fixture(scope="module")
def names():
    return run_lesson(7).names


def room(call):
    return call.args["row"], call.args["col"]


def graph(grid):
    return rb.to_networkx(rb.Maze.parse(grid, start=(1, 1), goal=(1, 3)))


def grid_at(step):
    return step.stack[0].locals["grid"]


def test_every_player_draws_a_maze():
    assert {player.picture.name for player in run_lesson(7).players} == {"maze"}


def test_a_fixed_order_digs_one_corridor(names):
    assert [step.event for step in names.snake] == ["call"] * 12 + ["return"] * 12


def test_the_digger_backs_up_five_rooms(names):
    carving = names.carving
    stops = backtracks(carving, 2)
    assert (stops[0].index, room(stops[0].call), stops[1].index) == (8, (5, 7), 11)
    assert [sum(call.start > stop.index for call in carving.calls) for stop in stops] == [4, 2]
    assert [step.event for step in carving[11:17]] == ["return"] * 5 + ["call"]
    call = carving[16].call
    assert (room(call), room(call.parent), call.parent.children[0].start) == ((5, 1), (5, 3), 4)


@pytest.mark.parametrize("seed", range(5))
def test_the_maze_is_its_call_tree_from_any_room(names, seed):
    random.seed(seed)
    trace = rb.record(names.carve, grid := names.solid_rock(3, 4), 3, 5)
    maze = graph(grid)
    assert nx.is_tree(maze) and (len(trace.calls), names.count_doors(grid)) == (12, 11)
    for call in trace.calls[1:]:
        assert nx.shortest_path_length(maze, room(call.parent), room(call)) == 2


def test_the_old_list_closes_a_loop_at_step_7(names):
    before, after = names.stale[6:8]
    assert nx.is_tree(graph(grid_at(before))) and len(graph(grid_at(before))) == 4 + 3
    assert len(before.stack[0].locals["undug"]) == 2
    assert len(nx.cycle_basis(graph(grid_at(after)))) == 1


def test_more_doors_shorten_the_best_route_and_lengthen_the_one_found(names):
    mazes = [names.make_maze(6, 12, 4, loops) for loops in (0, 5, 20, 55, 56)]
    graphs = [rb.to_networkx(maze) for maze in mazes]
    assert [len(nx.cycle_basis(each)) for each in graphs] == [0, 5, 20, 55, 55]
    assert all(set(a) <= set(b) for a, b in nx.utils.pairwise(graphs))
    assert len(rb.solve_maze(mazes[3])) > len(rb.solve_maze(mazes[0]))


def test_the_sliders_carve_a_new_maze_and_add_its_loops_last(names):
    for name, value in {"rows": 4, "cols": 6, "seed": 9, "loops": 3}.items():
        names.lab.sliders[name].value = value
    trace = names.lab.player.trace
    assert trace.result == names.make_maze(4, 6, 9, 3) != names.make_maze(4, 6, 8, 3)
    assert [names.count_doors(grid_at(step)) for step in trace[-3:]] == [23, 26, 26]


@pytest.mark.parametrize("extra, across", [("MOVES[2:]", True), ("MOVES[:2]", False)])
def test_extra_moves_give_a_perfect_maze_a_grain(names, extra, across):
    carve = edited(names.carve, "MOVES, 4", f"MOVES + {extra} * 4, 12")
    random.seed(1)
    carve(grid := names.solid_rock(10, 10), 1, 1)
    doors_across = sum(line[::2].count(" ") for line in grid[1::2])
    assert nx.is_tree(graph(grid))
    assert doors_across > 60 if across else doors_across < 40
