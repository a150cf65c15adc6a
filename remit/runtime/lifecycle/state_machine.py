"""Which move comes next, given how far a run has come."""

from remit.ledger import step_results, turns
from remit.model import events
from remit.model.base import Json
from remit.model.decisions import Call, Proposal
from remit.model.moves import Move
from remit.model.progress import PendingProposal
from remit.model.steps import Step, Work
from remit.model.turns import Feedback
from remit.runtime.core.transaction import RunTransaction


def next_work(tx: RunTransaction) -> Move:
    progress, steps = tx.progress, tx.contract.steps
    progress.escalated = False
    if progress.undoing:
        tx.run.state = "compensating"
        return Move(do="undo", summary="Undo the newest effect")
    if not progress.entered:
        tx.run.state = "ready"
        return Move(do="enter", summary="Check the preconditions")
    tx.run.state = "executing"
    if progress.unchecked is not None:
        return Move(do="check", summary="Check the invariants")
    if progress.action is not None:
        return Move(do="gate", summary=f"May it call {pending_tool(tx)}?")
    if progress.stretch_end is None and progress.position < len(steps) and _is_executors(steps[progress.position]):
        end = progress.position
        while end < len(steps) and _is_executors(steps[end]):
            end += 1
        assign_steps(tx, end)
    if progress.stretch_end is not None and tx.run.executor == "steps" and not _seek_call(tx):
        complete_assigned_steps(tx)
        return next_work(tx)
    if progress.stretch_end is not None:
        return Move(do="propose", summary="Take the next proposal")
    if progress.position < len(steps):
        return Move(do="plan", summary=f"Step {progress.position + 1}: {steps[progress.position].text}")
    return Move(do="verify", summary="Verify the goals")


def after(news: str, move: Move) -> Move:
    """For those who follow a run in Temporal, which shows only the moves' summaries."""
    return move.model_copy(update={"summary": f"{news}. {move.summary}"})


def pending_tool(tx: RunTransaction) -> str:
    """Safe to show anywhere: a name that the executor made up is not repeated."""
    proposal = tx.progress.action.proposal if tx.progress.action else None
    known = isinstance(proposal, Call) and proposal.tool in tx.contract.tools
    return proposal.tool if isinstance(proposal, Call) and known else "an unknown tool"


def assign_steps(tx: RunTransaction, until: int) -> None:
    progress = tx.progress
    progress.stretch_end, progress.stretch_began, progress.call = until, progress.serial, 0
    working = range(progress.position, progress.position + 1 if tx.run.executor == "steps" else until)
    progress.step_states |= {index + 1: "running" for index in working if index < until}


def complete_assigned_steps(tx: RunTransaction) -> None:
    progress = tx.progress
    while progress.position < (progress.stretch_end or 0):
        end_step(tx, "done", own_result("complete"))
    progress.stretch_end = None


def end_step(tx: RunTransaction, state: str, value: Json) -> None:
    progress = tx.progress
    progress.position += 1
    progress.step_states[progress.position] = state
    progress.call = progress.rounds = progress.repeats = 0
    progress.step_began = None
    if tx.contract.reads_steps:
        step_results.put(tx.db, tx.run.id, progress.position, value)


def own_result(exit: str, result: Json = None) -> Json:
    """`steps[N]` for a step that runs no other spec."""
    return {"inputs": {}, "exit": exit, "outputs": {}, "result": result}


def open_proposal(
    tx: RunTransaction, proposal: Proposal, *, turn: int | None = None, closing: bool = False, by: str | None = None
) -> PendingProposal:
    tx.progress.serial += 1
    tx.progress.action = PendingProposal(serial=tx.progress.serial, proposal=proposal, turn=turn, closing=closing)
    by = by or ("remit" if closing else tx.run.executor)
    tx.record(events.Proposed(serial=tx.progress.serial, by=by, proposal=proposal))
    return tx.progress.action


def close_proposal(tx: RunTransaction, feedback: Feedback | None = None) -> None:
    """Finishes with the proposal in hand, and tells the executor how it went."""
    pending, tx.progress.action = tx.progress.action, None
    if pending is None or pending.turn is None:
        return
    told = feedback or pending.feedback or Feedback(status="dropped")
    if pending.edited_by:
        told = told.model_copy(update={"message": f"{pending.edited_by}. {told.message}".strip()})
    turns.tell(tx.db, tx.run.id, pending.turn, told)


def call_made(tx: RunTransaction, result: Json) -> None:
    """Moves the `steps` executor past the call that just succeeded."""
    progress = tx.progress
    step = tx.contract.steps[progress.position]
    progress.call += 1
    if isinstance(step, Work) and progress.call >= len(step.calls or ()):
        end_step(tx, "done", own_result("complete", result))


def _seek_call(tx: RunTransaction) -> bool:
    """Passes over steps that need no call. False when none is left in the stretch."""
    progress = tx.progress
    while progress.position < (progress.stretch_end or 0):
        step = tx.contract.steps[progress.position]
        if isinstance(step, Work) and step.calls:
            progress.step_states[progress.position + 1] = "running"
            return True
        end_step(tx, "done", own_result("complete"))
    return False


def _is_executors(step: Step) -> bool:
    return isinstance(step, Work) and step.guard is None
