"""Making a run's moves for its workflow. Each is made once, however often it is asked for."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from remit.ledger import LedgerUnavailable, wakeups
from remit.ledger.runs import Run
from remit.model import events
from remit.model.calls import Backoff
from remit.model.failure import RunFailure
from remit.model.moves import Activity, ActivityInput, ActivityResult, AdmitInput, Receipt
from remit.runtime.commands import signals
from remit.runtime.core import codes
from remit.runtime.core.attempt import REREAD_AFTER, InputNeeded, MoveAttempt, RetryFactRead, StaleAttempt, Throttled
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run, transaction, transaction_in
from remit.runtime.handlers import (
    agent_calls,
    clean,
    collect,
    dispatch,
    enter,
    finish,
    gate,
    gather,
    plan,
    propose,
    reconcile,
    undo,
    verify,
)
from remit.runtime.handlers.interruptions import bound_by_deadline, interrupt
from remit.runtime.handlers.lost_history import note_workflow_ahead
from remit.runtime.lifecycle import alarms, cleanup, incidents, moves
from remit.runtime.lifecycle.admission import record_admission
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.starts_by_name import known_run, run_for_workflow
from remit.runtime.lifecycle.state_machine import begin_work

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
    "gather": gather.gather,
    "clean": clean.clean,
    "verify": verify.verify_goals,
    "judge": verify.judge,
    "undo": undo.undo,
    "finish": finish.finish,
}
LARGEST_CARRIED_RECEIPT = 1_000_000  # bytes; Temporal's own limit is 2 MiB
log = logging.getLogger(__name__)


def admit(deps: Dependencies, admit_input: AdmitInput, execution: str, *, entering: bool = False) -> ActivityResult:
    """`entering` makes a new run's first move too, in the same commit."""
    if entering and (entered := _admit_on_entry(deps, admit_input, execution)):
        deps.run_cache.keep(entered)
        return _result(entered)
    with deps.ledger.writing() as db:
        run = run_for_workflow(deps, db, admit_input, execution)
        with transaction_in(deps, db, run.id) as tx:
            run = tx.run
            _admit(tx, admit_input, execution)
    deps.run_cache.keep(run)
    return _result(run, at_once=True)


def _admit(tx: RunTransaction, admit_input: AdmitInput, execution: str) -> None:
    run = tx.run
    if run.execution is None and run.parent_id and not run.ended:
        record_admission(tx)
    if run.execution in (None, admit_input.continues):
        _hand_to(tx, execution)
    else:
        _take_over(tx, execution)


def _admit_on_entry(deps: Dependencies, admit_input: AdmitInput, execution: str) -> Run | None:
    """None unless a client or a parent made the run, and nothing has happened to it since."""
    with deps.ledger.reading() as db:
        run = known_run(deps, db, admit_input, execution)
    if run is None or run.execution is not None or run.move != moves.enter():
        return None
    attempt = MoveAttempt(deps, run, admit=partial(_admit, admit_input=admit_input, execution=execution))
    try:
        make_move(attempt)
    except StaleAttempt:
        return None
    return attempt.after


def perform(deps: Dependencies, ticket: ActivityInput, execution: str) -> ActivityResult:
    while True:
        run = deps.run_cache.take(ticket, execution) or _read(deps, ticket.run)
        if ticket.tick > run.tick:
            return _result(note_workflow_ahead(deps, ticket), at_once=True)
        # The ticket lacks a receipt that this process holds if Temporal was down along with the ledger.
        if receipt := _carried(deps, run, ticket) or deps.unrecorded.get((ticket.run, ticket.tick)):
            run = dispatch.record_receipt(deps, ticket.run, ticket.tick, receipt).run
            deps.unrecorded.pop((ticket.run, ticket.tick), None)
            return _result(run, at_once=True)
        attempt = MoveAttempt(deps, run) if run.move is not None else None
        if attempt is not None and run.execution != execution:
            return _after_reset(deps, run.id, execution)
        if attempt is None or run.tick != ticket.tick:
            return _result(run, at_once=True)  # this move was made already; what it waited for may have come since
        try:
            make_move(attempt)
        except StaleAttempt:
            continue
        except dispatch.Unrecorded as unrecorded:
            if deps.ledger.use_room():
                with suppress(LedgerUnavailable):
                    return _result(dispatch.record_receipt(deps, run.id, run.tick, unrecorded.receipt).run)
            deps.unrecorded[run.id, run.tick] = unrecorded.receipt
            return _carrying(deps, run, unrecorded.receipt)
        assert attempt.after is not None
        deps.run_cache.keep(attempt.after)
        return _result(attempt.after)


def abandon(deps: Dependencies, run_id: str, failure: RunFailure) -> Run:
    """Ends a run whose workflow can't. Its children are cancelled, and only an operation in doubt keeps its lease."""
    with transaction(deps, run_id) as tx:
        if not tx.run.ended:
            tx.record(events.FailureMet(cause=failure.cause, reason=failure.reason, response="fail"))
            if tx.progress.cleanup.is_running or cleanup.is_owed(tx):
                text = f"{failure.reason}, and its clean-up is not done; `remit retry {tx.run.root_id}` goes on with it"
                incidents.report(tx, "overdue clean-up", text)
            gather.stop_children(tx)
            finish.end(tx, failure)
            tx.set_next_move(None)
        wakeups.clear(tx.db, run_id)
    return tx.run


def _read(deps: Dependencies, run_id: str) -> Run:
    with deps.ledger.reading() as db:
        return find_run(db, run_id)


def make_move(attempt: MoveAttempt) -> None:
    attempt.on_transaction = alarms.ring
    attempt.before_commit = partial(_before_commit, attempt)
    if interrupt(attempt) or agent_calls.hold_back(attempt):
        return
    attempt.on_transaction, backoff = _on_work, attempt.progress.backoff
    if backoff.not_before is not None and time.time() < backoff.not_before:
        with attempt.transaction_after_wait() as tx:
            tx.set_next_move(attempt.move.after(max(backoff.not_before - tx.now, 0.05)), backoff)
        return
    if attempt.move.do == "dispatch":
        attempt.deps.ledger.keep_room()
    try:
        MOVES[attempt.move.do](attempt)
    except Throttled as throttled:
        with attempt.transaction() as tx:
            if attempt.move.do == "gate" and not tx.progress.sending.in_doubt:
                release_reservations(tx)  # other runs need not wait for its lease meanwhile
            moves.pause_for_service(tx, throttled.seconds, attempt.move)
    except RetryFactRead:
        with attempt.transaction() as tx:
            again = Backoff(consecutive_failures=backoff.consecutive_failures + 1, throttles=backoff.throttles)
            tx.set_next_move(attempt.move.after(REREAD_AFTER[backoff.consecutive_failures]), again)
    except InputNeeded as needed:
        with attempt.transaction() as tx:
            missing = RunFailure(cause="missing information", reason=f"what is `{needed.name}`?", input=needed.name)
            tx.set_next_move(apply_failure_policy(tx, missing))


def _before_commit(attempt: MoveAttempt, tx: RunTransaction) -> None:
    agent_calls.before_commit(attempt, tx)
    if attempt.move.do == "check":
        propose.propose_ahead(tx)
    if attempt.move.do == "propose" and attempt.move.request and tx.run.move == attempt.move:
        tx.run.moved_at = attempt.run.moved_at  # as after a reminder: nobody has worked on the task since then


def _on_work(tx: RunTransaction) -> None:
    alarms.ring(tx)
    begin_work(tx)


def _after_reset(deps: Dependencies, run_id: str, execution: str) -> ActivityResult:
    with transaction(deps, run_id) as tx:
        _take_over(tx, execution)
    return _result(tx.run, at_once=True)


def _take_over(tx: RunTransaction, execution: str) -> None:
    """After a reset the workflow is behind the ledger. It sends nothing more until a person has looked."""
    run, progress = tx.run, tx.progress
    if run.ended or run.execution == execution:
        return
    if execution in progress.workflow.retired:
        raise StaleAttempt  # a straggler from before the reset; Temporal will not take its answer either
    _hand_to(tx, execution)
    tx.record(events.Reset(execution=execution))
    progress.workflow.note_reset()
    if progress.sending.in_doubt and run.move is not None and run.move.do != "reconcile":
        tx.set_next_move(moves.reconcile(run.move.tool))


def _hand_to(tx: RunTransaction, execution: str) -> None:
    if tx.run.execution is not None:
        tx.progress.workflow.retire(tx.run.execution)
    tx.run.execution = execution


def _result(run: Run, *, at_once: bool = False) -> ActivityResult:
    move = run.move
    if move is not None and move.wait:
        wait = 0 if at_once else move.wait
        if bound_by_deadline(run.progress, move):
            wait = min(wait, max((run.progress.checks.deadline or 0) - time.time(), 0.05))
        if alarm := run.progress.alarms.next:
            wait = min(wait, max(alarm - time.time(), 0.05))
        move = move.after(wait)
    return ActivityResult(
        ticket=_ticket(run),
        move=move,
        state=run.state,
        verification=run.verification,
        exit=run.exit,
        remarks=signals.remarks(run),
    )


def _ticket(run: Run, encrypted_receipt: str | None = None) -> ActivityInput:
    place, tool = run.progress.place, run.move.tool if run.move else None
    step = place.position + 1 if place.step_states.get(place.position + 1) == "running" else None
    return ActivityInput(
        run=run.id, tick=run.tick, state=run.state, step=step, tool=tool, encrypted_receipt=encrypted_receipt
    )


def _carrying(deps: Dependencies, run: Run, receipt: Receipt) -> ActivityResult:
    if len(receipt.model_dump_json().encode()) > LARGEST_CARRIED_RECEIPT:
        receipt = receipt.model_copy(update={"result": {"lost": "too large to carry while the ledger was down"}})
    ticket = _ticket(run, codes.encrypt_receipt(deps, receipt, run.id, run.tick))
    return ActivityResult(ticket=ticket, move=moves.record(ticket.tool), state=run.state)


def _carried(deps: Dependencies, run: Run, ticket: ActivityInput) -> Receipt | None:
    """Anyone who reaches Temporal can write one. Without a true one, the attempt's outcome is unknown."""
    if plain := ticket.receipt:
        receipt = plain if (plain.operation, plain.attempt) == run.progress.sending.plain_receipt else None
    elif ticket.encrypted_receipt:
        receipt = codes.decrypt_receipt(deps, ticket.encrypted_receipt, run.id, ticket.tick)
    else:
        return None
    if receipt is None:
        log.warning("the workflow of %s carried a receipt that Remit can't vouch for", run.id)
    return receipt
