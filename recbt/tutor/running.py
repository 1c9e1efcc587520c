"""Recording a student's answer, on a budget that ends endless loops."""

import dis
import io
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr
from copy import deepcopy
from pathlib import Path
from types import FrameType
from typing import Any
from unittest.mock import patch

from recbt.algorithms.limits import recursion_limit
from recbt.recording.code import ALGORITHMS, COMPREHENSIONS, is_library_file
from recbt.recording.limits import LimitReached
from recbt.recording.recorder import recording
from recbt.recording.trace import Trace
from recbt.recording.tracer import _WhenDropped
from recbt.tutor.exercise import Case, Outcome

SOLUTIONS = {*map(str, ALGORITHMS), *map(str, Path(__file__).resolve().parent.glob("exercises/*"))}
STEPS_A_SECOND = 70_000  # an answer whose steps are slower than this runs out of time instead
SPIN = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`: no line events on Python 3.11
DEPTH = 1_000  # Python's usual limit, which some notebook kernels raise


class Attempt(recording):
    """One run of an answer. Lines, in comprehensions too, are counted but not kept as steps."""

    def __init__(self, fn: Callable[..., Any], case: Case, max_steps: int) -> None:
        super().__init__(lines=True, max_steps=max_steps)
        self.case, self.lines_run = case, 0
        self.borrowed: str | None = None  # the first of recbt's own solutions that it called
        self._next_look, self._deadline = 0.0, time.thread_time() + 1 + max_steps / STEPS_A_SECOND
        arguments = deepcopy(case)
        with _sheltered(), recursion_limit(DEPTH):
            self.trace = trace = self.call(fn, *arguments)
        if isinstance(trace.error, KeyboardInterrupt):
            raise trace.error
        self.outcome = Outcome(None if trace.error else trace.result, arguments, trace.run.output)

    def __enter__(self) -> Trace:
        trace = super().__enter__()
        tracer = self._tracer
        self._record_call = tracer.on_call
        tracer.on_call = self._on_call  # type: ignore[method-assign, assignment]
        tracer.local = self._on_event
        # The write barrier needs the line events that are used up here.
        tracer.raise_barrier = lambda frame: None  # type: ignore[method-assign]
        tracer.arm()
        return trace

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if code.co_filename in SOLUTIONS:
            self.borrowed = self.borrowed or code.co_name
        if sys.version_info < (3, 12) and SPIN in code.co_code:
            frame.f_trace_opcodes = True
        if code.co_name in COMPREHENSIONS and not is_library_file(code.co_filename):
            return self._on_event
        return self._record_call(frame, event, value)

    def _on_event(self, frame: FrameType, event: str, value: Any) -> None:
        tracer = self._tracer
        if event not in ("line", "opcode"):
            tracer.on_event(frame, event, value)
            return
        self.lines_run += 1
        try:
            if self.lines_run > self._max_steps:
                raise LimitReached(f"It was stopped after {self._max_steps:,} steps.")
            if time.perf_counter() > self._next_look:
                self._next_look = time.perf_counter() + 0.02
                tracer.memory.check()
                if time.thread_time() > self._deadline:
                    raise LimitReached("It was stopped after some seconds.")
        except LimitReached as error:
            try:
                tracer.stop(error)
            finally:
                tracer.grace = 0  # or a bare `except` could start another endless comprehension
                frame.f_trace = _WhenDropped(tracer.arm)  # type: ignore[assignment]


@contextmanager
def _sheltered() -> Iterator[None]:
    """Make random answers repeatable, keep stderr clean, and keep `exit` and `input` away."""
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        random.seed(0)
        stack.enter_context(redirect_stderr(io.StringIO()))
        stack.enter_context(patch("sys.stdin", io.StringIO()))  # `exit()` closes it
        stack.enter_context(patch("builtins.input", side_effect=EOFError))
        if hasattr(shell := ipython(), "ask_exit"):
            stack.enter_context(patch.object(shell, "ask_exit", sys.exit))
        yield


def ipython() -> Any:
    """The running IPython shell, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
