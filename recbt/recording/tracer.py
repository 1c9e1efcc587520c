"""The trace functions: Python calls them at each event, and they write the log."""

import builtins
import dis
import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from recbt.recording.caches import CacheSpies
from recbt.recording.code import Code, is_recorded, names_used
from recbt.recording.heap import Heap
from recbt.recording.history import Saved
from recbt.recording.kinds import CODE_LIKE, CONTAINERS, MISSING, SIMPLE
from recbt.recording.limits import MAX_OUTPUT, DepthGauge, LimitReached, MemoryGauge
from recbt.recording.log import WIDTH, Log, Variables

RETURNS = {code for name, code in dis.opmap.items() if name in ("RETURN_VALUE", "RETURN_CONST")}
YIELDS = {dis.opmap["YIELD_VALUE"], dis.opmap["RESUME"]}
TraceFunction = Callable[[FrameType, str, Any], Any]


class _WhenDropped:
    """Python drops a frame's trace function that raises, and stops tracing. This starts again."""

    def __init__(self, action: Callable[[], None]) -> None:
        self.action = action

    def __del__(self) -> None:
        self.action()


class Tracer:
    def __init__(self, log: Log, lines: bool, max_steps: int) -> None:
        self.log, self.rows, self.lines, self.max_steps = log, log.rows, lines, max_steps
        self.stack: list[tuple[FrameType, Code]] = []
        self.codes: dict[int, Code | None] = {}  # by id, as code objects are slow to hash
        self.met: list[CodeType] = []  # keeps those ids from being used again
        self.generators: dict[int, int] = {}  # id of a frame -> the step of its call
        self.raised: dict[int, tuple[BaseException, int]] = {}  # depth -> its last exception
        self.globals: dict[str, dict[str, Any]] = {}  # name -> its namespace
        self.heap = Heap(self.roots)
        self.caches = CacheSpies(log.rows, self.on_cache_hit)
        self.depth, self.memory = DepthGauge(), MemoryGauge()
        self.checkpoint = min(max_steps, 64) * WIDTH
        self.measured = 0
        self.grace = 0
        self.local: TraceFunction = self.on_event

    def arm(self) -> None:
        sys.settrace(self.refuse if self.log.error else self.on_call)
        if self.log.error:
            for frame, _ in self.stack:
                frame.f_trace, frame.f_trace_lines = self.refuse, True

    def on_call(self, frame: FrameType, event: str, _: Any) -> TraceFunction | None:
        try:
            code = self.codes[id(frame.f_code)]
        except KeyError:
            code = self.meet(frame.f_code, frame.f_globals)
            if code and code.parameters:
                self.caches.in_class(type(frame.f_locals.get(code.parameters[0])))
        if code is None:
            return None
        try:
            if len(self.stack) > self.depth.shallow:
                self.depth.check(frame, len(self.stack))
            step = self.begin_step()
        except (LimitReached, RecursionError):
            frame.f_trace = _WhenDropped(self.arm)  # type: ignore[assignment]
            raise
        line, outer = self.running(step)
        variables = self.variables(frame.f_locals, step)
        if code.is_generator and frame.f_trace is self.local:
            more = (outer, frame.f_lineno, self.generators[id(frame)])
            self.rows += ("resume", line, variables, more)
        else:
            self.rows += (code, line, variables, outer)
            if code.is_generator:
                self.generators[id(frame)] = step
        if code.shared:  # last, as Python 3.11 forgets this change at the next frame.f_locals
            self.caches.in_closure(frame)
        self.stack.append((frame, code))
        frame.f_trace_lines = self.lines
        return self.local

    def on_event(self, frame: FrameType, event: str, value: Any) -> TraceFunction | None:
        stack = self.stack
        if not stack or stack[-1][0] is not frame:  # a generator that outlived the recording
            return None
        if event == "exception":
            self.raised[len(stack)] = value[1], frame.f_lasti
            return self.local
        if event == "return" and (self.raised or stack[-1][1].is_generator):
            event, value = self.way_out(frame, value)
            if type(value) is GeneratorExit and self.rows[-WIDTH] == "resume":
                del self.rows[-WIDTH:], stack[-1]  # only some versions of Python report this
                return self.local
        try:
            step = self.begin_step()
        except LimitReached:
            frame.f_trace = _WhenDropped(self.arm)  # type: ignore[assignment]
            raise
        line, variables = self.running(step)
        if type(value) not in SIMPLE:
            [value] = self.heap.save([value], step)
        self.rows += (event, line, variables, value)
        if event != "line":
            stack.pop()
        return self.local

    def on_print(self, text: str) -> None:
        if self.log.error:
            return
        printed = self.log.output.tell()
        if printed + len(text) > MAX_OUTPUT:
            self.stop(LimitReached(f"The run printed more than {MAX_OUTPUT:,} characters."))
        if not self.rows or self.rows[-WIDTH] != "print":
            self.rows += ("print", *self.running(self.begin_step()), printed)
        self.log.output.write(text)

    def on_cache_hit(self, function: FunctionType, arguments: dict[str, Any], result: Any) -> None:
        if self.log.error:
            return
        compiled = function.__code__
        code = self.codes.get(id(compiled)) or self.meet(compiled, function.__globals__)
        assert code
        step = self.begin_step()
        line, outer = self.running(step)
        self.rows += (code, line, self.variables(arguments, step), outer)
        self.log.hits.add(step)
        self.rows += ("return", code.def_line, None, *self.heap.save([result], self.begin_step()))

    def refuse(self, frame: FrameType, event: str, _: Any) -> TraceFunction | None:
        """After a limit: let the code tidy up, but not carry on behind a bare `except`."""
        assert self.log.error
        self.grace -= 1
        is_call = event == "call" and is_recorded(frame.f_code, frame.f_globals)
        if is_call or (event == "line" and self.grace < 0):
            frame.f_trace = _WhenDropped(self.arm)  # type: ignore[assignment]
            raise self.log.error.with_traceback(None)
        return None

    def stop(self, error: LimitReached) -> None:
        self.log.error = error
        self.grace = 1_000 + 10 * len(self.stack)
        self.arm()
        raise error

    def begin_step(self) -> int:
        """Check the limits, note what has changed, and give the new step's number."""
        written = len(self.rows)
        step = written // WIDTH
        heap = self.heap
        if heap.known:
            heap.scan(step)
            if heap.stored > heap.sweep_at:
                heap.sweep()
            if heap.stored > self.measured + 1_000_000:
                self.checkpoint = 0
        if written >= self.checkpoint:
            self.check_limits(step)
        return step

    def check_limits(self, step: int) -> None:
        self.checkpoint = min(step + min(step + 1, 512), self.max_steps) * WIDTH
        self.measured = self.heap.stored
        try:
            if step >= self.max_steps:
                raise LimitReached(f"The recording reached its limit of {step:,} steps.")
            self.memory.check()
        except LimitReached as error:
            self.stop(error)

    def running(self, step: int) -> tuple[int | None, Variables | None]:
        """The line and the variables of the innermost frame."""
        if not self.stack:
            return None, None
        frame, code = self.stack[-1]
        if not code.assigns:
            return frame.f_lineno, None
        for name in code.nonlocals:
            self.share(name, frame.f_locals.get(name, MISSING), step)
        return frame.f_lineno, self.variables(frame.f_locals, step)

    def variables(self, named: dict[str, Any], step: int) -> Variables:
        values = named.values()
        for value in values:
            if type(value) not in SIMPLE:
                return (*named, *self.heap.save(values, step))
        return (*named, *values)

    def share(self, name: str, value: Any, step: int) -> None:
        """Note a `nonlocal` variable, which waiting frames see too."""
        namesakes = [
            depth
            for depth, (frame, code) in enumerate(self.stack)
            if name in code.shared and frame.f_locals.get(name, MISSING) is not value
        ]
        [saved] = self.heap.save([value], step)
        self.log.nonlocals.setdefault(name, []).append((step, saved, namesakes))

    def way_out(self, frame: FrameType, value: Any) -> tuple[str, Saved]:
        """Python reports a return, a yield and an escaping exception alike: tell them apart."""
        error, place = self.raised.pop(len(self.stack), (None, None))
        opcode = frame.f_code.co_code[frame.f_lasti]
        if opcode in RETURNS:
            return "return", value
        if opcode in YIELDS and (place != frame.f_lasti or value is not None):
            return "yield", value
        return "raise", error

    def meet(self, compiled: CodeType, namespace: dict[str, Any]) -> Code | None:
        """Look at code that runs for the first time, and watch the globals that it uses."""
        code = Code(compiled, namespace) if is_recorded(compiled, namespace) else None
        self.codes[id(compiled)] = code
        self.met.append(compiled)
        if code:
            names = names_used(compiled, "LOAD_GLOBAL", "STORE_GLOBAL")
            self.caches.in_globals(namespace, names)
            for name in names:
                if _is_data(namespace.get(name, getattr(builtins, name, None))):
                    self.globals.setdefault(name, namespace)
            if self.globals and not self.log.globals:
                kind = CONTAINERS[dict]._replace(read=_data_globals)
                self.log.globals = self.heap.watch(self.globals, kind)
        return code

    def roots(self) -> Iterator[Any]:
        yield self.globals
        for frame, _ in self.stack:
            yield from frame.f_locals.values()


def _is_data(value: Any) -> bool:
    return value is not MISSING and not issubclass(type(value), CODE_LIKE)


def _data_globals(homes: dict[str, dict[str, Any]]) -> list[Any]:
    found = ((name, namespace.get(name, MISSING)) for name, namespace in homes.items())
    return [part for pair in found if _is_data(pair[1]) for part in pair]
