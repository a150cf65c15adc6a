"""Noticing the runs that Temporal's schedules drop, of which the server only keeps a count."""

import asyncio
import json

from temporalio.api.schedule.v1 import ScheduleInfo

from remit.client.backend import Backend
from remit.client.schedules import describe_schedule
from remit.ledger import contracts, meta
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.lifecycle.incidents import report_of_schedule

CAUSES = {
    "overlap_skipped": "since the run before was still open, and one more was waiting",
    "missed_catchup_window": "since Temporal was down for too long after they were due",
    "buffer_dropped": "since too many were waiting",
}


async def report_dropped_runs(backend: Backend) -> None:
    deps = backend.deps
    for spec in await asyncio.to_thread(_scheduled_specs, deps):
        found = await describe_schedule(await backend.connection.temporal(), deps.schedule_id(spec))
        if found is not None and any(getattr(found.raw_description.info, count) for count in CAUSES):
            await asyncio.to_thread(_report, deps, spec, found.raw_description.info)


def _scheduled_specs(deps: Dependencies) -> list[str]:
    with deps.ledger.reading() as db:
        in_force = (deps.contract(db, edition) for edition in contracts.active_editions(db))
        return [contract.name for contract in in_force if contract.schedule]


def _report(deps: Dependencies, spec: str, info: ScheduleInfo) -> None:
    """While an incident is open, further drops are saved up for the next."""
    key = f"schedule drops {spec} {info.create_time.ToJsonString()}"  # a schedule that is made again counts from 0
    with deps.ledger.writing() as db:
        reported = json.loads(meta.set_default(db, key, "{}"))
        counts = {name: max(getattr(info, name), reported.get(name, 0)) for name in CAUSES}
        new = [f"{more:,} {CAUSES[name]}" for name in CAUSES if (more := counts[name] - reported.get(name, 0))]
        if new and report_of_schedule(deps, db, spec, "dropped run", f"its schedule dropped runs: {'; '.join(new)}"):
            meta.put(db, key, json.dumps(counts))
