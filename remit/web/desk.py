"""Acting as one person. The API and the pages both act through this, so they can't differ on who may do what."""

import asyncio
import time
from typing import Annotated

from fastapi import Depends, Request

from remit.agents import keys
from remit.client import Client
from remit.errors import NotAllowed, UsageError
from remit.ledger import runs
from remit.model.base import digest
from remit.model.executor import ExecutorRef
from remit.model.progress import Actor
from remit.model.turns import Turn
from remit.runtime.commands import handoffs
from remit.web.orders import Amend, Cancel, Decide, HandOff, Propose, Start
from remit.web.problems import Conflict
from remit.web.reader import Reader, RunDetail

POLL = 0.15  # seconds


class Desk(Reader):
    def __init__(self, client: Client, actor: Actor) -> None:
        super().__init__(client.deps, actor)
        self.client = client

    def place(self) -> tuple[str | None, str]:
        return self.client.connection.place()

    async def start(self, order: Start, key: str | None = None) -> tuple[str, bool]:
        """The run's id, and whether it is new. Each person has their own idempotency keys."""
        run_id = order.id or (f"run-{digest([self.actor.name, key])[:16]}" if key else None)
        existed = await asyncio.to_thread(self._check_start, order, run_id)
        try:
            started = await self.client.start(
                order.spec, order.inputs, executor=order.executor, id=run_id, by=self.actor
            )
        except UsageError as error:
            if existed:
                raise Conflict(error.message, help="use another id or key") from error
            raise
        return started, not existed

    async def cancel(self, run_id: str, order: Cancel) -> None:
        await asyncio.to_thread(self._check_steering, run_id)
        await self.client.cancel(run_id, undo=order.undo, by=self.actor)

    async def amend(self, run_id: str, order: Amend) -> None:
        await asyncio.to_thread(self._check_steering, run_id)
        await self.client.amend(run_id, order.inputs, by=self.actor)

    def invite_agent(self, run_id: str, origin: str) -> keys.RunToken:
        self._check_steering(run_id)
        return keys.issue(self.deps, run_id, self.actor.name, origin)

    async def decide(self, request_id: str, order: Decide) -> str:
        """Returns the id of its run."""
        request = await asyncio.to_thread(self.show_request, request_id)
        try:
            return await self.client.decide(
                request_id, order.verb, by=self.actor, text=order.text, edits=order.edits, result=order.result
            )
        except NotAllowed as error:
            if request.status != "open":
                raise Conflict(error.message) from error
            raise

    async def propose(self, run_id: str, order: Propose) -> int:
        await asyncio.to_thread(self._check_work, run_id)
        return await self.client.submit(run_id, order.proposal, by=self.actor)

    async def hand_off(self, run_id: str, order: HandOff) -> RunDetail:
        def respond() -> RunDetail:
            view = self.show(run_id)  # first: they may be passing it out of their own sight
            custody = handoffs.respond(self.deps, run_id, self.actor, order.verb, to=order.to, note=order.note)
            return view.model_copy(update={"custody": custody})

        return await asyncio.to_thread(respond)

    async def settled(self, run_id: str, within: float) -> RunDetail:
        """The run once it has ended or needs a person, or as it is when the time is up."""
        give_up = time.monotonic() + within
        while True:
            view = await asyncio.to_thread(self.show, run_id)
            if view.exit or view.needs_person or time.monotonic() >= give_up:
                return view
            await asyncio.sleep(POLL)

    async def answered(self, run_id: str, number: int, within: float) -> Turn:
        """The proposal, with its answer unless that waits for a person or the time is up."""
        await self.settled(run_id, within)
        return await asyncio.to_thread(self.turn, run_id, number)

    def _check_start(self, order: Start, run_id: str | None) -> bool:
        contract = self.family(order.spec)[0]
        if not self.may_start(contract):
            raise NotAllowed(f"you may not start `{contract.name}`: it is for {' or '.join(contract.started_by)}")
        executor = ExecutorRef(order.executor or "")
        if executor.script is not None:
            raise UsageError("a script can't be named over the network", help="use `remit run --executor script:FILE`")
        if executor.model is not None and executor != contract.executor and not self.actor.operator:
            raise NotAllowed("only an operator may choose a model other than the spec's own")
        with self.deps.ledger.reading() as db:
            existing = runs.get(db, run_id) if run_id else None
            if existing is not None and not self.may_see(db, existing):
                raise Conflict("that id is taken", help="choose another")
        return existing is not None

    def _check_steering(self, run_id: str) -> None:
        with self.deps.ledger.reading() as db:
            run = self.run(db, run_id)
            if not self.may_steer(run, self.deps.contract(db, run.edition)):
                raise NotAllowed("only the person who started a run, its spec's owner or an operator may change it")

    def _check_work(self, run_id: str) -> None:
        with self.deps.ledger.reading() as db:
            if reason := self.why_not_work(db, self.run(db, run_id)):
                raise NotAllowed(f"you can't work on this run: {reason}")


async def _desk(request: Request) -> Desk:
    return Desk(request.app.state.client, request.state.caller.actor)


async def _operators_desk(request: Request) -> Desk:
    if not request.state.caller.actor.operator:
        raise NotAllowed("this is for operators", help="they are the role `operators` in remit.yaml")
    return await _desk(request)


# A route takes one of these as a parameter.
AnyonesDesk = Annotated[Desk, Depends(_desk)]
OperatorsDesk = Annotated[Desk, Depends(_operators_desk)]
