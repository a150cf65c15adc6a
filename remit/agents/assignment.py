"""What an outside agent can do to its run: look, and propose. Nothing here decides a request."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from remit.agents import place
from remit.client import Client
from remit.errors import NotAllowed
from remit.ledger import Db, operations, requests, turns
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.decisions import Call, Done, Proposal
from remit.model.progress import Actor
from remit.model.turns import Turn
from remit.runtime.commands.steering import stands_for_repeats
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import PrivateFactFilter
from remit.runtime.core.transaction import find_run
from remit.runtime.handlers.briefing import brief
from remit.runtime.lifecycle.proposals import identity
from remit.runtime.views import moment, needs_person

PATIENCE = 20  # seconds that an answer waits for Remit's own work
POLL = (0.02, 0.5)  # seconds between looks, at first and at most
MOST_LISTED = 20


class Assignment:
    """One run and those below it. Only `status` moves the agent between them, so a retry never reaches another run."""

    def __init__(self, client: Client, run_id: str, actor: Actor) -> None:
        self._client, self._deps = client, client.deps
        self._top_id, self._actor = run_id, actor

    async def status(self, *, wait: float = 0, run_id: str = "") -> JsonObject:
        began = time.monotonic()
        await self._until(lambda db: self._is_ready(db, people_too=False), wait)
        await self._until(self._is_ready, PATIENCE - (time.monotonic() - began))
        return await asyncio.to_thread(self._status, run_id)

    async def propose(self, proposal: Proposal) -> JsonObject:
        run = await asyncio.to_thread(self._current)
        if run is None or (not run.progress.checks.entered and not run.ended):
            await self._until(self._is_ready, PATIENCE)
            run = await asyncio.to_thread(self._take_up, "")
        earlier = await asyncio.to_thread(self._repeated, run, proposal)
        if earlier is None and not place.has_floor(run):
            why = "has ended" if run.ended else "has nothing for you to do now"
            raise NotAllowed(f"the run `{run.id}` {why}", help="ask for the status")
        number = earlier or await self._client.submit(run.id, proposal, by=self._actor)
        await asyncio.to_thread(place.change_owed, self._deps, run.id, add=[number])
        await self._until(lambda db: _is_settled(db, run.id, number), PATIENCE)
        return await asyncio.to_thread(self._deliver, run.id, number, repeated=earlier is not None)

    async def _until(self, check: Callable[[Db], bool], seconds: float) -> None:
        def look() -> bool:
            with self._deps.ledger.reading() as db:
                return check(db)

        give_up, pause = time.monotonic() + seconds, POLL[0]
        while time.monotonic() < give_up and not await asyncio.to_thread(look):
            await asyncio.sleep(pause := min(pause * 1.2, POLL[1]))

    def _is_ready(self, db: Db, *, people_too: bool = True) -> bool:
        """Whether it has ended or waits for the agent; with `people_too`, or for anyone."""
        top = find_run(db, self._top_id)
        run = self._next(db, top)
        if top.ended or (needs_person(db, run) and _awaits_agent(run)):
            return True
        return people_too and needs_person(db, run if place.has_floor(run) else top)

    def _next(self, db: Db, top: Run) -> Run:
        run = place.current(db, top.id)
        return run if run and place.has_floor(run) else next(iter(place.with_work(db, top)), run or top)

    def _current(self) -> Run | None:
        with self._deps.ledger.reading() as db:
            return place.current(db, self._top_id)

    def _take_up(self, wanted: str) -> Run:
        with self._deps.ledger.reading() as db:
            top, before = find_run(db, self._top_id), place.current(db, self._top_id)
            choices = [one for one in place.with_work(db, top) if one.id == wanted] if wanted else [self._next(db, top)]
        if not choices:
            raise NotAllowed("that is not one of your runs with work to do", help="choose from `other_runs`")
        run = choices[0]
        if place.has_floor(run) and (before is None or before.id != run.id):
            place.move_to(self._deps, top.id, run.id)
        return run

    def _repeated(self, run: Run, proposal: Proposal) -> int | None:
        """The turn that this repeats. An agent that has not yet heard of a rejection is not asking again."""
        with self._deps.ledger.reading() as db:
            key, is_effect = identity(self._deps.contract(db, run.edition), proposal)
            turn = turns.latest_with_key(db, run.id, key)
            if turn and (run.ended or stands_for_repeats(turn, is_effect) or turn.number in place.owed(db, run.id)):
                return turn.number
        return None

    def _deliver(self, run_id: str, number: int, *, repeated: bool) -> JsonObject:
        with self._deps.ledger.reading() as db:
            run, turn = find_run(db, run_id), turns.get(db, run_id, number)
            assert turn is not None
            answer = _answer(db, run, turn) | ({"repeated": True} if repeated else {})
            if turn.feedback is None or run.ended:
                answer["run"] = _standing(db, run)
        # An accepted `finish` stays owed until the next status, so that a retry of it can't end the steps after it.
        if turn.feedback and not (isinstance(turn.proposal, Done) and turn.feedback.status == "ok"):
            place.change_owed(self._deps, run_id, remove=[number])
        return answer

    def _status(self, wanted: str) -> JsonObject:
        before, run = self._current(), self._take_up(wanted)
        visited = {one.id: one for one in (before, run) if one}
        with self._deps.ledger.reading() as db:
            top = find_run(db, self._top_id)
            owed = [
                (one, turn)
                for one in visited.values()
                for number in sorted(place.owed(db, one.id))
                if (turn := turns.get(db, one.id, number))
            ]
            status: dict[str, Any] = {
                "run": _standing(db, top),
                "answers": [
                    {"run": one.id, "proposal": turn.proposal.model_dump(mode="json"), **_answer(db, one, turn)}
                    for one, turn in owed
                ],
                "other_runs": [one.id for one in place.with_work(db, top) if one.id != run.id][:MOST_LISTED],
                "briefing": None,
            }
            attempt = MoveAttempt(self._deps, db, run) if place.has_floor(run) else None
        if attempt is not None:
            briefing = PrivateFactFilter(run, attempt.contract, self._actor).over(brief(attempt))
            names = [tool.name for tool in briefing.tools]  # their schemas are in the tool list
            status["briefing"] = briefing.model_dump(mode="json") | {"tools": names}
        for one, turn in owed:
            if turn.feedback is not None:
                place.change_owed(self._deps, one.id, remove=[turn.number])
        return status


def _awaits_agent(run: Run) -> bool:
    return place.has_floor(run) and run.move is not None and run.move.do == "propose"


def _is_settled(db: Db, run_id: str, number: int) -> bool:
    run, turn = find_run(db, run_id), turns.get(db, run_id, number)
    return turn is None or turn.feedback is not None or (needs_person(db, run) and not _awaits_agent(run))


def _answer(db: Db, run: Run, turn: Turn) -> dict[str, Any]:
    if turn.feedback is None:
        return {"status": "pending", "message": "Not over yet. Make the same call again later, or ask for the status."}
    answer = turn.feedback.model_dump(mode="json", exclude_defaults=True)
    if isinstance(turn.proposal, Call) and turn.feedback.status == "ok":
        operation = operations.of_turn(db, run.id, turn.number)
        answer["result"] = operation.result if operation else turn.feedback.result
    return answer


def _standing(db: Db, run: Run) -> dict[str, Any]:
    """Of a request, only who is awaited: its facts and the run's outputs are not the agent's to see."""
    standing = run.model_dump(mode="json", include={"id", "state", "exit", "verification"})
    if run.handoff is not None:
        return standing | {"reason": run.handoff.reason}
    own_tasks = {one.progress.turns.task for one in place.with_work(db, run)}
    awaited = [request for request in requests.open_below(db, run) if request.id not in own_tasks]
    standing["waiting"] = [
        {
            "request": request.id,
            "kind": request.kind,
            "role": request.role,
            "deadline": request.deadline and moment(request.deadline).isoformat(),
        }
        for request in awaited[:MOST_LISTED]
    ]
    return standing
