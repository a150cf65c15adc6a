"""Acting on a request once the ledger shows it decided or expired, and on a resume."""

from remit.expressions.readings import needs_a_yes
from remit.ledger import requests
from remit.ledger.requests import Request
from remit.model.decisions import Ask, Call
from remit.model.failure import Response, RunFailure, response_to
from remit.model.moves import Move
from remit.model.turns import Feedback, GoalState, Judgement
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.seats import roles_awaited
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.verify import reject
from remit.runtime.lifecycle import batches, handing_over, incidents, named_people, redoing, suspended
from remit.runtime.lifecycle.asking import approval_digest, awaiting, close, usable_until, withdraw_requests
from remit.runtime.lifecycle.failures import apply_failure_policy, fail, try_again, undo_then_fail
from remit.runtime.lifecycle.proposals import close_proposal, open_proposal
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import end_step, own_result, this_step


def collect(attempt: MoveAttempt) -> None:
    readings = {}
    if attempt.move.reads_people:
        with attempt.deps.ledger.glancing() as db:
            request = requests.get(db, attempt.move.request)
        readings = named_people.read_again(attempt, request) if request else {}
    with attempt.transaction_after_wait() as tx:
        if attempt.move.suspended:
            is_held = suspended.covering(tx, attempt.move.tool) is not None
            tx.set_next_move(attempt.move.after(suspended.POLL) if is_held else next_work(tx))
            return
        request = requests.get(tx.db, attempt.move.request)
        assert request is not None
        if request.is_batch:
            tx.set_next_move(_batch(tx))
            return
        _expire_if_due(tx, request)
        named_people.reassign(tx, request, readings)
        if request.status == "open":
            tx.set_next_move(awaiting(tx, request))
        elif request.status == "void":
            tx.set_next_move(next_work(tx))
        else:
            tx.set_next_move(_BY_KIND[request.kind](tx, request))


def _expire_if_due(tx: RunTransaction, request: Request) -> None:
    assert request.deadline is not None
    if request.status == "open" and tx.now >= request.deadline:
        close(tx, request, "expired")


def _batch(tx: RunTransaction) -> Move:
    """No item starts until every role has approved."""
    asked = batches.awaited(tx)
    for request in asked:
        _expire_if_due(tx, request)
    if refused := next((one for one in asked if one.status == "expired" or one.verb == "reject"), None):
        withdraw_requests(tx, f"{refused.id} was not approved")
        return _not_approved(tx, refused, f"the calls of {this_step(tx)}")
    if waiting := [one for one in asked if one.status == "open"]:
        return awaiting(tx, waiting[0])
    if asked:  # or else they were withdrawn
        batches.settle(tx, asked)
    return next_work(tx)


def _not_approved(tx: RunTransaction, request: Request, what: str) -> Move:
    if request.status == "expired":
        return _expired(tx, f"nobody decided on {what} in time")
    reason = f"{request.decided_by} rejected {what}" + (f": {request.answer}" if request.answer else "")
    told = Feedback(status="rejected", message=reason)
    return apply_failure_policy(tx, RunFailure(cause="approval refused", reason=reason), told)


def _approval(tx: RunTransaction, request: Request) -> Move:
    pending = tx.progress.turns.pending
    assert pending is not None and request.tool is not None
    if request.status == "expired" or request.verb == "reject":
        return _not_approved(tx, request, request.tool)
    args = request.args
    if request.edited_args is not None:
        args, goal = request.edited_args, pending.goal
        call = Call(tool=request.tool, args=args)
        pending = open_proposal(tx, call, turn=pending.turn, closing=pending.closing, by=request.decided_by)
        changed = {name: value for name, value in args.items() if request.args.get(name) != value}
        pending.goal, pending.edited_by = goal, f"{request.decided_by} edited the call, setting {changed}"
    pending.votes = request.votes
    pending.votes_digest = approval_digest(tx, request.tool, args)
    pending.votes_expire = usable_until(tx, request.closed_at or 0)
    return next_work(tx)


def _question(tx: RunTransaction, request: Request) -> Move:
    progress, failure = tx.progress, tx.progress.failures.asked_about
    assert failure is not None
    if request.status == "expired":
        return _expired(tx, "nobody answered the question in time")
    progress.idling.note_evidence(["answer", request.answer])
    if progress.turns.pending is not None and isinstance(progress.turns.pending.proposal, Ask):
        close_proposal(tx, Feedback(status="answered", message=request.answer or ""))
        return next_work(tx)
    if request.input is None:
        _remember(tx, request)
    return try_again(tx, failure)


def _task(tx: RunTransaction, request: Request) -> Move:
    position = tx.progress.place.position + 1
    label = tx.contract.outline.label(position)
    if request.status == "expired":
        awaited = " or ".join(roles_awaited(request.approvers, request.votes)) or request.role
        reason = f"nobody{' else' * bool(request.votes)} in {awaited} finished step {label} in time"
        return _not_done(tx, RunFailure(cause="failed step", reason=reason, exit="timeout"))
    if request.verb == "reject":
        reason = f"{request.decided_by} declined step {label}" + (f": {request.answer}" if request.answer else "")
        return _not_done(tx, RunFailure(cause="failed step", reason=reason))
    _remember(tx, request)
    if tx.contract.steps[position - 1].gives:
        given = handing_over.answered(request)
        if contradiction := handing_over.contradiction(tx, position, given.results):
            return apply_failure_policy(tx, RunFailure.stop("failed step", f"step {label}: {contradiction}"))
        handing_over.keep(tx, position, given)
    end_step(tx, "done", own_result("complete", request.answer))
    return next_work(tx)


def _not_done(tx: RunTransaction, failure: RunFailure) -> Move:
    """A spec that passes over failed steps does not thereby pass over a sign-off."""
    response, stop = response_to(tx.contract.failure, "failed step"), Response(action="stop")
    if tx.contract.tolerates_failed_steps and needs_a_yes(tx.contract, tx.progress.place.position + 1):
        instead = response.model_copy(update={"then": stop}) if response.then else stop
        failure = failure.model_copy(update={"response": instead})
    return apply_failure_policy(tx, failure)


def _judgement(tx: RunTransaction, request: Request) -> Move:
    progress = tx.progress
    if request.status == "expired":
        return _expired(tx, "nobody gave a judgement in time")
    met, reason = request.verb == "approve", request.answer or ""
    progress.goals.note_judgement(Judgement(met=met, reason=reason, by=request.decided_by or ""))
    if progress.goals.judging is None and not met:
        goal = GoalState(text="The steps' provisional results are accepted", status="unmet", reason=reason)
        return reject(tx, [goal])
    return next_work(tx)


def _escalation(tx: RunTransaction, request: Request) -> Move:
    failure, ending = tx.progress.failures.asked_about, tx.progress.failures.ending
    assert failure is not None
    if request.verb in ("keep", "retry"):
        if failure.cause == "amended":
            tx.progress.redo.leave_behind(tx.now)
            redoing.settle(tx, keep=request.verb == "keep")
            return next_work(tx)
        if request.verb == "keep":
            tx.progress.redo.let_stand(tx.progress.place.position + 1)
        if failure.cause == "verification failure":
            tx.progress.redo.redo_tolerated()
            redoing.settle(tx)
        return try_again(tx, failure)
    if request.verb == "undo":
        return undo_then_fail(tx, failure)
    if ending is not None and ending != failure:
        failure = ending.model_copy(update={"reason": f"{ending.reason}; then {failure.reason}"})
    if request.status == "expired":
        incidents.report(tx, "unattended handoff", f"nobody answered: {request.text}")
        reason = f"{failure.reason}; nobody took it up in time"
        failure = failure.model_copy(update={"exit": "timeout", "reason": reason})
    return fail(tx, failure)


def _expired(tx: RunTransaction, reason: str) -> Move:
    told = Feedback(status="expired", message=reason)
    return apply_failure_policy(tx, RunFailure(cause="approval expired", reason=reason), told)


def _remember(tx: RunTransaction, request: Request) -> None:
    if request.answer:
        tx.progress.turns.remember(f"{request.decided_by} answered `{request.text[:300]}`: {request.answer[:2000]}")


_BY_KIND = {
    "approval": _approval,
    "question": _question,
    "task": _task,
    "judgement": _judgement,
    "escalation": _escalation,
}
