"""Deciding whether a run is done: expressions first, then judges, then Remit's own closing calls."""

from remit.ledger import turns
from remit.model import events
from remit.model.contract import Approver
from remit.model.failure import Response, RunFailure
from remit.model.moves import Move
from remit.model.turns import Feedback, GoalState
from remit.runtime.core import budgets
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.briefing import brief
from remit.runtime.handlers.finish import end
from remit.runtime.handlers.propose import count_use, fill_in, spending_reached, with_model
from remit.runtime.lifecycle import conditions, moves, named_people, staleness
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.executors import executor_of
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.proposals import open_proposal
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import assign_steps
from remit.verifier import Verdict, goal_expressions, verify


def verify_goals(attempt: MoveAttempt) -> None:
    contract, progress = attempt.contract, attempt.progress
    snapshot = attempt.read_facts(
        [
            *goal_expressions(contract),
            *(output.value for output in contract.outputs),
            *(value for goal in contract.goals if goal.closing for value in goal.closing.args.values()),
            *expressions_of(conditions.unseen_assumptions(contract, progress).values()),
            *expressions_of(staleness.lasting(contract, progress)),
            *named_people.expressions_for(contract, (goal.judge for goal in contract.goals)),
        ]
    )
    verdict = verify(contract, snapshot.facts, snapshot.context, progress.goals.judgements)
    with attempt.transaction() as tx:
        if contract.goals:
            tx.record(events.GoalsVerified(facts=snapshot.facts, context=snapshot.context, **dict(verdict)))
        tx.progress.goals.note_states(verdict.goals)
        failure = conditions.conflict(snapshot) or conditions.note_assumptions(snapshot, tx.progress, last_chance=True)
        tx.set_next_move(apply_failure_policy(tx, failure) if failure else _conclude(tx, snapshot, verdict))


def judge(attempt: MoveAttempt) -> None:
    index, name = attempt.progress.goals.judging, attempt.deps.settings.judge or attempt.run.executor.model
    assert index is not None and name is not None
    briefing, goal = brief(attempt), attempt.contract.goals[index]
    judgement = with_model(attempt, lambda: attempt.deps.model(name).judge(goal.text, briefing))
    if judgement is not None:
        with attempt.transaction() as tx:
            assert judgement.use is not None
            count_use(tx, judgement.use)
            tx.progress.goals.note_judgement(judgement)
            tx.record(events.Judged(goal=goal.text, met=judgement.met, reason=judgement.reason, by=judgement.by))
            tx.set_next_move(next_work(tx))


def _conclude(tx: RunTransaction, snapshot: FactSnapshot, verdict: Verdict) -> Move | None:
    contract, progress = tx.contract, tx.progress
    to_close = [
        index
        for index, goal in enumerate(contract.goals)
        if goal.closing and verdict.goals[index].status == "unmet" and index not in progress.goals.closed
    ]
    others = {index: state for index, state in enumerate(verdict.goals) if index not in to_close}
    if unmet := [state for state in others.values() if state.status == "unmet"]:
        return reject(tx, unmet)
    if unknown := [*(_described(state) for state in others.values() if state.status == "unknown"), *verdict.faults]:
        tx.run.verification = "escalated"
        return apply_failure_policy(tx, RunFailure.escalate("unverifiable", "; ".join(unknown)))
    if stale := staleness.stale_at_exit(snapshot, progress):
        tx.run.verification = "escalated" if stale.cause == "unverifiable" else "rejected"
        return apply_failure_policy(tx, stale)

    accepted = contract.budgets.accept_provisional
    for index, state in others.items():
        has_been_accepted = accepted or (contract.goals[index].condition is not None and state.judged_by is not None)
        if state.status == "unjudged" or (state.status == "provisional" and not has_been_accepted):
            return _have_judged(tx, snapshot, index, state)
    if progress.goals.provisional and not accepted:
        return _have_judged(tx, snapshot, None, None)

    if to_close:
        template = contract.goals[to_close[0]].closing
        assert template is not None
        call = fill_in(template, snapshot)
        if isinstance(call, RunFailure):
            return apply_failure_policy(tx, call)
        open_proposal(tx, call, closing=True).goal = to_close[0]
        return next_work(tx)

    assert verdict.result in ("verified", "provisional")
    tx.run.verification = "provisional" if progress.goals.provisional else verdict.result if contract.goals else None
    tx.run.outputs = verdict.outputs
    said = f"The goals are met: {tx.run.verification}." if contract.goals else "The conversation is closed."
    _answer_done(tx, Feedback(status="ok", message=said))
    end(tx, None, snapshot)
    return None


def reject(tx: RunTransaction, unmet: list[GoalState]) -> Move:
    """An executor that can react is told what is unmet, once for each time that it has learned something."""
    progress = tx.progress
    tx.run.verification = "rejected"
    reason = "; ".join(_described(state) for state in unmet)
    _answer_done(tx, Feedback(status="unmet", message=f"Not done: {reason}."))
    if person := progress.redo.by_hand:
        reason = f"{person} closed it as done by hand, but {reason}; another retry takes its steps, whatever was done"
        failure = RunFailure(cause="verification failure", reason=reason, response=Response(action="fail"))
        return apply_failure_policy(tx, failure)
    can_act = tx.contract.permitted or tx.run.executor.is_observed
    is_open = can_act and not tx.contract.outline.cleanup  # which has been done by now
    if executor_of(tx).can_react(tx) and is_open and not progress.idling.warned:
        budgets.count_proposal(tx)
        progress.idling.warn()
        assign_steps(tx, progress.place.position)
        return moves.with_news(f"Not done: {len(unmet)} unmet", next_work(tx))
    return apply_failure_policy(tx, RunFailure(cause="verification failure", reason=reason))


def _have_judged(tx: RunTransaction, snapshot: FactSnapshot, index: int | None, state: GoalState | None) -> Move:
    """Of goal `index`; or, with none, of the steps whose results are provisional."""
    contract, progress = tx.contract, tx.progress
    progress.goals.have_judged(index)
    tx.run.verification = "escalated"
    role = None if index is None else contract.goals[index].judge
    model = tx.deps.settings.judge or tx.run.executor.model
    if state is not None and state.status == "unjudged" and role is None and model and not spending_reached(tx):
        return moves.judge(model)
    seats = named_people.seated(tx, [Approver(role=role)], snapshot) if role in contract.people else ()
    if isinstance(seats, RunFailure):
        return apply_failure_policy(tx, seats)
    steps = ", ".join(map(contract.outline.label, progress.goals.provisional))
    question = f"Is this so? {state.text}" if state else f"The result of step {steps} is only provisional. Accept it?"
    is_claimed = index is not None and contract.goals[index].condition is not None
    request = ask(
        tx,
        "judgement",
        question + " It holds if the agent's result is right." * is_claimed,
        role=role or contract.owner,
        within=budgets.expiry(tx, "approval_seconds"),
        claim=(state.reason if state and not is_claimed else None) or progress.turns.account,
        facts=snapshot.public_facts,
        approvers=seats,
    )
    return awaiting(tx, request)


def _answer_done(tx: RunTransaction, feedback: Feedback) -> None:
    if tx.progress.turns.done_turn is not None:
        turns.tell(tx.db, tx.run.id, tx.progress.turns.done_turn, feedback)
        tx.progress.turns.await_verdict(None)


def _described(state: GoalState) -> str:
    status = "is unmet" if state.status == "unmet" else "could not be checked"
    return f"`{state.text}` {status}" + (f" ({state.reason})" if state.reason else "")
