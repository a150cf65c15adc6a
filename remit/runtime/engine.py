"""Making a run's moves for its workflow. Each is made once, however often it is asked for."""

import time
from collections.abc import Callable
from contextlib import suppress

from remit.ledger import LedgerUnavailable, wakeups
from remit.ledger.runs import Run
from remit.model import events
from remit.model.moves import Activity, ActivityInput, ActivityResult, AdmitInput, Move
from remit.model.progress import RunFailure
from remit.runtime.commands import signals
from remit.runtime.core import throttling
from remit.runtime.core.attempt import REREAD_AFTER, InputNeeded, MoveAttempt, RetryFactRead, StaleAttempt, Throttled
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run, transaction, transaction_in
from remit.runtime.handlers import collect, dispatch, enter, finish, gate, plan, propose, reconcile, undo, verify
from remit.runtime.handlers.interruptions import bound_by_deadline, interrupt
from remit.runtime.handlers.lost_history import note_workflow_ahead
from remit.runtime.lifecycle.admission import record_admission, run_for_workflow
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.holds import release_reservations

MOVES: dict[Activity, Callable[[MoveAttempt], None]] = {
    "enter": enter.enter,
    "propose": propose.propose,
    "consult": propose.consult,
    "gate": gate.gate,
    "dispatch": dispatch.dispatch,
    "reconcile": reconcile.reconcile,
    "check": enter.check,
    "collect": collect.collect,
    "plan": plan.plan,
    "gather": plan.gather,
    "verify": verify.verify_goals,
    "judge": verify.judge,
    "undo": undo.undo,
    "finish": finish.finish,
}
REMEMBERED_EXECUTIONS = 10
LARGEST_CARRIED_RECEIPT = 1_000_000  # characters; Temporal's own limit is 2 MiB


def admit(deps: Dependencies, admit_input: AdmitInput, execution: str) -> ActivityResult:
    with deps.ledger.writing() as db:
        run = run_for_workflow(deps, db, admit_input, execution)
        with transaction_in(deps, db, run.id) as tx:
            run = tx.run
            if run.execution is None and run.parent_id and not run.ended:
                record_admission(tx)
            if run.execution in (None, admit_input.continues):
                _hand_to(tx, execution)
            else:
                _take_over(tx, execution)
    deps.latest.keep(run)
    return standing(run, at_once=True)


def perform(deps: Dependencies, ticket: ActivityInput, execution: str) -> ActivityResult:
    while True:
        run = deps.latest.take(ticket, execution) or _read(deps, ticket.run)
        if ticket.tick > run.tick:
            return standing(note_workflow_ahead(deps, ticket), at_once=True)
        # The ticket lacks a receipt that this process holds if Temporal was down along with the ledger.
        if receipt := ticket.receipt or deps.unrecorded.get((ticket.run, ticket.tick)):
            run = dispatch.record_receipt(deps, ticket.run, ticket.tick, receipt).run
            deps.unrecorded.pop((ticket.run, ticket.tick), None)
            return standing(run, at_once=True)
        attempt = MoveAttempt(deps, None, run) if run.move is not None else None
        if attempt is not None and run.execution != execution:
            return _meet_stranger(deps, run.id, execution)
        if attempt is None or run.tick != ticket.tick:
            return standing(run, at_once=True)  # this move was made already; what it waited for may have come since
        try:
            _make_move(attempt)
        except StaleAttempt:
            continue
        except dispatch.Unrecorded as unrecorded:
            if deps.ledger.use_room():
                with suppress(LedgerUnavailable):
                    return standing(dispatch.record_receipt(deps, run.id, run.tick, unrecorded.receipt).run)
            deps.unrecorded[run.id, run.tick] = unrecorded.receipt
            return _carrying(run, unrecorded)
        assert attempt.after is not None
        deps.latest.keep(attempt.after)
        return standing(attempt.after)


def standing(run: Run, *, at_once: bool = False) -> ActivityResult:
    move = run.move
    if move is not None and move.wait:
        wait = 0 if at_once else move.wait
        if bound_by_deadline(run.progress, move):
            wait = min(wait, max((run.progress.deadline or 0) - time.time(), 0.05))
        move = move.model_copy(update={"wait": wait})
    ticket = ActivityInput(run=run.id, tick=run.tick)
    return ActivityResult(
        ticket=ticket,
        move=move,
        state=run.state,
        verification=run.verification,
        exit=run.exit,
        remarks=signals.remarks(run),
    )


def abandon(deps: Dependencies, run_id: str, failure: RunFailure) -> Run:
    """Ends a run whose workflow can't. Its children are cancelled, and only an operation in doubt keeps its lease."""
    with transaction(deps, run_id) as tx:
        if not tx.run.ended:
            tx.record(events.FailureMet(cause=failure.cause, reason=failure.reason, response="fail"))
            plan.stop_children(tx)
            finish.end(tx, failure)
            tx.set_next_move(None)
        wakeups.clear(tx.db, run_id)
    return tx.run


def _read(deps: Dependencies, run_id: str) -> Run:
    with deps.ledger.reading() as db:
        return find_run(db, run_id)


def _make_move(attempt: MoveAttempt) -> None:
    if interrupt(attempt):
        return
    if throttling.is_early(attempt.progress):
        with attempt.transaction_after_wait() as tx:
            throttling.wait_out(tx, attempt.move)
        return
    if attempt.move.do == "dispatch":
        attempt.deps.ledger.keep_room()
    try:
        MOVES[attempt.move.do](attempt)
    except Throttled as throttled:
        with attempt.transaction() as tx:
            if attempt.move.do == "gate" and not tx.progress.in_doubt:
                release_reservations(tx)  # other runs need not wait for its lease meanwhile
            throttling.wait_then(tx, throttled.seconds, attempt.move)
    except RetryFactRead:
        with attempt.transaction() as tx:
            failed, waits = tx.progress.setbacks, tx.progress.throttles
            tx.set_next_move(attempt.move.model_copy(update={"wait": REREAD_AFTER[failed]}))
            tx.progress.setbacks, tx.progress.throttles = failed + 1, waits
    except InputNeeded as needed:
        with attempt.transaction() as tx:
            reason = f"what is `{needed.name}`?"
            tx.set_next_move(
                apply_failure_policy(tx, RunFailure(cause="missing information", reason=reason, input=needed.name))
            )


def _meet_stranger(deps: Dependencies, run_id: str, execution: str) -> ActivityResult:
    with transaction(deps, run_id) as tx:
        _take_over(tx, execution)
    return standing(tx.run, at_once=True)


def _take_over(tx: RunTransaction, execution: str) -> None:
    """After a reset the workflow is behind the ledger. It sends nothing more until a person has looked."""
    run, progress = tx.run, tx.progress
    if run.ended or run.execution == execution:
        return
    if execution in progress.retired:
        raise StaleAttempt  # a straggler from before the reset; Temporal will not take its answer either
    _hand_to(tx, execution)
    tx.record(events.Reset(execution=execution))
    progress.reset = True
    if progress.in_doubt and run.move is not None and run.move.do != "reconcile":
        tx.set_next_move(Move(do="reconcile", summary="Find out what became of the last effect"))


def _hand_to(tx: RunTransaction, execution: str) -> None:
    if tx.run.execution is not None:
        tx.progress.retired = [*tx.progress.retired, tx.run.execution][-REMEMBERED_EXECUTIONS:]
    tx.run.execution = execution


def _carrying(run: Run, unrecorded: dispatch.Unrecorded) -> ActivityResult:
    receipt = unrecorded.receipt
    if len(receipt.model_dump_json()) > LARGEST_CARRIED_RECEIPT:
        receipt = receipt.model_copy(update={"result": {"lost": "too large to carry while the ledger was down"}})
    ticket = ActivityInput(run=run.id, tick=run.tick, receipt=receipt)
    return ActivityResult(ticket=ticket, move=Move(do="record", summary="Record a receipt"), state=run.state)
