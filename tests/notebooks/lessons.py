"""Run a lesson in this process, to get at its variables and its players."""

import inspect
import linecache
import sys
from contextlib import chdir
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from recbt.player.player import Player

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))


@cache
def run_lesson(number):
    """The lesson's `names` as it left them, its `players` in order, and its Markdown `text`."""
    [path] = NOTEBOOKS.glob(f"{number:02}-*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    players = []
    config = Config({"HistoryManager": {"enabled": False}})
    with (
        chdir(NOTEBOOKS),
        patch.object(Player, "_ipython_display_", lambda player: players.append(player)),
    ):
        main = sys.modules["__main__"]
        shell = InteractiveShell.instance(config=config)
        try:
            with capture_output(display=False):
                for cell in cells:
                    if cell.cell_type == "code":
                        shell.run_cell(cell.source, store_history=True).raise_error()
            names = SimpleNamespace(**shell.user_ns)
        finally:
            InteractiveShell.clear_instance()
            sys.modules["__main__"] = main
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return SimpleNamespace(names=names, players=players, text=text)


def edited(function, old, new):
    """A lesson's function, after the change that the text asks for."""
    source = inspect.getsource(function)
    assert old in source
    source, file = source.replace(old, new), f"edited-{function.__name__}.py"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    scope = dict(function.__globals__)
    exec(compile(source, file, "exec"), scope)
    return scope[function.__name__]


def backtracks(trace, presses, step=0):
    """The steps that the Next backtrack button stops at."""
    player, stops = trace.show(step=step), []
    for _ in range(presses):
        player.press("Next backtrack")
        stops.append(trace[player.step])
    return stops


def kinds(trace):
    return [finding.kind for finding in trace.diagnose()]
