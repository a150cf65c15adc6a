"""Making a run's moves for its workflow. Each is made once, however often it is asked for."""

import time
from collections.abc import Callable
from contextlib import suppress

from remit.ledger import LedgerUnavailable, wakeups
from remit.ledger.runs import Run
from remit.model.moves import Activity, Arrival, Move, Standing, Ticket
from remit.model.progress import Trouble
from remit.runtime.commands import signals
from remit.runtime.core import throttling
from remit.runtime.core.attempt import REREAD_AFTER, InputNeeded, Overtaken, Reread, Throttled, Tick
from remit.runtime.core.dependencies import Services
from remit.runtime.core.transaction import Edit, editing, editing_in, find_run
from remit.runtime.handlers import collect, dispatch, enter, finish, gate, plan, propose, reconcile, undo, verify
from remit.runtime.handlers.interruptions import bound_by_deadline, interrupt
from remit.runtime.handlers.lost_history import note_workflow_ahead
from remit.runtime.lifecycle.admission import record_admission, run_for_workflow
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.holds import let_go

MOVES: dict[Activity, Callable[[Tick], None]] = {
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


def admit(services: Services, arrival: Arrival, execution: str) -> Standing:
    with services.ledger.writing() as db:
        run = run_for_workflow(services, db, arrival, execution)
        with editing_in(services, db, run.id) as edit:
            run = edit.run
            if run.execution is None and run.parent_id and not run.ended:
                record_admission(edit)
            if run.execution in (None, arrival.continues):
                _hand_to(edit, execution)
            else:
                _take_over(edit, execution)
    services.latest.keep(run)
    return standing(run, at_once=True)


def perform(services: Services, ticket: Ticket, execution: str) -> Standing:
    while True:
        run = services.latest.take(ticket, execution) or _read(services, ticket.run)
        if ticket.tick > run.tick:
            return standing(note_workflow_ahead(services, ticket), at_once=True)
        # The ticket lacks a receipt that this process holds if Temporal was down along with the ledger.
        if receipt := ticket.receipt or services.unrecorded.get((ticket.run, ticket.tick)):
            run = dispatch.record_receipt(services, ticket.run, ticket.tick, receipt).run
            services.unrecorded.pop((ticket.run, ticket.tick), None)
            return standing(run, at_once=True)
        tick = Tick(services, None, run) if run.move is not None else None
        if tick is not None and run.execution != execution:
            return _meet_stranger(services, run.id, execution)
        if tick is None or run.tick != ticket.tick:
            return standing(run, at_once=True)  # this move was made already; what it waited for may have come since
        try:
            _make_move(tick)
        except Overtaken:
            continue
        except dispatch.Unrecorded as unrecorded:
            if services.ledger.use_room():
                with suppress(LedgerUnavailable):
                    return standing(dispatch.record_receipt(services, run.id, run.tick, unrecorded.receipt).run)
            services.unrecorded[run.id, run.tick] = unrecorded.receipt
            return _carrying(run, unrecorded)
        assert tick.after is not None
        services.latest.keep(tick.after)
        return standing(tick.after)


def standing(run: Run, *, at_once: bool = False) -> Standing:
    move = run.move
    if move is not None and move.wait:
        wait = 0 if at_once else move.wait
        if bound_by_deadline(run.progress, move):
            wait = min(wait, max((run.progress.deadline or 0) - time.time(), 0.05))
        move = move.model_copy(update={"wait": wait})
    ticket = Ticket(run=run.id, tick=run.tick)
    return Standing(
        ticket=ticket,
        move=move,
        state=run.state,
        verification=run.verification,
        exit=run.exit,
        remarks=signals.remarks(run),
    )


def abandon(services: Services, run_id: str, trouble: Trouble) -> Run:
    """Ends a run whose workflow can't. Its children are cancelled, and only an operation in doubt keeps its lease."""
    with editing(services, run_id) as edit:
        if not edit.run.ended:
            edit.record("trouble", cause=trouble.cause, reason=trouble.reason, response="fail")
            plan.stop_children(edit)
            finish.end(edit, trouble)
            edit.then(None)
        wakeups.clear(edit.db, run_id)
    return edit.run


def _read(services: Services, run_id: str) -> Run:
    with services.ledger.reading() as db:
        return find_run(db, run_id)


def _make_move(tick: Tick) -> None:
    if interrupt(tick):
        return
    if throttling.is_early(tick.progress):
        with tick.edit_awake() as edit:
            throttling.wait_out(edit, tick.move)
        return
    if tick.move.do == "dispatch":
        tick.services.ledger.keep_room()
    try:
        MOVES[tick.move.do](tick)
    except Throttled as throttled:
        with tick.edit() as edit:
            if tick.move.do == "gate" and not edit.progress.in_doubt:
                let_go(edit)  # other runs need not wait for its lease meanwhile
            throttling.wait_then(edit, throttled.seconds, tick.move)
    except Reread:
        with tick.edit() as edit:
            failed, waits = edit.progress.setbacks, edit.progress.throttles
            edit.then(tick.move.model_copy(update={"wait": REREAD_AFTER[failed]}))
            edit.progress.setbacks, edit.progress.throttles = failed + 1, waits
    except InputNeeded as needed:
        with tick.edit() as edit:
            reason = f"what is `{needed.name}`?"
            edit.then(respond(edit, Trouble(cause="missing information", reason=reason, input=needed.name)))


def _meet_stranger(services: Services, run_id: str, execution: str) -> Standing:
    with editing(services, run_id) as edit:
        _take_over(edit, execution)
    return standing(edit.run, at_once=True)


def _take_over(edit: Edit, execution: str) -> None:
    """After a reset the workflow is behind the ledger. It sends nothing more until a person has looked."""
    run, progress = edit.run, edit.progress
    if run.ended or run.execution == execution:
        return
    if execution in progress.retired:
        raise Overtaken  # a straggler from before the reset; Temporal will not take its answer either
    _hand_to(edit, execution)
    edit.record("reset", execution=execution)
    progress.reset = True
    if progress.in_doubt and run.move is not None and run.move.do != "reconcile":
        edit.then(Move(do="reconcile", summary="Find out what became of the last effect"))


def _hand_to(edit: Edit, execution: str) -> None:
    if edit.run.execution is not None:
        edit.progress.retired = [*edit.progress.retired, edit.run.execution][-REMEMBERED_EXECUTIONS:]
    edit.run.execution = execution


def _carrying(run: Run, unrecorded: dispatch.Unrecorded) -> Standing:
    receipt = unrecorded.receipt
    if len(receipt.model_dump_json()) > LARGEST_CARRIED_RECEIPT:
        receipt = receipt.model_copy(update={"result": {"lost": "too large to carry while the ledger was down"}})
    ticket = Ticket(run=run.id, tick=run.tick, receipt=receipt)
    return Standing(ticket=ticket, move=Move(do="record", summary="Record a receipt"), state=run.state)
