"""What an outside agent can do to its run: look, and propose. Nothing here decides a request."""

import asyncio
import json
import time
from collections.abc import Callable, Iterable
from typing import Any

from remit.errors import NotAllowed
from remit.ledger import Db, meta, operations, requests, runs, turns
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.contract import Result
from remit.model.decisions import Call, Done, Proposal
from remit.model.steps import Work
from remit.model.tools import ToolSpec
from remit.model.turns import Feedback, Turn
from remit.runtime.commands import steering
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import Screen
from remit.runtime.core.transaction import find_run, transaction
from remit.runtime.handlers.briefing import brief, offered_tools
from remit.runtime.lifecycle.proposals import identity
from remit.runtime.views import moment, needs_person
from remit.service.caller import Caller
from remit.service.runs import check_is_for_agent, wake
from remit.service.watch import wait_until

PATIENCE = 20  # seconds that an answer waits for Remit's own work
MOST_LISTED = 20


class AgentRun:
    """One run and those below it. Only `status` moves the agent between them, so a retry never reaches another run."""

    def __init__(self, caller: Caller) -> None:
        if caller.agent_of is None:
            raise NotAllowed("this needs a run's token")
        self._caller, self._deps, self._top_id = caller, caller.deps, caller.agent_of
        with caller.reading() as db:
            check_is_for_agent(top := find_run(db, self._top_id))
        if top.executor.is_session:
            raise NotAllowed(f"the run `{top.id}` is a session's", help="its token opens /api/session")
        self._flow = caller.withholding.screen(top).flow

    def tools(self) -> tuple[list[ToolSpec], set[str]]:
        """Those that it is offered here or in any run below, and the names of all that those contracts have."""
        family = [member for member in self._flow.members if member.executor.submitter == "agent"]
        offers = (offered_tools(member.contract, self._flow.private_reads(member)) for member in family)
        offered = {tool.name: tool for offer in offers for tool in offer}
        return list(offered.values()), {name for member in family for name in member.contract.tools}

    def results(self) -> list[Result]:
        """Those that it may have to give, here or in any run below."""
        family = (member.contract for member in self._flow.members if member.executor.submitter == "agent")
        return [
            result
            for contract in family
            for result in contract.results
            if any(isinstance(contract.steps[at - 1], Work) for at in contract.givers(result.name))
        ]

    async def status(self, *, wait: float = 0, run_id: str = "") -> JsonObject:
        began = time.monotonic()
        await self._until(lambda db: self._is_ready(db, people_too=False), wait)
        await self._until(self._is_ready, PATIENCE - (time.monotonic() - began))
        return await asyncio.to_thread(self._status, run_id)

    async def propose(self, proposal: Proposal) -> JsonObject:
        run = await asyncio.to_thread(self._current)
        if run is None or (not run.progress.checks.entered and not run.ended):
            await self._until(self._is_ready, PATIENCE)
            run = await asyncio.to_thread(self._select, "")
        earlier = await asyncio.to_thread(self._repeated, run, proposal)
        if earlier is None and not _has_steps(run):
            why = "has ended" if run.ended else "has nothing for you to do now"
            raise NotAllowed(f"the run `{run.id}` {why}", help="ask for the status")
        number = earlier or await asyncio.to_thread(steering.submit, self._deps, run.id, self._caller.actor, proposal)
        if earlier is None:
            await wake(self._caller, [run.id])
        await asyncio.to_thread(self._change_owed, run.id, add=[number])
        await self._until(lambda db: is_settled(db, run.id, number), PATIENCE)
        return await asyncio.to_thread(self._deliver, run.id, number, repeated=earlier is not None)

    async def _until(self, check: Callable[[Db], bool], seconds: float) -> None:
        await wait_until(lambda: self._caller.read(check), timeout=seconds)

    def _is_ready(self, db: Db, *, people_too: bool = True) -> bool:
        """Whether it has ended or waits for the agent; with `people_too`, or for anyone."""
        top = find_run(db, self._top_id)
        run = self._next(db, top)
        if top.ended or (needs_person(db, run) and _awaits_agent(run) and not run.progress.aside.awaits_person):
            return True
        return people_too and needs_person(db, run if _has_steps(run) else top)

    def _next(self, db: Db, top: Run) -> Run:
        run = _position(db, top.id)
        return run if run and _has_steps(run) else next(iter(_with_work(db, top)), run or top)

    def _current(self) -> Run | None:
        with self._caller.reading() as db:
            return _position(db, self._top_id)

    def _select(self, wanted: str) -> Run:
        with self._caller.reading() as db:
            top, before = find_run(db, self._top_id), _position(db, self._top_id)
            choices = [one for one in _with_work(db, top) if one.id == wanted] if wanted else [self._next(db, top)]
        if not choices:
            raise NotAllowed("that is not one of your runs with work to do", help="choose from `other_runs`")
        run = choices[0]
        if _has_steps(run) and (before is None or before.id != run.id):
            with transaction(self._deps, top.id) as tx:
                meta.put(tx.db, f"agent-at {top.id}", run.id)
        return run

    def _repeated(self, run: Run, proposal: Proposal) -> int | None:
        """The turn that this repeats. An agent that has not yet heard of a rejection is not asking again."""
        with self._caller.reading() as db:
            key, is_effect = identity(self._deps.contract(run.edition), proposal)
            turn = turns.latest_with_key(db, run.id, key)
            if turn and (run.ended or steering.stands_for_repeats(turn, is_effect) or turn.number in _owed(db, run.id)):
                return turn.number
        return None

    def _deliver(self, run_id: str, number: int, *, repeated: bool) -> JsonObject:
        with self._caller.reading() as db:
            run, turn = find_run(db, run_id), turns.get(db, run_id, number)
            assert turn is not None
            screen = self._caller.withholding.screen(run)
            answer = _answer(db, run, turn, screen) | ({"repeated": True} if repeated else {})
            if turn.feedback is None or run.ended:
                answer["run"] = _summary(db, run, screen)
        # An accepted `finish` stays owed until the next status, so that a retry of it can't end the steps after it.
        if turn.feedback and not (isinstance(turn.proposal, Done) and turn.feedback.status == "ok"):
            self._change_owed(run_id, remove=[number])
        return answer

    def _status(self, wanted: str) -> JsonObject:
        before, run = self._current(), self._select(wanted)
        visited = {one.id: one for one in (before, run) if one}
        with self._caller.reading() as db:
            top = find_run(db, self._top_id)
            owed = [
                (one, turn)
                for one in visited.values()
                for number in sorted(_owed(db, one.id))
                if (turn := turns.get(db, one.id, number))
            ]
            screen = self._caller.withholding.screen
            status: dict[str, Any] = {
                "run": _summary(db, top, screen(top)),
                "answers": [
                    {"run": one.id, "proposal": turn.proposal.model_dump(mode="json")}
                    | _answer(db, one, turn, screen(one))
                    for one, turn in owed
                ],
                "other_runs": [one.id for one in _with_work(db, top) if one.id != run.id][:MOST_LISTED],
                "briefing": None,
            }
            attempt = MoveAttempt(self._deps, run) if _has_steps(run) else None
        if attempt is not None:
            briefing = brief(attempt)
            names = [tool.name for tool in briefing.tools]  # their schemas are in the tool list
            status["briefing"] = briefing.model_dump(mode="json") | {"tools": names}
        for one, turn in owed:
            if turn.feedback is not None:
                self._change_owed(one.id, remove=[turn.number])
        return status

    def _change_owed(self, run_id: str, *, add: Iterable[int] = (), remove: Iterable[int] = ()) -> None:
        with transaction(self._deps, run_id) as tx:
            numbers = _owed(tx.db, run_id).union(add).difference(remove)
            meta.put(tx.db, f"agent-owed {run_id}", json.dumps(sorted(numbers)))


def _position(db: Db, top_id: str) -> Run | None:
    """The run that the agent's calls go to. It is in the ledger, so any connection to any server carries on from it."""
    run_id = meta.get(db, f"agent-at {top_id}")
    return find_run(db, run_id) if run_id else None


def _owed(db: Db, run_id: str) -> set[int]:
    """The turns whose answers the agent has not had."""
    return set(json.loads(meta.get(db, f"agent-owed {run_id}") or "[]"))


def _has_steps(run: Run) -> bool:
    progress = run.progress
    is_live = progress.checks.entered and not (run.ended or progress.failures.ending)
    return run.executor.submitter == "agent" and is_live and progress.place.assigned_until is not None


def _with_work(db: Db, top: Run) -> list[Run]:
    """The run and those below it that have steps for an agent now, longest waiting first."""
    tasks = (request for request in requests.open_below(db, top) if request.kind == "task")
    return [run for run in (runs.get(db, task.run_id) for task in tasks) if run is not None and _has_steps(run)]


def _awaits_agent(run: Run) -> bool:
    return _has_steps(run) and run.move is not None and run.move.do == "propose"


def is_settled(db: Db, run_id: str, number: int) -> bool:
    run, turn = find_run(db, run_id), turns.get(db, run_id, number)
    waiting = run.progress.aside.of_turn(number)
    is_left_to_people = not (run.move and run.move.do == "propose") or (
        waiting is not None and waiting.move.awaits_person
    )
    return turn is None or turn.feedback is not None or (needs_person(db, run) and is_left_to_people)


def feedback_for_agent(db: Db, run_id: str, number: int, screen: Screen) -> Feedback | None:
    """With the whole result. A call that is known to have happened is `ok`, whatever its turn was told."""
    turn = turns.get(db, run_id, number)
    if turn is None or not isinstance(turn.proposal, Call):
        return turn.feedback if turn else None
    operation = operations.of_turn(db, run_id, number)
    if operation is not None and operation.outcome in ("committed", "undone"):
        message = turn.feedback.message if turn.feedback and turn.feedback.status == "ok" else ""
        turn = turn.model_copy(update={"feedback": Feedback(status="ok", message=message, result=operation.result)})
    return screen.turn(turn).feedback


def _answer(db: Db, run: Run, turn: Turn, screen: Screen) -> dict[str, Any]:
    told = turn.feedback and feedback_for_agent(db, run.id, turn.number, screen)
    if told is None:
        return {"status": "pending", "message": "Not over yet. Make the same call again later, or ask for the status."}
    has_result = isinstance(turn.proposal, Call) and told.status == "ok"
    return told.model_dump(mode="json", exclude_defaults=True) | ({"result": told.result} if has_result else {})


def _summary(db: Db, run: Run, screen: Screen) -> dict[str, Any]:
    """Of a request, only who is awaited: its facts and the run's outputs are not the agent's to see."""
    summary = run.model_dump(mode="json", include={"id", "state", "exit", "verification"})
    if run.handoff is not None:
        return summary | {"reason": screen.prose(run.handoff.reason)}
    own_tasks = {one.progress.turns.task for one in _with_work(db, run)}
    awaited = [request for request in requests.open_below(db, run) if request.id not in own_tasks]
    summary["waiting"] = [
        {
            "request": request.id,
            "kind": request.kind,
            "role": request.role,
            "deadline": request.deadline and moment(request.deadline).isoformat(),
        }
        for request in awaited[:MOST_LISTED]
    ]
    return summary
