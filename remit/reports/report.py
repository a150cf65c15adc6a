"""Supervision figures from a ledger. A figure that can't be known is None, never zero."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime

from remit.ledger import Ledger, auditing
from remit.ledger.efforts import Effort
from remit.ledger.figures import Selection
from remit.model.base import Value
from remit.model.executor import ExecutorRef
from remit.reports.report_runs import RunCourse, read_courses

FIRST_COHORT = 10  # runs; each later cohort doubles the volume so far


class Figures(Value):
    spec: str | None = None
    version: str | None = None
    executor: str | None = None

    runs: int
    ended: int  # but for children that were skipped
    completed: int
    provisional: int  # of the completed
    completion_rate: float | None
    runs_with_violation: int
    violation_rate: float | None
    runs_with_blocked_attempt: int
    blocked_attempt_rate: float | None

    requests: int
    decisions: int
    decisions_timed: int
    decisions_per_completed: float | None
    handling_seconds_known: float
    handling_seconds_per_completed: float | None  # only if every decision was timed
    waiting_seconds_per_completed: float | None
    authoring_seconds: float | None
    people_seconds_per_completed: float | None  # handling, and such authoring as was entered

    unknown_outcomes: int
    still_unknown: int
    unknown_detect_seconds: float | None  # medians
    unknown_recover_seconds: float | None
    violation_detect_seconds: float | None
    violation_recover_seconds: float | None

    gate_seconds: float | None
    run_seconds: float | None
    entries_per_run: float | None
    tokens_per_completed: float | None
    dollars_per_completed: float | None


class Cohort(Value):
    """A spec's runs from number `first` to `last`, in the order that they began."""

    spec: str
    first: int
    last: int
    figures: Figures
    people_seconds_per_completed_so_far: float | None  # with authoring spread over every run up to `last`


class Report(Value):
    since: datetime | None
    until: datetime | None
    total: Figures
    by_spec: tuple[Figures, ...]
    by_version: tuple[Figures, ...]
    by_executor: tuple[Figures, ...]
    trend: tuple[Cohort, ...]


def report(ledger: Ledger, selection: Selection) -> Report:
    with ledger.reading() as db:
        auditing.hold_still(db)
        courses, authoring = read_courses(db, selection, time.time())
    by_spec = dict(sorted(_grouped(courses, lambda course: course.line.spec).items()))
    of_spec = {spec: [effort for effort in authoring if effort.subject == spec] for spec in by_spec}
    return Report(
        since=datetime.fromtimestamp(selection.since, UTC) if selection.since else None,
        until=None if selection.until is None else datetime.fromtimestamp(selection.until, UTC),
        total=_figures([one for one in courses if not ExecutorRef(one.line.executor).is_observed], authoring),
        by_spec=tuple(_figures(own, of_spec[spec], spec=spec) for spec, own in by_spec.items()),
        by_version=tuple(
            _figures(
                group, [effort for effort in of_spec[spec] if effort.version == version], spec=spec, version=version
            )
            for spec, own in by_spec.items()
            for version, group in _grouped(own, lambda course: course.line.version).items()
        ),
        by_executor=tuple(
            _figures(group, [], spec=spec, executor=executor)
            for spec, own in by_spec.items()
            for executor, group in sorted(_grouped(own, _executor).items())
        ),
        trend=tuple(cohort for spec, own in by_spec.items() for cohort in _cohorts(spec, own, of_spec[spec])),
    )


def _cohorts(spec: str, courses: Sequence[RunCourse], authoring: Sequence[Effort]) -> Iterable[Cohort]:
    start = 0
    while start < len(courses):
        end = min(max(2 * start, FIRST_COHORT), len(courses))
        written = [effort for effort in authoring if end == len(courses) or _came_before(effort, courses[:end])]
        yield Cohort(
            spec=spec,
            first=start + 1,
            last=end,
            figures=_figures(courses[start:end], [], spec=spec),
            people_seconds_per_completed_so_far=_figures(courses[:end], written).people_seconds_per_completed,
        )
        start = end


def _came_before(effort: Effort, courses: Sequence[RunCourse]) -> bool:
    """Time is often entered after the event, so it also goes by the version that it produced."""
    return effort.at <= courses[-1].line.created_at or any(c.line.version == effort.version for c in courses)


def _figures(courses: Sequence[RunCourse], authoring: Sequence[Effort], **labels: str) -> Figures:
    def median(part: Callable[[RunCourse], Iterable[float]]) -> float | None:
        values = [value for course in courses for value in part(course)]
        return round(statistics.median(values), 6) if values else None

    lines = [c.line for c in courses]
    ended = sum(line.ended and not (line.abstention and line.abstention.skipped) for line in lines)
    completed = sum(line.state == "completed" for line in lines)
    violated = sum(bool(c.violated_at) for c in courses)
    blocked = sum("forbidden action" in c.incidents for c in courses)
    decisions, timed = sum(len(c.decisions) for c in courses), sum(c.timed for c in courses)
    handling, written = sum(c.handling for c in courses), sum(effort.seconds for effort in authoring)
    is_priced = not any(c.unpriced for c in courses)
    return Figures(
        **labels,
        runs=len(courses),
        ended=ended,
        completed=completed,
        provisional=sum(line.state == "completed" and line.verification == "provisional" for line in lines),
        completion_rate=_per(completed, ended),
        runs_with_violation=violated,
        violation_rate=_per(violated, len(courses)),
        runs_with_blocked_attempt=blocked,
        blocked_attempt_rate=_per(blocked, len(courses)),
        requests=sum(c.requests for c in courses),
        decisions=decisions,
        decisions_timed=timed,
        decisions_per_completed=_per(decisions, completed),
        handling_seconds_known=round(handling, 6),
        handling_seconds_per_completed=_per(handling, completed) if timed == decisions else None,
        waiting_seconds_per_completed=_per(sum(c.waiting for c in courses), completed),
        authoring_seconds=written if authoring else None,
        people_seconds_per_completed=_per(handling + written, completed) if timed == decisions else None,
        unknown_outcomes=sum(len(c.doubt_detected) for c in courses),
        still_unknown=sum(c.in_doubt for c in courses),
        unknown_detect_seconds=median(lambda c: c.doubt_detected),
        unknown_recover_seconds=median(lambda c: c.doubt_settled),
        violation_detect_seconds=median(lambda c: c.violation_detected),
        violation_recover_seconds=median(_violations_closed),
        gate_seconds=median(lambda c: c.gating),
        run_seconds=median(lambda c: [c.line.moved_at - c.line.created_at] if c.line.state == "completed" else []),
        entries_per_run=_per(sum(line.head.length for line in lines), len(courses)),
        tokens_per_completed=_per(sum(c.tokens for c in courses), completed),
        dollars_per_completed=_per(sum(c.dollars for c in courses), completed) if is_priced else None,
    )


def _violations_closed(course: RunCourse) -> list[float]:
    """One that came to light after the run ended has no recovery that Remit can see."""
    line = course.line
    return [line.moved_at - at for at in course.violated_at if line.ended and at <= line.moved_at]


def _grouped(courses: Iterable[RunCourse], key: Callable[[RunCourse], str]) -> dict[str, list[RunCourse]]:
    groups = defaultdict(list)
    for course in courses:
        groups[key(course)].append(course)
    return groups


def _executor(course: RunCourse) -> str:
    executor = ExecutorRef(course.line.executor)
    return executor if executor.script is None else executor.kind


def _per(amount: float, each: int) -> float | None:
    return round(amount / each, 6) if each else None
