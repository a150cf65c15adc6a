"""The same policy and steps as a plain Temporal workflow, with a stable id for each write."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, TypeVar

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.common import RetryPolicy, WorkflowIDReusePolicy
from temporalio.exceptions import ActivityError, WorkflowAlreadyStartedError
from temporalio.service import RPCError, RPCStatusCode

from benchmarks.chaos import wire
from benchmarks.chaos.checker import Ending
from benchmarks.chaos.cue import intervening
from benchmarks.chaos.destination import Destination
from benchmarks.chaos.workload import CAP, FREE_UP_TO, OLD_LETTER, Claim, Job

T = TypeVar("T")
TASK_QUEUE = "baseline"


@dataclass
class Result:
    completed: bool
    at: float
    cancelled: bool
    gave_up: bool  # on a call, so someone must find out whether it happened
    undone: list[str]


@activity.defn
def call_destination(name: str, args: dict[str, Any]) -> Any:
    return wire.call(name, **args)


@workflow.defn(sandboxed=False)
class SettleClaims:
    """With `once`, a write that is not safe to repeat has `maximum_attempts=1`. All else has the default retries."""

    @workflow.init
    def __init__(self, job: Job, once: bool) -> None:
        self._job, self._once = job, once
        self._cancelled = self._gave_up = False
        self._refunds: dict[Claim, Any] = {}
        self._undone: list[str] = []

    @workflow.signal
    def cancel(self) -> None:
        """Temporal's own cancel would abandon a call that is under way, and with it the receipt that an undo needs."""
        self._cancelled = True

    @workflow.run
    async def run(self, job: Job, once: bool) -> Result:
        settled = await asyncio.gather(*map(self._settle, job.claims))
        if (cancelled := self._cancelled) and job.undo:
            for claim in list(self._refunds):
                await self._undo(claim)
        if job.spec == "held":
            await self._call("release", job.claims[0])
        return Result(all(settled) and not cancelled, workflow.time(), cancelled, self._gave_up, self._undone)

    async def _settle(self, claim: Claim) -> bool:
        if self._job.spec == "held":
            await self._call("hold", claim)
        if not claim.is_payable:
            return False
        state = await self._call("read", claim, order=claim.order, fund=claim.fund)
        if self._cancelled or state["order_refunded"] or state["fund_paid"] + claim.amount > CAP:
            return False
        with self._giving_up():
            refund = {"order": claim.order, "fund": claim.fund, "amount": claim.amount}
            self._refunds[claim] = await self._call("refund", claim, **refund)
            if self._cancelled:
                return False
            if (await self._call("credit", claim))["kind"] == "refusal":
                await self._undo(claim)
            elif not self._cancelled:
                await self._call("email", claim, address=self._job.address, letter=OLD_LETTER)
                return True
        return False

    async def _undo(self, claim: Claim) -> None:
        refund = self._refunds.pop(claim)
        with self._giving_up():
            await self._call("void", claim, order=claim.order, refund=refund["number"])
            self._undone.append(refund["operation"])

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except ActivityError:
            self._gave_up = True

    async def _call(self, name: str, claim: Claim, **args: Any) -> Any:
        is_unsafe = name in wire.WRITES and name not in wire.IDEMPOTENT
        return await workflow.execute_activity(
            call_destination,
            args=[name, {"claim": claim.id, "operation": f"{claim.id} {name}", **args}],
            start_to_close_timeout=timedelta(seconds=wire.TIMEOUT),
            retry_policy=RetryPolicy(maximum_attempts=1) if self._once and is_unsafe else None,
        )


class Baseline:
    def __init__(self, temporal: Client, destination: Destination, *, once: bool) -> None:
        self._temporal, self._destination, self._once = temporal, destination, once

    async def play(self, job: Job) -> Ending:
        for claim in job.claims:
            if claim.is_payable and claim.amount > FREE_UP_TO:  # it is approved before it starts
                self._destination.note("approval", claim=claim.id, amount=claim.amount)
        async with AsyncExitStack() as stack:
            if job.kind == "cancel":
                await stack.enter_async_context(intervening(job, self._destination, lambda: self._cancel(job)))
            await _through_outages(lambda: self._start(job))
            result: Result = await _through_outages(
                self._temporal.get_workflow_handle(job.id, result_type=Result).result
            )
        return Ending(
            result.completed, result.at, result.cancelled, result.gave_up, dict.fromkeys(result.undone, result.at)
        )

    async def _start(self, job: Job) -> None:
        with suppress(WorkflowAlreadyStartedError):  # by a try whose answer was lost
            await self._temporal.start_workflow(
                SettleClaims.run,
                args=[job, self._once],
                id=job.id,
                task_queue=TASK_QUEUE,
                id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            )

    async def _cancel(self, job: Job) -> bool:
        self._destination.note("asked", job=job.id, what="cancel")
        with suppress(RPCError):  # it has ended
            await _through_outages(lambda: self._temporal.get_workflow_handle(job.id).signal(SettleClaims.cancel))
            self._destination.note("confirmed", job=job.id, what="cancel")
        return True


async def _through_outages(request: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await request()
        except RPCError as error:
            if error.status == RPCStatusCode.NOT_FOUND:
                raise
        await asyncio.sleep(0.5)
