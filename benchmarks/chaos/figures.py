"""Adding up the checker's findings: for all runs, for the kinds that every system plays, and for each kind."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from benchmarks.chaos.checker import BROKEN_PROMISES, COSTS, NO_JOB, Ending, Entry, check
from benchmarks.chaos.workload import ROUND, SHARED_KINDS, Job


def figures(jobs: Sequence[Job], log: Sequence[Entry], endings: Mapping[str, Ending]) -> dict[str, Any]:
    found, landed = check(jobs, log, endings), _landed(jobs, log, endings)
    for job in jobs:
        completed = job.id in endings and endings[job.id].completed
        found[job.id].update(runs=1, completed=int(completed), landed=int(job.id in landed))

    def total(*kinds: str) -> Counter[str]:
        return sum((found[job.id] for job in jobs if job.kind in kinds), Counter())

    names = ("runs", "completed", *BROKEN_PROMISES, *COSTS)
    everything, shared = total(*ROUND) + found[NO_JOB], total(*SHARED_KINDS) + found[NO_JOB]
    by_kind = {kind: total(kind) for kind in ROUND}
    broken = {name: [one for one in BROKEN_PROMISES if counts[one]] for name, counts in found.items()}
    return {
        "all_kinds": {name: everything[name] for name in names},
        "shared_kinds": {name: shared[name] for name in names},
        "by_kind": {
            kind: {"runs": counts["runs"], "landed": counts["landed"]}
            | {name: counts[name] for name in names if counts[name]}
            for kind, counts in by_kind.items()
            if counts
        },
        "first_broken": dict([(name, promises) for name, promises in broken.items() if promises][:10]),
    }


def _landed(jobs: Sequence[Job], log: Sequence[Entry], endings: Mapping[str, Ending]) -> set[str]:
    """The runs that put to the test what their kind is there for."""
    confirmed = {(entry["job"], entry["what"]) for entry in log if entry["kind"] == "confirmed"}
    logged = {(entry["kind"], entry.get("claim")) for entry in log}

    def has_landed(job: Job) -> bool:
        if job.kind == "cancel":  # a cancel of a run that has ended is confirmed too
            return (job.id, "cancel") in confirmed and job.id in endings and endings[job.id].cancelled
        if job.kind in ("amend", "retry", "migration"):
            return (job.id, job.kind) in confirmed
        sign = {"undo": "refusal", "clean-up": "hold"}.get(job.kind, "refund")
        return any((sign, claim.id) in logged for claim in job.claims)

    return {job.id for job in jobs if has_landed(job)}
