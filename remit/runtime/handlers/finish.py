"""Ending a run, with its exit and its handoff."""

from random import SystemRandom

from remit.ledger import operations, requests, turns, wakeups
from remit.ledger.operations import Operation
from remit.ledger.requests import RISKS
from remit.model import events
from remit.model.failure import RunFailure
from remit.model.handoff import Effect, Handoff
from remit.model.moves import Exit
from remit.model.turns import Feedback
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import aside, cleanup, custody, notifying, overdue
from remit.runtime.lifecycle.asking import ask, withdraw_requests
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import transition
from remit.verifier import goal_expressions, verify

EXITS: dict[str, Exit] = {
    "cancelled": "cancelled",
    "abandoned": "cancelled",
    "abstained": "abstain",
    "missing information": "abstain",
    "limit reached": "budget",
    "no progress": "budget",
    "approval expired": "timeout",
    "stale state": "conflict",
    "conflict": "conflict",
}


def finish(attempt: MoveAttempt) -> None:
    if attempt.progress.cleanup.inputs is not None:
        with attempt.transaction() as tx:
            if is_owed := cleanup.is_owed(tx):
                tx.set_next_move(cleanup.begin(tx))
        if is_owed:
            return
    snapshot = attempt.read_facts(goal_expressions(attempt.contract), insist=False)
    goals = verify(attempt.contract, snapshot.facts, snapshot.context, attempt.progress.goals.judgements).goals
    with attempt.transaction() as tx:
        assert tx.progress.failures.ending is not None
        tx.progress.goals.note_states(goals)
        end(tx, tx.progress.failures.ending, snapshot)
        tx.set_next_move(None)


def end(tx: RunTransaction, failure: RunFailure | None, snapshot: FactSnapshot | None = None) -> None:
    """With no failure, the run is complete: only the verifier's move passes None."""
    run, progress = tx.run, tx.progress
    aside.drop_all(tx)
    release_reservations(tx)
    overdue.recover(tx)
    if failure is not None and progress.cleanup.given_up:
        reason = f"{failure.reason}; its clean-up was given up: {'; '.join(progress.cleanup.given_up)}"
        failure = failure.model_copy(update={"reason": reason, "response": None})
    if failure is not None:
        withdraw_requests(tx, "the run ended")
        progress.place.fail_running()
    if not run.executor.follows_steps:
        turns.drop_unanswered(tx.db, run.id, Feedback(status="dropped", message="The run has ended."))
    effects = [found for found in operations.effects_below(tx.db, run) if found.kind == "effect"]
    standing = _listed(effects, "committed")
    skipped = failure is not None and failure.response is not None and failure.response.action == "skip"
    # Whoever cancels a run that has changed nothing leaves nothing to take over.
    is_clean = not (standing or _listed(effects, "unknown") or progress.cleanup.given_up or run.earlier_tries)
    needs_nobody = failure is None or skipped or (failure.cause == "cancelled" and is_clean and not run.parent_id)
    success = "every goal is met" if tx.contract.goals else "the conversation is closed, and had no goal to verify"
    run.handoff = Handoff(
        reason=failure.reason + cleanup.made_already(tx) if failure else success,
        cause=failure.cause if failure else None,
        goals=progress.goals.states,
        evidence={name: seen.value for name, seen in snapshot.public_facts.items() if not seen.error}
        if snapshot
        else {},
        standing=standing,
        undone=_listed(effects, "undone"),
        unknown=_listed(effects, "unknown"),
        questions=_open_questions(tx) if failure else (),
        next=None if needs_nobody else tx.contract.owner or "an operator",
        account=progress.turns.account,
        skipped=skipped,
    )
    run.cancel = None
    transition(tx, "ended" if failure else "goals_met")
    run.exit = "abstain" if skipped else _exit(tx, failure, bool(standing))
    if failure is None:
        _offer_for_review(tx)
    tx.record(
        events.Exited(**run.model_dump(include={"state", "exit", "verification", "outputs"}), handoff=run.handoff)
    )
    custody.hand_over(tx)
    notifying.of_end(tx)
    if run.parent_id is not None:
        wakeups.add(tx.db, run.parent_id)


def is_sampled(share: float) -> bool:
    """Drawn as the run completes, so nobody can know it beforehand."""
    return SystemRandom().random() < share


def _offer_for_review(tx: RunTransaction) -> None:
    """The verdict changes nothing of the run, so the request has no deadline and comes last in the inbox."""
    if is_sampled(tx.contract.review_share):
        how = " It was only observed: nothing was enforced on its agent's own tools." * tx.run.executor.is_observed
        text = f"This run completed, and is in the sample for review.{how} Was the work right?"
        ask(tx, "review", text, role=tx.contract.owner, within=None, risk=RISKS["low"])


def _exit(tx: RunTransaction, failure: RunFailure | None, effects_stand: bool) -> Exit:
    if failure is None:
        return "complete"
    some_met = any(goal.status == "met" for goal in tx.progress.goals.states)
    partly = effects_stand and (
        failure.cause == "failed step" or (failure.cause == "verification failure" and some_met)
    )
    return failure.exit or EXITS.get(failure.cause, "partial" if partly else "failure")


def _listed(effects: list[Operation], outcome: str) -> tuple[Effect, ...]:
    return tuple(
        Effect(run=found.run_id, tool=found.tool, args=found.args, operation=found.id, reversible=found.reversible)
        for found in effects
        if found.outcome == outcome
    )


def _open_questions(tx: RunTransaction) -> tuple[str, ...]:
    own = requests.of_run(tx.db, tx.run.id)
    unanswered = [asked.claim or asked.text for asked in own if asked.kind == "question" and asked.status != "decided"]
    return (*unanswered, *(asked.text for asked in requests.open_below(tx.db, tx.run)))
