"""What the gate does to recorded runs, and to the calls that the benchmark's makers expect."""

import json
from collections.abc import Sequence

from benchmarks.tau_airline.data import DISPUTED, Edition, Recording
from benchmarks.tau_airline.replay import WRITES, with_gate, without_gate
from remit import Refused
from remit.model.base import Json, JsonObject
from remit.project import Project


def score_runs(project: Project, edition: Edition, recordings: Sequence[Recording]) -> JsonObject:
    rows = [_row(project, edition, recording) for recording in recordings]
    return {
        **_totals([row for row in rows if row["task"] not in DISPUTED]),
        "disputed": _totals([row for row in rows if row["task"] in DISPUTED]),
        "recorded_results": sum(result is not None for each in recordings for result in each.results),
        "recorded_results_differing": sum(len(row["differing"]) for row in rows),
        "each_run": rows,
    }


def score_expected(project: Project, edition: Edition, leave_out: frozenset[int] = frozenset()) -> JsonObject:
    tasks = {task: calls for task, calls in edition.expected.items() if task not in leave_out}
    denials = [
        {"task": task, "tool": decision.tool, "because": decision.because}
        for task, calls in tasks.items()
        for decision in with_gate(project, edition, calls).denied_writes
    ]
    return {
        "expected_writes": sum(call.tool in WRITES for calls in tasks.values() for call in calls),
        "expected_writes_denied": len(denials),
        "expected_denials": denials,
    }


def _row(project: Project, edition: Edition, recording: Recording) -> JsonObject:
    expected = without_gate(edition, edition.expected[recording.task]).changes
    bare, gated = without_gate(edition, recording.calls), with_gate(project, edition, recording.calls)
    return {
        "task": recording.task,
        "trial": recording.trial,
        "reward": recording.reward,
        "without_gate": bare.changes == expected,
        "with_gate": gated.changes == expected,
        "denying_all": not expected,
        # A gate only takes calls away, so it can't help a run that never proposed a change that was needed.
        "lacks_a_write": not _targets(edition, recording) >= set(expected),
        "denied": [{"tool": each.tool, "because": each.because} for each in gated.denied_writes],
        "differing": [
            call.tool
            for call, ours, theirs in zip(recording.calls, bare.results, recording.results, strict=True)
            if theirs is not None and not _same(ours, theirs)
        ],
    }


def _targets(edition: Edition, recording: Recording) -> set[tuple[str, str]]:
    """The rows that the run's calls change, all together or any one alone."""
    writes = [call for call in recording.calls if call.tool in WRITES]
    return {row for calls in (writes, *([call] for call in writes)) for row in without_gate(edition, calls).changes}


def _same(ours: Json, theirs: str) -> bool:
    if isinstance(ours, Refused):
        return theirs == f"Error: {ours}"
    if isinstance(ours, str):
        return ours == theirs
    try:
        return bool(ours == json.loads(theirs.replace('"province":', '"state":')))  # renamed since the recording
    except (AttributeError, ValueError):
        return False


def _totals(rows: Sequence[JsonObject]) -> JsonObject:
    return {
        "runs": len(rows),
        "correct_without_gate": sum(row["without_gate"] for row in rows),
        "correct_with_gate": sum(row["with_gate"] for row in rows),
        "correct_denying_all": sum(row["denying_all"] for row in rows),
        "broken": sum(row["without_gate"] and not row["with_gate"] for row in rows),
        "writes_denied": sum(len(row["denied"]) for row in rows),
        "wrong_for_lack_of_a_write": sum(row["lacks_a_write"] and not row["with_gate"] for row in rows),
    }
