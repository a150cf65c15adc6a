"""Making a session's moves in the process that asks for them, since a trip through Temporal would slow each call.

The ledger makes each move once, whoever tries it. The workflow keeps the timers, and takes over if this process dies.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from remit.errors import NotAllowed, UsageError
from remit.ledger import operations, turns, wakeups
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model import events
from remit.model.calls import WaitingCall
from remit.model.contract import Contract
from remit.model.decisions import Call, Done
from remit.model.moves import Move, Receipt
from remit.model.people import Actor
from remit.model.session import CallRequest
from remit.model.turns import Turn
from remit.runtime import engine
from remit.runtime.commands import observing
from remit.runtime.commands.session_turns import is_over, is_renewed, stored_key, turn_with
from remit.runtime.core.attempt import Agent, MoveAttempt, StaleAttempt
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.processes import this_process
from remit.runtime.core.transaction import RunTransaction, transaction
from remit.runtime.handlers import agent_calls, dispatch, propose
from remit.runtime.lifecycle import aside, moves
from remit.runtime.lifecycle.outcomes import apply_receipt, end_attempt
from remit.runtime.lifecycle.proposals import identity
from remit.runtime.lifecycle.reservations import release
from remit.runtime.lifecycle.state_machine import begin_work
from remit.runtime.views import has_news

MOST_WAITING = 100  # calls of one run
MOST_MOVES = 50  # at one go
OTHERS_MOVE = 1  # second, for which a move is left to the process that has just named it
MADE_HERE = ("enter", "propose", "gate", "check", "collect", "reconcile")
_locks: WeakValueDictionary[tuple[str, str], threading.Lock] = WeakValueDictionary()
_locks_lock = threading.Lock()


@dataclass
class Position:
    """Where a call is, once nothing more can be done for it here."""

    run: Run
    turn: Turn | None = None  # None: the run can't take it now
    of_run: str = ""  # which may be an earlier try
    claimed: Operation | None = None  # its intent has been committed for whoever asked
    is_allowed: bool = False  # but nobody would make it
    edited_by: str | None = None


def ask(deps: Dependencies, run_id: str, actor: Actor, request: CallRequest) -> Position:
    call, agent, key = Call(tool=request.tool, args=request.args), Agent(), stored_key(request)
    found = Position(None)  # type: ignore[arg-type]

    def place(tx: RunTransaction) -> bool:
        tool = tx.contract.tools.get(call.tool)
        agent.sender = None if request.ask_only else request.sender if tool and tool.in_agent else this_process()
        found.of_run, found.turn = turn_with(tx.db, tx.run, key)
        if found.turn is not None and not agent.turn:
            if not request.by_guard:
                check_same_call(tx.contract, found.turn, call)
            if is_renewed(tx.db, found.of_run, found.turn, request.renews):
                found.turn = None
        if found.turn is not None and is_over(tx.db, found.of_run, found.turn):
            return False
        agent.turn = found.turn.number if found.turn else 0
        if not _is_free(tx):
            return _may_move(tx, agent)
        if found.turn is None:
            found.of_run, found.turn = tx.run.id, _submit(tx, actor, call, key)
            agent.turn = found.turn.number
        return _go_on_with(tx, agent)

    deps.ledger.keep_room()
    found.run = _move_while(deps, run_id, agent, place)
    found.claimed, found.is_allowed = agent.claimed, agent.is_allowed
    if waiting := found.run.progress.aside.of_turn(agent.turn):
        found.edited_by = waiting.pending.edited_by
    if (claimed := agent.claimed) and claimed.kind != "read":
        deps.ledger.home.note_sent(claimed.sent_at or 0)
    return found


def check_same_call(contract: Contract, earlier: Turn, call: Call) -> None:
    if identity(contract, earlier.proposal) != identity(contract, call):
        raise UsageError("that key belongs to another call", help="give each call a key of its own")


def enter(deps: Dependencies, run_id: str) -> Run:
    """Makes the entry checks, if the workflow has yet to."""
    return _move_while(deps, run_id, Agent(), lambda tx: tx.run.state == "pending" and _may_move(tx, Agent()))


def finish(deps: Dependencies, run_id: str, actor: Actor, done: Done) -> Position:
    """Says that the agent's steps are done, once its calls are over. The workflow does the rest."""
    found = Position(None)  # type: ignore[arg-type]

    def place(tx: RunTransaction) -> bool:
        if not _is_free(tx) or aside.with_news(tx):
            return _may_move(tx, Agent())
        if not tx.progress.aside.is_busy:
            found.turn = _submit(tx, actor, done, None)
            tx.set_next_move(propose.next_turn(tx))
            wakeups.add(tx.db, run_id)
        return False

    found.run = _move_while(deps, run_id, Agent(), place)
    return found


def take_receipt(deps: Dependencies, run_id: str, receipt: Receipt, *, is_final: bool = True) -> Run:
    """Unless `is_final`, a refusal leaves the call to be asked for again."""
    with _lock_of(deps, run_id), transaction(deps, run_id) as tx:
        operation = operations.get(tx.db, receipt.operation)
        assert operation is not None and operation.turn is not None
        waiting = tx.progress.aside.of_turn(operation.turn)
        if receipt.attempt != operation.attempts or (waiting and waiting.sending.operation != operation.id):
            waiting = None
        if observing.is_observed(tx, operation):
            observing.take_receipt(tx, receipt)
        elif waiting is not None and not is_final and not operation.shadowed:
            _put_back(tx, waiting, receipt)
        elif waiting is not None and _is_free(tx):
            aside.take_up(tx, waiting)
            dispatch.take_receipt(tx, receipt, current=True)
            agent_calls.rest(tx)
            agent_calls.note_for_workflow(tx, operation.turn)
        else:
            dispatch.take_receipt(tx, receipt, current=False)
            if waiting is not None:
                waiting.note_reported(tx.now)
    if observing.is_observed(tx, operation) and receipt.outcome == "committed":
        observing.check_preconditions(deps, tx.run, operation)
    return tx.run


def _move_while(deps: Dependencies, run_id: str, agent: Agent, place: Callable[[RunTransaction], bool]) -> Run:
    """`place` says whether the run's next move is to be made here."""
    with _lock_of(deps, run_id):
        for _ in range(MOST_MOVES):
            with transaction(deps, run_id) as tx:
                is_due = place(tx)
            if not is_due:
                break
            attempt = MoveAttempt(deps, tx.run, agent)
            with suppress(StaleAttempt):
                engine.make_move(attempt)
            if attempt.after is not None and (agent.claimed or agent.is_allowed):
                return attempt.after
            agent.claimed, agent.is_allowed = None, False
    return tx.run


def _lock_of(deps: Dependencies, run_id: str) -> threading.Lock:
    """Only so that calls which come together queue here, and need not poll the ledger."""
    with _locks_lock:
        return _locks.setdefault((deps.ledger.id, run_id), threading.Lock())


def _is_free(tx: RunTransaction) -> bool:
    """Whether the run is waiting for its agent, and has nothing else to see to first."""
    move = tx.run.move
    is_waiting = move is not None and move.do == "propose" and not tx.follows_steps
    return is_waiting and not tx.is_interrupted and not tx.progress.workflow.reset


def _may_move(tx: RunTransaction, agent: Agent) -> bool:
    move, pending = tx.run.move, tx.progress.turns.pending
    if move is None or move.do not in MADE_HERE or tx.follows_steps or (pending and pending.turn is None):
        return False
    if move.do == "propose":  # an interruption waits for the calls that are under way
        return not tx.progress.aside.is_busy or aside.with_news(tx) is not None
    if move.wait:
        return tx.now >= tx.run.moved_at + move.wait or (move.awaits_person and has_news(tx.db, tx.run))
    return move.do != "gate" or agent.asks_for(pending) or time.time() >= tx.run.moved_at + OTHERS_MOVE


def _submit(tx: RunTransaction, actor: Actor, proposal: Call | Done, key: str | None) -> Turn:
    if len(tx.progress.aside.calls) >= MOST_WAITING and isinstance(proposal, Call):
        raise NotAllowed(f"{MOST_WAITING} calls are waiting already", help="come back for their answers")
    begin_work(tx)
    number = turns.enqueue(tx.db, tx.run.id, [proposal], key)
    tx.progress.people.involve(actor.name)
    tx.record(events.Submitted(person=actor, turn=number))
    return Turn(number=number, batch=number, proposal=proposal)


def _go_on_with(tx: RunTransaction, agent: Agent) -> bool:
    """The run is free. Whether it now has a move to make."""
    waiting = tx.progress.aside.of_turn(agent.turn)
    move: Move
    if waiting is None or aside.with_news(tx):
        move = propose.next_turn(tx)
    elif waiting.due is None and tx.now >= waiting.since + waiting.move.wait:
        move = aside.take_up(tx, waiting)
    elif agent.sender and _may_resend(tx, waiting):
        move = moves.reconcile(aside.take_up(tx, waiting).tool)
    else:
        return False
    tx.set_next_move(move)
    wakeups.add_for_turn(tx.db, tx.run.id, agent.turn)
    return move.do in MADE_HERE and not move.wait


def _may_resend(tx: RunTransaction, waiting: WaitingCall) -> bool:
    """A person was asked about an idempotent call only because its agent was not there to make it again."""
    operation = operations.get(tx.db, waiting.sending.operation) if waiting.sending.in_doubt else None
    if operation is None or waiting.move.request is None or waiting.pending.is_resent:
        return False
    waiting.pending.is_resent = True
    tool = tx.contract.tools[operation.tool]
    return tool.in_agent and tool.recovery.idempotent


def _put_back(tx: RunTransaction, waiting: WaitingCall, receipt: Receipt) -> None:
    end_attempt(tx, receipt)
    operation = apply_receipt(tx, receipt, source="tool", final=False)
    if operation.outcome is None:
        release(tx, operation)
        waiting.go_back_to(moves.gate(operation.tool))
    else:
        waiting.note_reported(tx.now)
    wakeups.add(tx.db, tx.run.id)
