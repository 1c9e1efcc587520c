"""Placing the nodes of a tree so that none overlap."""

from collections.abc import Sequence

GAP = 7


def tidy(children: Sequence[Sequence[int]], widths: Sequence[float]) -> tuple[list[float], float]:
    """Each node's x, and the whole width. Node 0 is the root; a child comes after its parent.

    Subtrees are pushed together until their outlines nearly touch.

    >>> tidy([[1, 2], [], []], [10, 20, 20])
    ([23.5, 10.0, 37.0], 47.0)
    """
    offsets = [0.0] * len(children)
    outlines: dict[int, list[tuple[float, float]]] = {}  # the left and right edge at each level
    for node in reversed(range(len(children))):
        levels: list[tuple[float, float]] = []
        for child in children[node]:
            outline = outlines.pop(child)
            pairs = list(zip(levels, outline, strict=False))
            x = offsets[child] = max((old[1] + GAP - new[0] for old, new in pairs), default=0)
            levels[: len(pairs)] = [(old[0], new[1] + x) for old, new in pairs]
            levels += [(left + x, right + x) for left, right in outline[len(levels) :]]
        middle = offsets[children[node][-1]] / 2 if children[node] else 0
        for child in children[node]:
            offsets[child] -= middle
        own = (-widths[node] / 2, widths[node] / 2)
        outlines[node] = [own] + [(left - middle, right - middle) for left, right in levels]
    offsets[0] = -min(left for left, _ in outlines[0])
    for node, below in enumerate(children):
        for child in below:
            offsets[child] += offsets[node]
    return offsets, offsets[0] + max(right for _, right in outlines[0])
