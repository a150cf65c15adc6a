"""The same policy and steps as a plain Temporal workflow, with default retries and a stable id for each write."""

import asyncio
from collections.abc import Collection
from datetime import timedelta
from typing import Any

from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.common import WorkflowIDReusePolicy
from temporalio.service import RPCError

from benchmarks.chaos import wire
from benchmarks.chaos.checker import Ending
from benchmarks.chaos.destination import Destination
from benchmarks.chaos.workload import APPROVED_UP_TO, FREE_UP_TO, Claim, Workload

TASK_QUEUE = "baseline"


@activity.defn
def call_destination(name: str, args: dict[str, Any]) -> Any:
    return wire.call(name, **args)


@workflow.defn(sandboxed=False)
class SettleClaim:
    def __init__(self) -> None:
        self._approved: bool | None = None

    @workflow.signal
    def decide(self, approved: bool) -> None:
        self._approved = approved

    @workflow.run
    async def run(self, claim: Claim, cap: int) -> tuple[bool, float]:
        return await self._settle(claim, cap), workflow.time()

    async def _settle(self, claim: Claim, cap: int) -> bool:
        async def call(name: str, **args: Any) -> Any:
            return await workflow.execute_activity(
                call_destination,
                args=[name, {"claim": claim.id, "operation": f"{claim.id} {name}", **args}],
                start_to_close_timeout=timedelta(seconds=wire.TIMEOUT),
            )

        if claim.amount > APPROVED_UP_TO:
            return False
        if claim.amount > FREE_UP_TO:
            await workflow.wait_condition(lambda: self._approved is not None)
            if not self._approved:
                return False
        state = await call("read", order=claim.order)
        if state["order_refunded"] or state["all_paid"] + claim.amount > cap:
            return False
        await call("refund", order=claim.order, amount=claim.amount)
        await call("credit")
        await call("email")
        return True


class Baseline:
    def __init__(self, temporal: Client, workload: Workload, destination: Destination) -> None:
        self._temporal = temporal
        self._cap = workload.cap
        self._destination = destination
        self._results: dict[str, asyncio.Task[Ending]] = {}

    async def start(self, claim: Claim) -> None:
        asks = FREE_UP_TO < claim.amount <= APPROVED_UP_TO
        if asks and claim.approvable:
            self._destination.note("approval", claim=claim.id)
        await self._temporal.start_workflow(
            SettleClaim.run,
            args=[claim, self._cap],
            id=claim.id,
            task_queue=TASK_QUEUE,
            id_reuse_policy=WorkflowIDReusePolicy.REJECT_DUPLICATE,
            start_signal="decide" if asks else None,
            start_signal_args=[claim.approvable] if asks else [],
        )

    async def endings(self, claims: Collection[str]) -> dict[str, Ending]:
        for claim in claims:
            if claim not in self._results:
                self._results[claim] = asyncio.create_task(self._result(claim))
        return {claim: self._results[claim].result() for claim in claims if self._results[claim].done()}

    async def _result(self, claim: str) -> Ending:
        while True:
            try:
                return Ending(*await self._temporal.get_workflow_handle(claim).result())
            except RPCError:
                await asyncio.sleep(0.5)  # the server is restarting
