"""Where a person is the executor: they see what a model would, and their calls pass the same gate."""

import asyncio

from remit.errors import NotAllowed, NotFound
from remit.ledger import turns
from remit.ledger.runs import Run, ancestors
from remit.model.decisions import Proposal
from remit.model.turns import Briefing, Turn
from remit.runtime.commands import steering
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.privacy import executors_screen
from remit.runtime.handlers.briefing import brief
from remit.service import runs
from remit.service.agent_run import is_settled
from remit.service.caller import Caller
from remit.service.watch import wait_until


def may_submit(caller: Caller, run_id: str) -> bool:
    return caller.why_not_work(caller.run(run_id)) is None


def briefing(caller: Caller, run_id: str) -> Briefing:
    """The facts are read now."""
    return brief(MoveAttempt(caller.deps, _theirs(caller, run_id)))


async def submit(caller: Caller, run_id: str, proposal: Proposal) -> int:
    """Returns the number of its turn. Someone who has the ledger may submit for any person or agent, and early."""
    if not caller.direct:
        await asyncio.to_thread(_theirs, caller, run_id)
    number = await asyncio.to_thread(steering.submit, caller.deps, run_id, caller.actor, proposal)
    await runs.wake(caller, [run_id])
    return number


async def get(caller: Caller, run_id: str, number: int, timeout: float) -> Turn:
    """The proposal, with its answer unless that waits for a person or the time is up."""
    await runs.wait(caller, run_id, timeout)  # which checks that they may see it
    turn = await asyncio.to_thread(caller.read, lambda db: turns.get(db, run_id, number))
    if turn is None:
        raise NotFound(f"the run has no proposal {number}")
    return await asyncio.to_thread(_as_told, caller, run_id, turn)


async def answered(caller: Caller, run_id: str, number: int) -> Turn:
    """The proposal, as soon as it has its answer or waits for a person."""
    caller.check_direct()
    await wait_until(lambda: caller.read(lambda db: is_settled(db, run_id, number)))
    return await get(caller, run_id, number, 0)


def _as_told(caller: Caller, run_id: str, turn: Turn) -> Turn:
    with caller.reading() as db:
        run = caller.run(run_id)
        return executors_screen(caller.deps, [run, *ancestors(db, run)]).turn(turn)


def _theirs(caller: Caller, run_id: str) -> Run:
    if reason := caller.why_not_work(run := caller.run(run_id)):
        raise NotAllowed(f"you can't work on this run: {reason}")
    return run
