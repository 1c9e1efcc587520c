"""Timing jobs side by side, and the rows of the table."""

import gc
import time
from dataclasses import dataclass

LAYOUT = "{:<46} {:>10}  {:<16} {:>10} {:>7} {:>6}  {}"
HEADING = LAYOUT.format("work", "ours", "peer", "theirs", "ratio", "target", "").rstrip()


@dataclass
class Row:
    """Times are in seconds. `target` is how many times faster than the peer we must be."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    note: str = ""

    def __str__(self):
        theirs = ratio = target = verdict = ""
        if self.theirs:
            theirs, ratio = _ms(self.theirs), f"{self.theirs / self.ours:.2f}×"
        if self.target:
            target = f"{self.target:g}×"
            verdict = "holds" if self.theirs >= self.target * self.ours else "SHORT"
        note = "; ".join(filter(None, [verdict, self.note]))
        cells = self.work, _ms(self.ours), self.peer, theirs, ratio, target, note
        return LAYOUT.format(*cells).rstrip()


def _ms(seconds):
    return f"{seconds * 1000:,.1f} ms"


def best_times(*jobs, rounds=7, clock=time.process_time):
    """Each job's best time. They take turns, so that a busy spell slows them all alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            gc.collect()
            start = clock()
            result = job()
            taken.append(clock() - start)
            del result  # freeing it is not part of the job
    return [min(taken) for taken in times]
