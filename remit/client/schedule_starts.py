"""Whether a workflow is one that its spec's schedule was due to start.

A client can choose any workflow id, and can trigger, backfill or edit a schedule. So the server must say that the
schedule started this very execution, and the contract must name the time that it was started for.
"""

import asyncio
from datetime import UTC, datetime, timedelta

from temporalio.api.schedule.v1 import ScheduleActionResult, ScheduleInfo
from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError, RPCStatusCode

from remit.client.schedule_times import is_due
from remit.client.schedules import CATCH_UP, describe_schedule
from remit.model.moves import Origin
from remit.runtime.core.dependencies import Dependencies

# The server notes a start just after making it, and a worker can be quicker than that.
PAUSES = (0, 0.2, 0.5, 1, 3, 5)
CLOCK_SKEW = timedelta(seconds=5)  # between the server's own machines


async def origin_of(
    deps: Dependencies, temporal: TemporalClient, spec: str, workflow_id: str, execution: str
) -> Origin:
    name = deps.schedule_id(spec)
    if not workflow_id.startswith(f"{name}-"):
        return "client"
    described = await temporal.get_workflow_handle(workflow_id, run_id=execution).describe()
    first = described.raw_info.first_run_id or execution
    info = await _once_it_lists(temporal, name, first)
    if info is None:
        return "impostor"
    contract = await asyncio.to_thread(deps.in_force, spec)
    due = _time_in(workflow_id.removeprefix(f"{name}-"))
    if contract is None or contract.schedule is None or due is None:
        return "client"
    started = described.start_time
    if not info.create_time.ToDatetime(UTC) - CLOCK_SKEW <= due <= started + CLOCK_SKEW:
        return "client"
    if not is_due(contract.schedule.cron, contract.schedule.timezone or contract.timezone, due):
        return "client"
    in_time = started <= due + CATCH_UP or await _waited_its_turn(temporal, info, first, due, started)
    return "schedule" if in_time else "client"


async def _once_it_lists(temporal: TemporalClient, name: str, execution: str) -> ScheduleInfo | None:
    for pause in PAUSES:
        await asyncio.sleep(pause)
        found = await describe_schedule(temporal, name)
        if found is None:
            return None
        info = found.raw_description.info
        started = [*info.running_workflows, *(action.start_workflow_result for action in info.recent_actions)]
        if any(workflow.run_id == execution for workflow in started):
            return info
    return None


def _time_in(text: str) -> datetime | None:
    """In the one way that the server writes it, so that each time has one workflow id, and so one run."""
    form = "%Y-%m-%dT%H:%M:%SZ"
    try:
        moment = datetime.strptime(text, form).replace(tzinfo=UTC)
    except ValueError:
        return None
    return moment if moment.strftime(form) == text else None


async def _waited_its_turn(
    temporal: TemporalClient, info: ScheduleInfo, execution: str, due: datetime, started: datetime
) -> bool:
    """A start that is held back by the run before it can be any number of days late. A backfill can't."""
    earlier: list[ScheduleActionResult] = [
        action
        for action in info.recent_actions
        if action.start_workflow_result.run_id != execution and action.actual_time.ToDatetime(UTC) <= due + CATCH_UP
    ]
    if not earlier:
        return False
    before = max(earlier, key=lambda action: action.actual_time.ToDatetime(UTC)).start_workflow_result
    try:
        closed = (await temporal.get_workflow_handle(before.workflow_id).describe()).close_time
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            return False
        raise
    return closed is not None and due <= closed and started <= closed + CATCH_UP
