"""The groundwork for solving and carving mazes."""

from contextlib import AbstractContextManager
from itertools import permutations
from random import Random

from recbt.algorithms.limits import check_size, room_for
from recbt.algorithms.maze import FLOOR, WALL, Cell, Maze, beside

Grid = list[list[str]]
_ORDERS = list(permutations(beside((0, 0))))


def check_maze(maze: object) -> None:
    """Refuse what is not a Maze."""
    if not isinstance(maze, Maze):
        raise TypeError(f"This needs a Maze, not a {type(maze).__name__}. Use rb.Maze.parse.")


def room_for_maze(maze: Maze) -> AbstractContextManager[None]:
    """Check that this is a Maze, and allow a call for each open cell."""
    check_maze(maze)
    return room_for(sum(row.count(FLOOR) for row in maze.grid))


def solid_grid(rows: int, cols: int, loops: int) -> Grid:
    """All wall, with space for these rooms; refuses a maze that cannot be made."""
    if rows < 1 or cols < 1:
        raise ValueError(f"A maze needs at least 1×1 rooms, not {rows}×{cols}.")
    check_size((2 * rows + 1) * (2 * cols + 1), "cells in the maze")
    most = (rows - 1) * (cols - 1)
    if not 0 <= loops <= most:
        raise ValueError(f"{rows}×{cols} rooms can have 0 to {most} loops, not {loops}.")
    return [[WALL] * (2 * cols + 1) for _ in range(2 * rows + 1)]


def next_rooms(grid: Grid, row: int, col: int, dice: Random) -> list[Cell]:
    """The rooms on the other side of this room's walls, in a random order."""
    return [
        (r, c)
        for down, across in dice.choice(_ORDERS)
        if 0 < (r := row + 2 * down) < len(grid) and 0 < (c := col + 2 * across) < len(grid[0])
    ]


def add_loops(grid: Grid, loops: int, dice: Random) -> None:
    """Knock down walls that still stand between two rooms: each makes one loop."""
    standing = [
        (row, col)
        for row in range(1, len(grid) - 1)
        for col in range(1 + row % 2, len(grid[0]) - 1, 2)
        if grid[row][col] == WALL
    ]
    for row, col in dice.sample(standing, loops):
        grid[row][col] = FLOOR


def corner_to_corner(grid: Grid) -> Maze:
    """The maze from the grid's first room to its last."""
    return Maze(tuple(map("".join, grid)), (1, 1), ((len(grid) - 2, len(grid[0]) - 2),))
