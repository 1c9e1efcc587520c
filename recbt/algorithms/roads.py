"""A. N. Walker's way through villages and roads: white, yellow and black.

>>> solve_roads({"A": ["B", "C"], "B": ["A"], "C": ["A", "D"]}, "A", "D")
['A', 'C', 'D']
"""

from recbt.algorithms.villages import Graph, Paint, Village, roads_out, room_for_graph, yellow_route


def solve_roads(
    graph: Graph, start: Village, finish: Village, paint_villages: bool = True
) -> list[Village] | None:
    """The villages on a route from start to finish, or None.

    With `paint_villages=False`, the route may hold a loop.
    """
    paint: Paint = {}  # roads start white
    black_villages: set[Village] = set()

    def explore(village: Village) -> bool:
        if village == finish:
            return True
        if village in black_villages:
            return False
        if paint_villages:
            black_villages.add(village)
        for road in roads_out(graph, village, paint):
            if road not in paint:  # still white
                paint[road] = "yellow"
                if explore(road[1]):  # its far end
                    return True
                paint[road] = "black"
        return False

    with room_for_graph(graph, start, finish):
        found = explore(start)
    return yellow_route(start, paint) if found else None
