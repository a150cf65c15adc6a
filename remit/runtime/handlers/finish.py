"""Ending a run, with its exit and its handoff."""

from remit.ledger import handoffs, operations, requests, turns, wakeups
from remit.ledger.handoffs import Custody
from remit.ledger.operations import Operation
from remit.model.moves import Exit
from remit.model.progress import Effect, Handoff, Trouble
from remit.model.turns import Feedback
from remit.runtime.core.attempt import Sight, Tick
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.sampling import offer_for_review
from remit.runtime.lifecycle import notifying
from remit.runtime.lifecycle.asking import withdraw_requests
from remit.runtime.lifecycle.holds import let_go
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


def finish(tick: Tick) -> None:
    sight = tick.look(goal_expressions(tick.contract), insist=False)
    goals = verify(tick.contract, sight.facts, sight.context, tick.progress.judgements).goals
    with tick.edit() as edit:
        assert edit.progress.ending is not None
        edit.progress.goals = goals
        end(edit, edit.progress.ending, sight)
        edit.then(None)


def end(edit: Edit, trouble: Trouble | None, sight: Sight | None = None) -> None:
    """Without trouble, the run is complete: only the verifier's move passes None."""
    run, progress = edit.run, edit.progress
    let_go(edit)
    if trouble is not None:
        withdraw_requests(edit, "the run ended")
        progress.step_states |= {at: "failed" for at, state in progress.step_states.items() if state == "running"}
    if run.executor != "steps":
        turns.drop_unanswered(edit.db, run.id, Feedback(status="dropped", message="The run has ended."))
    effects = [found for found in operations.effects_below(edit.db, run) if found.kind == "effect"]
    standing = _listed(effects, "committed")
    skipped = trouble is not None and trouble.response is not None and trouble.response.action == "skip"
    run.handoff = Handoff(
        reason=trouble.reason if trouble else "every goal is met",
        cause=trouble.cause if trouble else None,
        goals=progress.goals,
        evidence={name: seen.value for name, seen in sight.public_facts.items() if not seen.error} if sight else {},
        standing=standing,
        undone=_listed(effects, "undone"),
        unknown=_listed(effects, "unknown"),
        questions=_open_questions(edit) if trouble else (),
        next=None if trouble is None or skipped else edit.contract.owner or "an operator",
        account=progress.account,
        skipped=skipped,
    )
    run.ended, run.cancel = True, None
    run.state = "failed" if trouble else "completed"
    run.exit = "abstain" if skipped else _exit(edit, trouble, bool(standing))
    if trouble is None:
        offer_for_review(edit)
    edit.record("exit", **run.model_dump(include={"state", "exit", "verification", "outputs"}), handoff=run.handoff)
    # A child that was cancelled is covered by its parent's handoff.
    if run.handoff.next and not (run.parent_id and run.exit == "cancelled"):
        custody = Custody(
            run_id=run.id, spec=run.spec, reason=run.handoff.reason, role=edit.contract.owner, since=edit.now
        )
        handoffs.add_new(edit.db, custody)
        if run.parent_id is None:
            notifying.of_handoff(edit, custody)
    if run.parent_id is not None:
        wakeups.add(edit.db, run.parent_id)


def _exit(edit: Edit, trouble: Trouble | None, effects_stand: bool) -> Exit:
    if trouble is None:
        return "complete"
    some_met = any(goal.status == "met" for goal in edit.progress.goals)
    partly = effects_stand and (
        trouble.cause == "failed step" or (trouble.cause == "verification failure" and some_met)
    )
    return trouble.exit or EXITS.get(trouble.cause, "partial" if partly else "failure")


def _listed(effects: list[Operation], outcome: str) -> tuple[Effect, ...]:
    return tuple(
        Effect(run=found.run_id, tool=found.tool, args=found.args, operation=found.id, reversible=found.reversible)
        for found in effects
        if found.outcome == outcome
    )


def _open_questions(edit: Edit) -> tuple[str, ...]:
    own = requests.of_run(edit.db, edit.run.id)
    unanswered = [asked.claim or asked.text for asked in own if asked.kind == "question" and asked.status != "decided"]
    return (*unanswered, *(asked.text for asked in requests.open_below(edit.db, edit.run)))
