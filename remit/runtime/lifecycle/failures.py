"""Carrying out what a contract says to do when something goes wrong."""

from remit.ledger import operations
from remit.ledger.requests import Verb
from remit.model.decisions import Ask, Call
from remit.model.failure import Response, response_to
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.model.turns import Feedback
from remit.runtime.core.transaction import Edit
from remit.runtime.lifecycle import incidents
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.children import tolerate_step
from remit.runtime.lifecycle.holds import let_go
from remit.runtime.lifecycle.state_machine import after, give_floor, onward, put_down, take_up, tool_in_hand

LONGEST_RETRY_WAIT = 30
# Going on would need more than the contract gives, or would overrule the person who cancelled.
FINAL = ("limit reached", "cancelled")
# The same call would get the same answer, so the executor chooses again.
REFUSALS = ("denied action", "forbidden action", "approval refused")


def respond(edit: Edit, trouble: Trouble, feedback: Feedback | None = None) -> Move:
    progress = edit.progress
    let_go(edit)
    if progress.action is not None:
        progress.action.feedback = feedback or Feedback(status="dropped", message=trouble.cause)
    response = trouble.response or response_to(edit.contract.failure, trouble.cause, trouble.precondition)
    edit.record("trouble", cause=trouble.cause, reason=trouble.reason, response=response.action)
    if trouble.cause in ("forbidden action", "broken invariant", "failed undo"):
        incidents.report(edit, trouble.cause, trouble.reason)

    if response.action == "retry":
        made = progress.retries.get(trouble.cause, 0)
        if made < response.times:
            progress.retries[trouble.cause] = made + 1
            move = try_again(edit, trouble, same_call=True)
            return move.model_copy(update={"wait": min(2**made, LONGEST_RETRY_WAIT)})
        response = response_to((), trouble.cause)

    if response.action in ("continue", "skip") and trouble.cause == "failed step":
        tolerate_step(edit)
        return onward(edit)
    if response.action == "continue" and progress.action is not None and progress.action.turn is not None:
        tool = tool_in_hand(edit)
        put_down(edit)
        return after(f"{tool}: {trouble.cause}", onward(edit))
    return _halt(edit, trouble, response)


def _halt(edit: Edit, trouble: Trouble, response: Response) -> Move:
    """Every response that does not simply carry on. `continue` gets here when the executor can't adapt."""
    match response.action:
        case "request clarification":
            return _clarify(edit, trouble)
        case "escalate":
            return _escalate(edit, trouble, response.role)
        case "undo":
            return undo_then_fail(edit, trouble)
        case "fail" | "skip":
            return fail(edit, trouble.model_copy(update={"response": response}))
        case "suspend":
            incidents.suspend_spec(edit, trouble.cause)
    effects = operations.effects_below(edit.db, edit.run)
    stand = any(effect.kind == "effect" and effect.outcome != "undone" for effect in effects)
    return _escalate(edit, trouble, None) if stand else fail(edit, trouble)


def fail(edit: Edit, trouble: Trouble) -> Move:
    put_down(edit)
    edit.progress.ending = trouble
    return Move(do="finish", summary=f"Hand over: {trouble.cause}")


def undo_then_fail(edit: Edit, trouble: Trouble) -> Move:
    put_down(edit)
    edit.progress.ending = edit.progress.ending or trouble
    edit.progress.undoing = True
    return onward(edit)


def try_again(edit: Edit, trouble: Trouble, *, same_call: bool | None = None) -> Move:
    progress, action = edit.progress, edit.progress.action
    progress.trouble = None
    progress.idle, progress.recent, progress.step_began = 0, [], None
    if same_call is None:
        same_call = trouble.cause not in REFUSALS
    if action is not None and same_call and action.turn is not None and isinstance(action.proposal, Call):
        take_up(edit, action.proposal, turn=action.turn).edited_by = action.edited_by
    else:
        put_down(edit)
    if trouble.cause == "verification failure":
        progress.judgements = {}
        if edit.run.executor != "steps":
            give_floor(edit, progress.position)
    return onward(edit)


def _escalate(edit: Edit, trouble: Trouble, role: str | None) -> Move:
    progress = edit.progress
    progress.trouble, progress.escalated = trouble, True
    verbs: tuple[Verb, ...] = ("retry", "undo", "fail")
    if progress.undoing:
        verbs = ("retry", "fail")
    elif trouble.cause in FINAL or progress.cancelled or progress.ending is not None:
        verbs = ("undo", "fail")
    request = ask(
        edit,
        "escalation",
        f"{trouble.cause.capitalize()}: {trouble.reason}",
        role=role or edit.contract.owner,
        within=edit.contract.budgets.escalation_seconds,
        verbs=verbs,
        claim=progress.account,
    )
    return awaiting(edit, request)


def _clarify(edit: Edit, trouble: Trouble) -> Move:
    edit.progress.trouble = trouble
    proposal = edit.progress.action.proposal if edit.progress.action else None
    request = ask(
        edit,
        "question",
        trouble.reason[:1].upper() + trouble.reason[1:],
        role=None,
        within=edit.contract.budgets.question_seconds,
        input=trouble.input,
        claim=proposal.text if isinstance(proposal, Ask) else None,
    )
    return awaiting(edit, request)
