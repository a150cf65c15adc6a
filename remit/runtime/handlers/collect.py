"""Acting on a request once the ledger shows it decided or expired."""

from remit.ledger import requests
from remit.ledger.requests import Request
from remit.model.decisions import Ask, Call
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.model.turns import Feedback, GoalState, Judgement
from remit.runtime.core.attempt import Tick
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.verify import reject
from remit.runtime.lifecycle import idling, incidents
from remit.runtime.lifecycle.asking import approval_digest, awaiting, close
from remit.runtime.lifecycle.failures import fail, respond, try_again, undo_then_fail
from remit.runtime.lifecycle.state_machine import end_step, onward, own_result, put_down, take_up

SHORTEST_GRANT = 60  # seconds for which a yes can be used, however soon its request would have expired
REMEMBERED_ANSWERS = 10


def collect(tick: Tick) -> None:
    with tick.edit_awake() as edit:
        request = requests.get(edit.db, tick.move.request)
        assert request is not None and request.deadline is not None
        if request.status == "open" and edit.now >= request.deadline:
            close(edit, request, "expired")
        if request.status == "open":
            edit.then(awaiting(edit, request))
        elif request.status == "void":
            edit.then(onward(edit))
        else:
            edit.then(_BY_KIND[request.kind](edit, request))


def _approval(edit: Edit, request: Request) -> Move:
    action = edit.progress.action
    assert action is not None and request.tool is not None
    if request.status == "expired":
        reason = f"nobody decided on {request.tool} in time"
        return respond(
            edit, Trouble(cause="approval expired", reason=reason), Feedback(status="expired", message=reason)
        )
    if request.verb == "reject":
        reason = f"{request.decided_by} rejected {request.tool}" + (f": {request.answer}" if request.answer else "")
        return respond(
            edit, Trouble(cause="approval refused", reason=reason), Feedback(status="rejected", message=reason)
        )
    args = request.args
    if request.edited_args is not None:
        args, goal = request.edited_args, action.goal
        call = Call(tool=request.tool, args=args)
        action = take_up(edit, call, turn=action.turn, closing=action.closing, by=request.decided_by)
        changed = {name: value for name, value in args.items() if request.args.get(name) != value}
        action.goal, action.edited_by = goal, f"{request.decided_by} edited the call, setting {changed}"
    action.votes = request.votes
    action.votes_digest = approval_digest(edit, request.tool, args)
    action.votes_expire = (request.closed_at or 0) + max(edit.contract.budgets.approval_seconds, SHORTEST_GRANT)
    return onward(edit)


def _question(edit: Edit, request: Request) -> Move:
    progress, trouble = edit.progress, edit.progress.trouble
    assert trouble is not None
    if request.status == "expired":
        unanswered = Trouble(cause="approval expired", reason="nobody answered the question in time")
        return respond(edit, unanswered, Feedback(status="expired", message=unanswered.reason))
    idling.note_evidence(progress, ["answer", request.answer])
    if progress.action is not None and isinstance(progress.action.proposal, Ask):
        put_down(edit, Feedback(status="answered", message=request.answer or ""))
        return onward(edit)
    if request.input is None:
        _remember(edit, request)
    return try_again(edit, trouble)


def _task(edit: Edit, request: Request) -> Move:
    position = edit.progress.position + 1
    if request.status == "expired":
        reason = f"nobody in {request.role} finished step {position} in time"
        return respond(edit, Trouble(cause="failed step", reason=reason, exit="timeout"))
    if request.verb == "reject":
        reason = f"{request.decided_by} declined step {position}" + (f": {request.answer}" if request.answer else "")
        return respond(edit, Trouble(cause="failed step", reason=reason))
    _remember(edit, request)
    end_step(edit, "done", own_result("complete", request.answer))
    return onward(edit)


def _judgement(edit: Edit, request: Request) -> Move:
    progress = edit.progress
    if request.status == "expired":
        return respond(edit, Trouble(cause="approval expired", reason="nobody gave a judgement in time"))
    met, reason = request.verb == "approve", request.answer or ""
    if progress.judging is not None:
        progress.judgements[progress.judging] = Judgement(met=met, reason=reason, by=request.decided_by or "")
    elif met:
        progress.provisional = []
    else:
        return reject(
            edit, [GoalState(text="The steps' provisional results are accepted", status="unmet", reason=reason)]
        )
    return onward(edit)


def _escalation(edit: Edit, request: Request) -> Move:
    trouble, ending = edit.progress.trouble, edit.progress.ending
    assert trouble is not None
    if request.verb == "retry":
        return try_again(edit, trouble)
    if request.verb == "undo":
        return undo_then_fail(edit, trouble)
    if ending is not None and ending != trouble:
        trouble = ending.model_copy(update={"reason": f"{ending.reason}; then {trouble.reason}"})
    if request.status == "expired":
        incidents.report(edit, "unattended handoff", f"nobody answered: {request.text}")
        trouble = trouble.model_copy(
            update={"exit": "timeout", "reason": f"{trouble.reason}; nobody took it up in time"}
        )
    return fail(edit, trouble)


def _remember(edit: Edit, request: Request) -> None:
    if request.answer:
        answer = f"{request.decided_by} answered `{request.text[:300]}`: {request.answer[:2000]}"
        edit.progress.answers = [*edit.progress.answers, answer][-REMEMBERED_ANSWERS:]


_BY_KIND = {
    "approval": _approval,
    "question": _question,
    "task": _task,
    "judgement": _judgement,
    "escalation": _escalation,
}
