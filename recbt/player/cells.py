"""Closing a cell's players when the cell is run again, since ipywidgets never lets go of any."""

from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

_closers: dict[str, list[tuple[int, Callable[[], None]]]] = {}  # by the id of the cell


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when the running cell is next run, or has been deleted."""
    shell: Any = get_ipython()
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    if cell:
        _closers.setdefault(cell, []).append((len(shell.user_ns["In"]) - 1, close))
        if _sweep not in shell.events.callbacks["pre_run_cell"]:
            shell.events.register("pre_run_cell", _sweep)


def _sweep(info: Any) -> None:
    shell: Any = get_ipython()
    deleted = shell.parent_header.get("metadata", {}).get("deletedCells", [])
    for cell in [info.cell_id, *deleted]:
        for count, close in _closers.pop(cell, []):
            close()
            if hasattr(shell.user_ns["Out"].get(count), "_ipython_display_"):  # a whole trace
                del shell.user_ns["Out"][count]
                shell.user_ns.pop(f"_{count}", None)
                shell.user_ns_hidden.pop(f"_{count}", None)
