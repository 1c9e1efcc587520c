"""`Trace`: a recorded run, as a sequence of steps."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from recbt.recording.log import WIDTH, Log
from recbt.recording.steps import Call, Run, Step

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from recbt.player.player import Player
    from recbt.tutor.diagnosis import Finding

View = str | Callable[[Any, Step], object] | None


class Trace(Sequence[Step]):
    """Every step of a run. As the last line of a notebook cell, it shows the player."""

    def __init__(self, log: Log) -> None:
        self.log = log
        self.returned: list[Any] = []  # holds the result, if `record` got one

    @cached_property
    def run(self) -> Run:
        return Run(self.log)

    def refresh(self) -> None:
        """Forget what was worked out while the run was still going."""
        vars(self).pop("run", None)

    @property
    def calls(self) -> list[Call]:
        """Every call, in order of entry."""
        return self.run.calls

    @property
    def error(self) -> BaseException | None:
        """The exception that ended the run, or None."""
        return self.log.error

    @property
    def result(self) -> Any:
        """What the function returned; for a block, what its last outermost call returned."""
        if isinstance(self.error, Exception):
            raise self.error
        if self.error:
            raise RuntimeError(f"The run has no result: it was stopped by {self.error!r}")
        if self.returned:
            return self.returned[0]
        return self.run.roots[-1].result if self.calls else None

    def __len__(self) -> int:
        return len(self.log.rows) // WIDTH

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        try:
            chosen = range(len(self))[index]
        except IndexError:
            raise IndexError(f"There is no step {index}: the trace has {len(self)}.") from None
        if isinstance(chosen, range):
            return [Step(self.run, number) for number in chosen]
        return Step(self.run, chosen)

    def __repr__(self) -> str:
        name = f" of {self.run.main.name}" if self.run.main else ""
        if isinstance(self.error, RecursionError):  # the count would differ between machines
            return f"<Trace{name}, ended by RecursionError>"
        ending = f", ended by {type(self.error).__name__}" if self.error else ""
        calls = f"{len(self.calls):,} call" + "s" * (len(self.calls) != 1)
        return f"<Trace{name}: {calls}{ending}>"

    def show(self, view: View = None, step: int = 0) -> Player:
        """The player, at a step. `view` is a picture's name, or a function `(ax, step)`."""
        from recbt.player.player import Player

        return Player(self, view, step)

    def quiz(self, view: View = None) -> Player:
        """The player, asking for a prediction before it moves."""
        from recbt.player.quiz import Quiz

        return Quiz(self, view)

    def draw(self, step: int = -1, view: View = None) -> Figure:
        """One step as a matplotlib figure."""
        from recbt.views.picture import Picture

        return Picture(self, view).at(self[step] if self else None, caption=True)

    def save(
        self,
        path: str | PathLike[str],
        step: int | None = None,
        steps: range | None = None,
        view: View = None,
    ) -> None:
        """Write one `step` as .png or .svg, or the run (or some `steps`) as .gif or .html."""
        from recbt.player.export import save

        save(self, path, step, steps, view)

    def diagnose(self) -> list[Finding]:
        """The mistakes that the run and its source show, in a beginner's words."""
        from recbt.tutor.diagnosis import diagnose

        return diagnose(self)

    def _ipython_display_(self) -> None:
        self.show()._ipython_display_()
