"""Watching the objects that a run can reach, and noting each change in their histories."""

from collections.abc import Callable, Iterable
from operator import is_not
from typing import Any

from recbt.recording.history import History, Saved, Splice, differences
from recbt.recording.kinds import MISSING, SIMPLE, Items, Kind, Opaque, kind_of

OVERHEAD = 8  # an object or a splice costs about as much as this many items


class Heap:
    def __init__(self, roots: Callable[[], Iterable[Any]]) -> None:
        self.roots = roots
        self.known: dict[int, History] = {}  # by id: each History keeps its object alive
        self.watched: list[History] = []  # those that can change
        self.kinds: dict[type, Kind | Opaque | None] = {object: None}
        self.unread: list[History] = []
        self.stored = 0  # how many items have been kept, as a measure of memory
        self.sweep_at = 200

    def save(self, values: Iterable[Any], step: int) -> list[Saved]:
        """Keep these values as they are now, and watch them from here on."""
        saved = [value if type(value) in SIMPLE else self._save(value) for value in values]
        if self.unread:
            self._read_new(step)
        return saved

    def watch(self, value: Any, kind: Kind) -> History:
        history = self.known[id(value)] = History(value, kind)
        self.unread.append(history)
        if kind.fill:
            self.watched.append(history)
        return history

    def scan(self, step: int) -> None:
        """Look at every watched object, and note what has changed since the last step."""
        for history in self.watched[:]:
            now, before = history.kind.read(history.live), history.shadow
            if len(now) != len(before) or any(map(is_not, now, before)):
                self._compare(history, now, step)
        if self.unread:
            self._read_new(step)

    def sweep(self) -> None:
        """Let go of what the run can no longer reach, so that scans do not keep growing."""
        roots = list(self.roots())
        reached = {key: self.known.pop(key) for key in self.known.keys() & map(id, roots)}
        queue = list(reached.values())
        for history in queue:
            for key in filter(self.known.__contains__, map(id, history.shadow)):
                reached[key] = self.known.pop(key)
                queue.append(reached[key])
        self.release()
        self.known = reached
        self.watched = [history for history in queue if history.kind.fill]
        size = sum(len(history.shadow) + OVERHEAD for history in queue)
        self.sweep_at = self.stored + size + len(roots) + 200

    def release(self) -> None:
        for history in self.known.values():
            history.live, history.shadow = None, []
        self.known, self.watched = {}, []

    def _save(self, value: Any) -> Saved:
        if history := self.known.get(id(value)):
            return history
        cls = type(value)
        if cls is tuple and len(value) <= OVERHEAD and SIMPLE.issuperset(map(type, value)):
            return value
        kind = self.kinds.get(cls, MISSING)
        if kind is MISSING:
            kind = self.kinds[cls] = kind_of(cls)
        if type(kind) is Kind:
            return self.watch(value, kind)
        return kind or value

    def _keep(self, items: Items) -> tuple[Saved, ...]:
        self.stored += len(items) + OVERHEAD
        if SIMPLE.issuperset(map(type, items)):
            return tuple(items)
        return tuple([item if type(item) in SIMPLE else self._save(item) for item in items])

    def _read_new(self, step: int) -> None:
        while self.unread:  # a loop, since data may be nested deeper than Python can recurse
            history = self.unread.pop()
            history.shadow = list(history.kind.read(history.live))
            history.edits.append(self._keep(history.shadow))
            history.steps.append(step)

    def _compare(self, history: History, now: Items, step: int) -> None:
        before = history.shadow
        if history.kind.unordered:  # survivors keep their places, so the change stays small
            fresh = dict(zip(map(id, now), now, strict=True))
            now = [item for item in before if fresh.pop(id(item), MISSING) is not MISSING]
            now += fresh.values()
        elif history.kind.raw:
            now = [
                old if type(old) is type(new) and _same_bytes(old, new) else new
                for old, new in zip(before, now, strict=False)
            ] + list(now[len(before) :])
        if splices := differences(before, now):
            self.note(history, splices, step)

    def note(self, history: History, splices: list[Splice], step: int) -> None:
        """Add a change to a history, with a full copy now and then to keep replays short."""
        for start, stop, new in splices:
            history.shadow[start:stop] = new
            history.debt += len(new) + OVERHEAD
        if history.debt >= len(history.shadow):
            history.debt = 0
            history.edits.append(self._keep(history.shadow))
        else:
            history.edits.append([(start, stop, self._keep(new)) for start, stop, new in splices])
        history.steps.append(step)


def _same_bytes(old: Any, new: Any) -> bool:
    """Are these two readings of one piece of an array, or of its shape, alike?"""
    is_shape = type(old) is tuple and all(type(n) is int for n in old + new)
    return (is_shape or type(old) in (bytes, str)) and bool(old == new)
