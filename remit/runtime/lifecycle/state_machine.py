"""Which move comes next, given how far a run has come."""

from remit.ledger import step_results, turns
from remit.model.base import Json
from remit.model.decisions import Call, Proposal
from remit.model.moves import Move
from remit.model.progress import Action
from remit.model.steps import Step, Work
from remit.model.turns import Feedback
from remit.runtime.core.transaction import Edit


def onward(edit: Edit) -> Move:
    progress, steps = edit.progress, edit.contract.steps
    progress.escalated = False
    if progress.undoing:
        edit.run.state = "compensating"
        return Move(do="undo", summary="Undo the newest effect")
    if not progress.entered:
        edit.run.state = "ready"
        return Move(do="enter", summary="Check the preconditions")
    edit.run.state = "executing"
    if progress.unchecked is not None:
        return Move(do="check", summary="Check the invariants")
    if progress.action is not None:
        return Move(do="gate", summary=f"May it call {tool_in_hand(edit)}?")
    if progress.stretch_end is None and progress.position < len(steps) and _is_executors(steps[progress.position]):
        end = progress.position
        while end < len(steps) and _is_executors(steps[end]):
            end += 1
        give_floor(edit, end)
    if progress.stretch_end is not None and edit.run.executor == "steps" and not _seek_call(edit):
        end_stretch(edit)
        return onward(edit)
    if progress.stretch_end is not None:
        return Move(do="propose", summary="Take the next proposal")
    if progress.position < len(steps):
        return Move(do="plan", summary=f"Step {progress.position + 1}: {steps[progress.position].text}")
    return Move(do="verify", summary="Verify the goals")


def after(news: str, move: Move) -> Move:
    """For those who follow a run in Temporal, which shows only the moves' summaries."""
    return move.model_copy(update={"summary": f"{news}. {move.summary}"})


def tool_in_hand(edit: Edit) -> str:
    """Safe to show anywhere: a name that the executor made up is not repeated."""
    proposal = edit.progress.action.proposal if edit.progress.action else None
    known = isinstance(proposal, Call) and proposal.tool in edit.contract.tools
    return proposal.tool if isinstance(proposal, Call) and known else "an unknown tool"


def give_floor(edit: Edit, until: int) -> None:
    progress = edit.progress
    progress.stretch_end, progress.stretch_began, progress.call = until, progress.serial, 0
    working = range(progress.position, progress.position + 1 if edit.run.executor == "steps" else until)
    progress.step_states |= {index + 1: "running" for index in working if index < until}


def end_stretch(edit: Edit) -> None:
    progress = edit.progress
    while progress.position < (progress.stretch_end or 0):
        end_step(edit, "done", own_result("complete"))
    progress.stretch_end = None


def end_step(edit: Edit, state: str, value: Json) -> None:
    progress = edit.progress
    progress.position += 1
    progress.step_states[progress.position] = state
    progress.call = progress.rounds = progress.repeats = 0
    progress.step_began = None
    if edit.contract.reads_steps:
        step_results.put(edit.db, edit.run.id, progress.position, value)


def own_result(exit: str, result: Json = None) -> Json:
    """`steps[N]` for a step that runs no other spec."""
    return {"inputs": {}, "exit": exit, "outputs": {}, "result": result}


def take_up(
    edit: Edit, proposal: Proposal, *, turn: int | None = None, closing: bool = False, by: str | None = None
) -> Action:
    edit.progress.serial += 1
    edit.progress.action = Action(serial=edit.progress.serial, proposal=proposal, turn=turn, closing=closing)
    by = by or ("remit" if closing else edit.run.executor)
    edit.record("proposal", serial=edit.progress.serial, by=by, proposal=proposal)
    return edit.progress.action


def put_down(edit: Edit, feedback: Feedback | None = None) -> None:
    """Finishes with the proposal in hand, and tells the executor how it went."""
    action, edit.progress.action = edit.progress.action, None
    if action is None or action.turn is None:
        return
    told = feedback or action.feedback or Feedback(status="dropped")
    if action.edited_by:
        told = told.model_copy(update={"message": f"{action.edited_by}. {told.message}".strip()})
    turns.tell(edit.db, edit.run.id, action.turn, told)


def call_made(edit: Edit, result: Json) -> None:
    """Moves the `steps` executor past the call that just succeeded."""
    progress = edit.progress
    step = edit.contract.steps[progress.position]
    progress.call += 1
    if isinstance(step, Work) and progress.call >= len(step.calls or ()):
        end_step(edit, "done", own_result("complete", result))


def _seek_call(edit: Edit) -> bool:
    """Passes over steps that need no call. False when none is left in the stretch."""
    progress = edit.progress
    while progress.position < (progress.stretch_end or 0):
        step = edit.contract.steps[progress.position]
        if isinstance(step, Work) and step.calls:
            progress.step_states[progress.position + 1] = "running"
            return True
        end_step(edit, "done", own_result("complete"))
    return False


def _is_executors(step: Step) -> bool:
    return isinstance(step, Work) and step.guard is None
