"""Record any recursive function, and scrub through its calls in Jupyter."""

from importlib import import_module
from typing import Any

_HOMES = {
    "algorithms.trees": "preorder postorder inorder reverse_inorder level_order find max_depth deepen",
    "algorithms.maze": "Maze",
    "algorithms.mazes": "solve_maze shortest_route",
    "algorithms.roads": "solve_roads",
    "adapters.trees": "as_tree",
    "adapters.graphs": "to_networkx junction_graph",
    "recording.recorder": "record recording",
    "recording.trace": "Trace Step Call Frame",
    "views.still": "draw",
    "player.magic": "load_ipython_extension",
    "tutor.checking": "check",
    "tutor.exercise": "Exercise",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"recbt.{home}"), name)
    raise AttributeError(f"module 'recbt' has no attribute {name!r}")
