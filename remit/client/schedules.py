"""Recurring specs, as Temporal Schedules that start them by name."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from temporalio.client import Client as TemporalClient
from temporalio.client import (
    Schedule,
    ScheduleActionStartWorkflow,
    ScheduleAlreadyRunningError,
    ScheduleDescription,
    ScheduleHandle,
    ScheduleOverlapPolicy,
    SchedulePolicy,
    ScheduleSpec,
    ScheduleUpdate,
)
from temporalio.service import RPCError, RPCStatusCode

from remit.client.backend import Backend
from remit.client.schedule_times import schedule_spec
from remit.errors import NotAllowed, NotFound, UsageError
from remit.gate import parse_inputs
from remit.model import contract as model
from remit.model.base import JsonObject, Value
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.lifecycle.admission import put_in_force
from remit.runtime.lifecycle.executors import checked_executor
from remit.workflows.stubs import as_text

# Long enough to outlast an outage, but last month's work is not started unasked.
CATCH_UP = timedelta(days=1)
POLICY = SchedulePolicy(
    # A run may wait days for a person. The next one is neither dropped nor run beside it, and no more pile up.
    overlap=ScheduleOverlapPolicy.BUFFER_ONE,
    catchup_window=CATCH_UP,
)
MEMO = "schedule"  # as the spec wrote it, since Temporal keeps only its own reading of a cron line

Change = Literal["created", "updated", "unchanged", "removed"]


class ScheduleView(Value):
    spec: str
    id: str
    cron: str
    timezone: str
    inputs: JsonObject
    paused: bool
    next: datetime | None
    started: int  # runs so far
    missed: int  # that were dropped for an overlap or an outage


async def describe_schedule(temporal: TemporalClient, name: str) -> ScheduleDescription | None:
    try:
        return await temporal.get_schedule_handle(name).describe()
    except RPCError as error:
        if error.status == RPCStatusCode.NOT_FOUND:
            return None
        raise


def offer_by_name(deps: Dependencies, family: Sequence[Contract]) -> Contract | None:
    """Puts a spec in force, unless only publishing may. Returns the contract that its name now starts."""
    try:
        with deps.ledger.writing() as db:
            put_in_force(deps, db, family)
    except NotAllowed:
        pass  # the published version, if there is one, stays in force
    return deps.in_force(family[0].name)


class Schedules:
    def __init__(self, backend: Backend) -> None:
        self._deps = backend.deps
        self._connection = backend.connection
        self._suffix = backend.deps.schedule_id("")

    async def sync(self) -> dict[str, Change]:
        """Makes Temporal's schedules match the contracts in force. If any spec is broken, nothing changes."""
        wanted = await asyncio.to_thread(self._wanted)
        changes = {name: await self._put(name, schedule) for name, schedule in wanted.items()}
        for found in await self.all():
            if found.spec not in wanted:
                await (await self._handle(found.spec)).delete()
                changes[found.spec] = "removed"
        return changes

    async def all(self) -> list[ScheduleView]:
        temporal = await self._connection.temporal()
        listed = [entry.id async for entry in await temporal.list_schedules() if entry.id.endswith(self._suffix)]
        # Temporal's list lags behind, so each spec is asked after too.
        names = {found.removesuffix(self._suffix) for found in listed} | set(self._deps.project.spec_names())
        return [view for name in sorted(names) if (view := await self._find(name))]

    async def pause(self, spec: str) -> ScheduleView:
        await self._get(spec)
        await (await self._handle(spec)).pause(note="Paused through Remit")
        return await self._get(spec)

    async def resume(self, spec: str) -> ScheduleView:
        await self._get(spec)
        await (await self._handle(spec)).unpause(note="Resumed through Remit")
        return await self._get(spec)

    def _wanted(self) -> dict[str, model.Schedule]:
        deps, wanted = self._deps, {}
        families = [deps.project.family_to_run(name) for name in deps.project.spec_names()]
        for family in families:
            if family[0].schedule is not None:
                _check_unattended(deps, family)
        for family in families:
            contract = offer_by_name(deps, family)
            if contract is not None and (schedule := contract.schedule):
                wanted[contract.name] = schedule.model_copy(update={"timezone": schedule.timezone or contract.timezone})
        return wanted

    async def _put(self, spec: str, wanted: model.Schedule) -> Change:
        action = ScheduleActionStartWorkflow(
            spec,
            wanted.inputs,
            id=spec + self._suffix,  # Temporal adds the time
            task_queue=self._deps.task_queue,
            memo={MEMO: wanted.model_dump(mode="json")},
            static_summary=as_text(f"{spec}: on its schedule"),
        )
        times = await asyncio.to_thread(schedule_spec, wanted.cron, wanted.timezone or "UTC")
        try:
            temporal = await self._connection.temporal()
            await temporal.create_schedule(spec + self._suffix, Schedule(action=action, spec=times, policy=POLICY))
        except ScheduleAlreadyRunningError:
            handle = await self._handle(spec)
            before = await handle.describe()
            # Also when the spec is as it was, since someone may have edited the schedule in Temporal.
            await handle.update(
                lambda now: ScheduleUpdate(Schedule(action, times, POLICY, state=now.description.schedule.state))
            )
            is_same = await self._as_written(before) == wanted and _times(before.schedule.spec) == _times(times)
            return "unchanged" if is_same else "updated"
        return "created"

    async def _get(self, spec: str) -> ScheduleView:
        view = await self._find(spec) if spec.isprintable() else None
        if view is None:
            raise NotFound(f"`{spec}` has no schedule", help="`remit schedule sync` makes those that the specs state")
        return view

    async def _find(self, spec: str) -> ScheduleView | None:
        found = await describe_schedule(await self._connection.temporal(), spec + self._suffix)
        if found is None:
            return None
        written, paused, info = await self._as_written(found), found.schedule.state.paused, found.info
        return ScheduleView(
            spec=spec,
            id=found.id,
            cron=written.cron,
            timezone=written.timezone or "UTC",
            inputs=written.inputs,
            paused=paused,
            next=None if paused else next(iter(info.next_action_times), None),
            started=info.num_actions,
            missed=info.num_actions_missed_catchup_window + info.num_actions_skipped_overlap,
        )

    async def _as_written(self, found: ScheduleDescription) -> model.Schedule:
        memo = found.raw_description.schedule.action.start_workflow.memo.fields
        if MEMO not in memo:
            return model.Schedule(cron="(set in Temporal)")
        return model.Schedule.model_validate((await found.data_converter.decode([memo[MEMO]]))[0])

    async def _handle(self, spec: str) -> ScheduleHandle:
        return (await self._connection.temporal()).get_schedule_handle(spec + self._suffix)


def _times(spec: ScheduleSpec) -> object:
    """In a form that is the same before Temporal has it and after."""
    return list(spec.calendars), [each.every for each in spec.intervals], spec.time_zone_name


def _check_unattended(deps: Dependencies, family: Sequence[Contract]) -> None:
    """What would fail at every start is said now, while someone is looking."""
    contract = family[0]
    assert contract.schedule is not None
    executor = contract.executor or STEPS_EXECUTOR
    try:
        if executor.script is not None:
            raise UsageError("a script is read by whoever starts the run", help="give the spec another `executor`")
        parse_inputs(contract, contract.schedule.inputs)
        checked_executor(deps, executor, family)
    except UsageError as error:
        raise UsageError(f"`{contract.name}` can't run on a schedule: {error.message}", help=error.help) from error
