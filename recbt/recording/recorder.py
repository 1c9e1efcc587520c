"""`record` and `recording`: start the tracer, and put everything back afterwards."""

import inspect
import io
import sys
import threading
from collections.abc import Callable
from types import TracebackType
from typing import Any, TextIO

from recbt.recording.code import COMPREHENSIONS
from recbt.recording.limits import MAX_STEPS, LimitReached
from recbt.recording.log import WIDTH, Log
from recbt.recording.trace import Trace
from recbt.recording.tracer import Tracer


def record(fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Trace:
    """Call `fn` with these arguments, and keep every step.

    >>> def total(n):
    ...     return n + total(n - 1) if n else 0
    >>> trace = record(total, 3)
    >>> trace.result, [call.args["n"] for call in trace.calls]
    (6, [3, 2, 1, 0])
    """
    return recording().call(fn, *args, **kwargs)


class recording:
    """Record the calls made in a `with` block. An error in it ends up in `trace.error`.

    >>> with recording(lines=True, max_steps=100) as trace:
    ...     (lambda n: 1 / n)(0)
    >>> [step.event for step in trace], type(trace.error)
    (['call', 'line', 'raise'], <class 'ZeroDivisionError'>)
    """

    def __init__(self, *, lines: bool = False, max_steps: int = MAX_STEPS) -> None:
        if not isinstance(max_steps, int) or max_steps < 1:
            raise ValueError(f"max_steps must be a whole number, 1 or more, not {max_steps!r}.")
        self._lines, self._max_steps = bool(lines), max_steps

    def call(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Trace:
        """`record`, with this recording's options."""
        if not callable(fn):
            raise TypeError(
                "record takes a function and then its arguments: "
                "write record(fib, 5), not record(fib(5))."
            )
        with self as trace:
            result = self._tracer.caches.spy_on(fn)(*args, **kwargs)
            if _is_new_generator(result, [*args, *kwargs.values()]):
                result = list(result)
            trace.returned = [result]
        return trace

    def __enter__(self) -> Trace:
        log = Log()
        self._trace = Trace(log)
        self._tracer = tracer = Tracer(log, self._lines, self._max_steps)
        self._before = sys.gettrace(), sys.stdout
        block = sys._getframe(1)
        tracer.caches.in_globals(block.f_globals, block.f_code.co_names)
        sys.stdout = _Output(tracer.on_print, sys.stdout)
        sys.setrecursionlimit(tracer.depth.roomy)
        tracer.arm()
        return self._trace

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        tracer, still_tracing = self._tracer, sys.gettrace()
        sys.settrace(self._before[0])
        sys.stdout = self._before[1]
        sys.setrecursionlimit(tracer.depth.limit)
        tracer.caches.withdraw()
        tracer.heap.release()
        tracer.stack.clear()

        log = tracer.log
        log.error = log.error or error
        if not log.error and still_tracing != tracer.on_call:
            log.error = LimitReached("The recording was cut short: other code took over tracing.")
        if isinstance(error, RecursionError):  # end at the deepest call, not on the way back
            while log.rows and log.rows[-1] is error and log.rows[-WIDTH] == "raise":
                del log.rows[-WIDTH:]
        self._trace.refresh()
        return True


def _is_new_generator(result: object, arguments: list[object]) -> bool:
    return (
        inspect.isgenerator(result)
        and result.gi_code.co_name not in COMPREHENSIONS
        and inspect.getgeneratorstate(result) == inspect.GEN_CREATED
        and not any(result is argument for argument in arguments)
    )


class _Output(io.TextIOBase):
    """Stands in for stdout. What other threads print, or is printed afterwards, passes through."""

    encoding = "utf-8"

    def __init__(self, on_print: Callable[[str], None], real: TextIO) -> None:
        self.on_print, self.real, self.thread = on_print, real, threading.get_ident()

    def write(self, text: str) -> int:
        if sys.stdout is self.real or threading.get_ident() != self.thread:
            return self.real.write(text)
        if text:
            self.on_print(text)
        return len(text)
