"""What an observer is told of each move: names and numbers, never inputs, arguments, facts or results."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class MoveReport:
    move: str
    spec: str
    attempt: int
    run: str | None = None  # an admission learns it only by succeeding
    tool: str | None = None
    state: str | None = None  # of the run, afterwards
    error: str | None = None  # the class alone, since a message may quote data
    started_ns: int = 0
    seconds: float = 0


Observer = Callable[[MoveReport], None]


@contextmanager
def reporting(report: MoveReport, observers: Sequence[Observer]) -> Iterator[None]:
    report.started_ns, started = time.time_ns(), time.perf_counter()
    try:
        yield
    except Exception as error:
        report.error = type(error).__name__
        raise
    finally:
        report.seconds = time.perf_counter() - started
        for observe in observers:
            observe(report)
