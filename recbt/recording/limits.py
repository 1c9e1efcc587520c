"""Where a recording stops, so that the kernel never dies."""

import operator
import os
import sys
from types import FrameType

MAX_STEPS = 1_000_000
MAX_MEMORY_MB = 600
MAX_OUTPUT = 10_000_000  # characters
MAX_C_DEPTH = 2_000 if os.name == "nt" else 9_000


class LimitReached(BaseException):
    """A recording was stopped. Not an Exception, so that `except Exception` lets it through."""


class MemoryGauge:
    """How far the process has grown since it was first asked."""

    start: int | None = None

    def check(self) -> None:
        import psutil

        now = psutil.Process().memory_info().rss
        self.start = self.start or now
        if now - self.start > MAX_MEMORY_MB * 2**20:
            raise LimitReached(
                f"The recording reached its limit of {MAX_MEMORY_MB} MB of memory. "
                "Record a smaller input."
            )


class DepthGauge:
    """Python's recursion limit, enforced a little early, while the recorder still has room."""

    def __init__(self) -> None:
        self.limit = sys.getrecursionlimit()
        self.roomy = min(2 * self.limit + 100, 2**31 - 1)  # a traced call takes more of the stack
        self.shallow = min(self.limit // 10, 100)  # no check is needed up to this depth
        self.next_count = 1_000

    def check(self, frame: FrameType, depth: int) -> None:
        """Raise RecursionError if a call may not be made on top of `depth` others."""
        too_deep = depth >= self.limit and sys.getrecursionlimit() == self.roomy
        if too_deep or not _has_room() or self._would_crash(frame, depth):
            raise RecursionError("maximum recursion depth exceeded")

    def _would_crash(self, frame: FrameType | None, depth: int) -> bool:
        """Python 3.11 does not guard its C stack, which calls made by C code use up."""
        if sys.version_info >= (3, 12) or depth < self.next_count:
            return False
        through_c = 0
        while frame and (frame := frame.f_back):  # a plain call waits on a cache entry, opcode 0
            through_c += frame.f_code.co_code[frame.f_lasti] != 0
        self.next_count = depth + (MAX_C_DEPTH - through_c) // 4
        return through_c >= MAX_C_DEPTH


def _has_room() -> bool:
    def descend(levels: int) -> bool:
        if levels > 4:
            return descend(levels - 1)
        return not levels or operator.call(descend, levels - 1)  # C has a limit of its own

    try:
        return descend(30)
    except RecursionError:
        return False
