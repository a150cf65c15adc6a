"""A report as tables for people, and as CSV."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from remit.reports.report import Cohort, Figures, Report
from remit.sheets import writing

NONE = "-"
UNITS = ((172_800, 86_400, "d"), (5_400, 3_600, "h"), (90, 60, "min"), (1, 1, "s"))  # from, seconds in it, name


class Table(NamedTuple):
    title: str
    note: str
    headings: list[str]
    rows: list[tuple[int, list[str]]]  # each with its depth


def _time(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    unit = next((unit for unit in UNITS if seconds >= unit[0]), None)
    return f"{seconds / unit[1]:,.1f} {unit[2]}" if unit else f"{seconds * 1000:.0f} ms" if seconds else "0"


def _share(part: int, rate: float | None) -> str:
    return NONE if rate is None else f"{part:,} ({rate:.1%})"


def _number(value: float | None, digits: int = 0) -> str:
    return NONE if value is None else f"{value:,.{digits}f}"


def _people(figures: Figures, seconds: float | None) -> str:
    return "unknown" if seconds is None and figures.completed else _time(seconds)


Columns = dict[str, Callable[[Figures], str]]
PEOPLE: Columns = {
    "decisions": lambda f: _number(f.decisions_per_completed, 2),
    "timed": lambda f: f"{f.decisions_timed:,} of {f.decisions:,}" if f.decisions else NONE,
    "handling": lambda f: _people(f, f.handling_seconds_per_completed),
    "waiting": lambda f: _time(f.waiting_seconds_per_completed),
}
SECTIONS: list[tuple[str, str, Columns]] = [
    (
        "Outcomes",
        "A violation happened: a broken invariant, a duplicate or a failed undo. A blocked attempt did not.",
        {
            "runs": lambda f: _number(f.runs),
            "ended": lambda f: _number(f.ended),
            "completed": lambda f: _share(f.completed, f.completion_rate),
            "provisional": lambda f: _number(f.provisional),
            "violations": lambda f: _share(f.runs_with_violation, f.violation_rate),
            "blocked": lambda f: _share(f.runs_with_blocked_attempt, f.blocked_attempt_rate),
        },
    ),
    (
        "People's time per completed run",
        "Handling is unknown until every decision is timed: by opening its web page, or with `remit effort`.",
        PEOPLE
        | {
            "handled in all": lambda f: _time(f.handling_seconds_known) if f.decisions_timed else NONE,
            "with authoring": lambda f: _people(f, f.people_seconds_per_completed) if f.authoring_seconds else NONE,
        },
    ),
    (
        "Time to detect and recover",
        "Medians. Detection counts from the sending of the effect, and recovery from detection.",
        {
            "unknown outcomes": lambda f: _number(f.unknown_outcomes),
            "still open": lambda f: _number(f.still_unknown),
            "detect": lambda f: _time(f.unknown_detect_seconds),
            "recover": lambda f: _time(f.unknown_recover_seconds),
            "violation: detect": lambda f: _time(f.violation_detect_seconds),
            "violation: recover": lambda f: _time(f.violation_recover_seconds),
        },
    ),
    (
        "Overhead",
        "Gate: the median from a proposal to its sending, with the reading of facts. Spend is per completed run.",
        {
            "gate": lambda f: _time(f.gate_seconds),
            "whole run": lambda f: _time(f.run_seconds),
            "entries a run": lambda f: _number(f.entries_per_run, 1),
            "tokens": lambda f: _number(f.tokens_per_completed),
            "dollars": lambda f: (
                "unknown" if f.dollars_per_completed is None and f.completed else _number(f.dollars_per_completed, 4)
            ),
        },
    ),
]


def tables(report: Report) -> list[Table]:
    found = []
    for title, note, cells in SECTIONS:
        rows = [(depth, [label, *(cell(f) for cell in cells.values())]) for depth, label, f in _labelled(report)]
        found.append(Table(title, note, ["spec", *cells], rows))
    note = "Per completed run, as a spec's runs add up. So far: handling and authoring, over all runs up to there."
    headings = ["spec", "runs", "completed", *PEOPLE, "so far"]
    return [*found[:2], Table("Trend with volume", note, headings, [(0, _cohort(c)) for c in report.trend]), *found[2:]]


def as_csv(report: Report) -> str:
    rows = [
        {"group": "total", **dict(report.total)},
        *({"group": "spec", **dict(figures)} for figures in report.by_spec),
        *({"group": "version", **dict(figures)} for figures in report.by_version),
        *({"group": "executor", **dict(figures)} for figures in report.by_executor),
        *(
            {"group": "trend", **dict(cohort.figures), **cohort.model_dump(exclude={"figures"})}
            for cohort in report.trend
        ),
    ]
    names = ["group", *Figures.model_fields, "first", "last", "people_seconds_per_completed_so_far"]
    return writing.as_csv([names, *([row.get(name, "") for name in names] for row in rows)])


def _labelled(report: Report) -> Iterator[tuple[int, str, Figures]]:
    for figures in report.by_spec:
        yield 0, str(figures.spec), figures
        yield from ((1, f"version {f.version:.12}", f) for f in report.by_version if f.spec == figures.spec)
        executors = (f for f in report.by_executor if f.spec == figures.spec)
        yield from ((1, f"by {f.executor}" + " (scripted)" * (f.executor == "script"), f) for f in executors)
    if len(report.by_spec) > 1:
        yield 0, "(all)", report.total


def _cohort(cohort: Cohort) -> list[str]:
    figures = cohort.figures
    return [
        cohort.spec,
        f"{cohort.first:,} to {cohort.last:,}",
        _share(figures.completed, figures.completion_rate),
        *(cell(figures) for cell in PEOPLE.values()),
        _people(figures, cohort.people_seconds_per_completed_so_far),
    ]
