"""Everything else that users call, at a lesson's size and at ten times that.

The ratio is the larger job's time over the smaller's, so about 10 is in step with the job.
"""

import io
import random
import tempfile
from contextlib import redirect_stdout
from functools import partial
from math import isqrt
from pathlib import Path

import networkx as nx
from IPython.core.interactiveshell import InteractiveShell

import recbt as rb
from tests import programs as students
from tests.benchmarks import programs
from tests.benchmarks.measuring import Row, best_times
from tests.benchmarks.sections.scale import tree


def maze(n, loops=0):
    return rb.Maze.generate(isqrt(60 * n), isqrt(60 * n), seed=1, loops=loops)


def walk(n):
    return rb.record(programs.collect, tree(20 * n), [])


def roads(n):
    return nx.connected_watts_strogatz_graph(10 * n, 4, 0.2, seed=1)


def play(trace):
    """The first picture, and ten more."""
    player = trace.show()
    for step in range(10):
        player.step = step * len(trace) // 10
    player.close()


def saved(folder, text):
    (path := folder / f"{len(text)}.txt").write_text(text)
    return path


def jobs(n, folder, shell):
    """Each job, with its input made beforehand."""
    source = "def f(n):\n    return n and f(n // 2) + f((n - 1) // 2) + 1\n"
    numbers = random.Random(1).sample(range(99), 6 * n)
    cases = rb.Exercise(sum, [(list(range(k % 20)), 0) for k in range(20 * n)])
    yield "%%record", shell.run_cell_magic, "record", "", f"{source}f({100 * n})"
    yield "lines=True", rb.recording(lines=True).call, programs.collect, tree(20 * n), []
    yield "diagnose", rb.record(rb.solve_maze, maze(n)).diagnose
    yield "check", rb.check, cases, programs.total
    yield "Maze.read", rb.Maze.read, saved(folder, str(maze(n)))
    yield "as_tree of a graph", rb.as_tree, nx.random_labeled_tree(20 * n, seed=1)
    yield "as_tree of a maze", rb.as_tree, maze(n)
    yield "junction_graph", rb.junction_graph, maze(n, loops=5)
    yield "to_networkx of a tree", rb.to_networkx, tree(20 * n)
    yield "to_networkx of a maze", rb.to_networkx, maze(n)
    yield "to_networkx of a trace, merged", rb.to_networkx, walk(n), True
    for name, thing in ("tree", tree(20 * n)), ("maze", maze(n)), ("graph", roads(n)):
        yield f"draw a {name}", lambda thing: rb.draw(thing).png(), thing
    yield "play a tree", play, walk(n)
    yield "play a maze", play, rb.record(rb.solve_maze, maze(n))
    yield "play a graph", play, rb.record(students.reach, roads(n), 0, set())
    yield "play a table", play, rb.record(students.fill, students.zeros(isqrt(20 * n)), 0, 0, 0, 1)
    yield "play a list", play, rb.record(students.quicksort, numbers, 0, len(numbers) - 1)
    yield "play queens", play, rb.record(students.place, students.zeros(5 if n == 1 else 7), 0)
    yield "quiz", lambda trace: trace.quiz().close(), walk(n)
    for kind in "png", "svg", "gif", "html":
        yield f"save .{kind}", walk(n).save, folder / f"run.{kind}"


def rows():
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "recbt")
    with tempfile.TemporaryDirectory() as folder:
        sizes = (jobs(n, Path(folder), shell) for n in (1, 10))
        for (work, *small), (_, *large) in zip(*sizes, strict=True):
            with redirect_stdout(io.StringIO()):
                times = best_times(partial(*small), partial(*large), rounds=2)
            yield Row(work, times[0], "ten times the job", times[1])
