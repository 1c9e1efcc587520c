"""Reading villages and roads from a networkx graph or an adjacency dict."""

from collections.abc import Hashable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

from recbt.algorithms.limits import check_size, room_for
from recbt.algorithms.nodes import names

Village = Hashable
Graph = Any  # a networkx graph, or a dict from each village to its neighbours
Road = tuple[Village, ...]  # (near end, far end); parallel roads add a number: 2, 3, ...
Paint = dict[Road, str]  # "yellow" or "black"; a road that is not here is white


def far_ends(graph: Graph, village: Village) -> list[Village]:
    """Where the roads out of a village lead, once for each road."""
    if isinstance(graph, Mapping):
        ends = graph.get(village) or ()
        if isinstance(ends, str) and ends in graph:
            return [ends]
        # A set's order changes from run to run, and the route must not.
        return sorted(ends, key=repr) if isinstance(ends, set | frozenset) else list(ends)
    return [far for _, far in graph.edges(village)]


def roads_out(graph: Graph, village: Village, paint: Paint) -> Iterator[Road]:
    """The roads out of a village. A two-way road is named in the direction first taken.

    In a dict, a road that both its villages list is one two-way road.
    """
    two_way = isinstance(graph, Mapping) or not graph.is_directed()
    counts: dict[Village, int] = {}
    for far in far_ends(graph, village):
        counts[far] = counts.get(far, 0) + 1
        number = (counts[far],) if counts[far] > 1 else ()
        back = (far, village, *number)
        yield back if two_way and back in paint else (village, far, *number)


def room_for_graph(graph: Graph, start: Village, finish: Village) -> AbstractContextManager[None]:
    """Check the graph and the two villages, and allow a call for each road."""
    if not isinstance(graph, Mapping) and not hasattr(graph, "is_directed"):
        raise TypeError('A graph is a networkx graph or a dict such as {"A": ["B", "C"]}.')
    check_size(len(graph), "villages")
    ends = [far for village in graph for far in far_ends(graph, village)]
    check_size(len(ends), "roads, counting two-way roads twice")
    villages = dict.fromkeys([*graph, *ends])
    for far in ends:
        if isinstance(far, tuple) and len(far) == 2 and far not in graph and far[0] in graph:
            raise ValueError(f"{far!r} looks like a village and a distance. List villages only.")
    for village in start, finish:
        if village not in villages:
            raise ValueError(f"There is no village {village!r} among {names(list(villages))}.")
    return room_for(len(ends))


def yellow_route(start: Village, paint: Paint) -> list[Village]:
    """The villages along the yellow roads, which were painted in the order of travel."""
    return [start] + [road[1] for road, colour in paint.items() if colour == "yellow"]
