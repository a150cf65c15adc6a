"""Letting a run take other calls while one waits for a person, a lease or its own tool.

A run makes its moves for one call at a time. In a session or a conversation, a call that has to wait is put aside with
its next move, and is taken up again when it has news.
"""

from remit.ledger import operations, requests
from remit.model.calls import WaitingCall
from remit.model.decisions import Call
from remit.model.durations import ends
from remit.model.moves import Move
from remit.model.turns import Feedback
from remit.runtime.core.processes import provably_dead, this_process
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle import moves, suspended
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.outcomes import take_in
from remit.runtime.lifecycle.proposals import close_proposal
from remit.runtime.lifecycle.reservations import release_reservations
from remit.runtime.lifecycle.state_machine import next_work

OF_A_CALL = ("gate", "dispatch", "reconcile", "collect")
LOOK_EVERY = 1  # seconds, for the death of a process that is making a call
LEFT = Feedback(status="dropped", message="The run went on without this call.")
UNKNOWN = Feedback(status="unknown", message="Nobody knows whether it happened.")


def is_at_agents_call(tx: RunTransaction) -> bool:
    """Whether the next move is about one call of the agent's, and nothing holds up the whole run."""
    progress, move, pending = tx.progress, tx.run.move, tx.progress.turns.pending
    if not tx.takes_calls_at_once or move is None or move.do not in OF_A_CALL or pending is None:
        return False
    is_held_up = progress.failures.asked_about or progress.failures.ending or progress.cleanup.is_running
    return pending.turn is not None and isinstance(pending.proposal, Call) and not is_held_up


def put_aside_if_waiting(tx: RunTransaction, *, agent_is_here: bool = False) -> None:
    """A session's call is gated only while its agent asks for it, unless it is in doubt."""
    if not is_at_agents_call(tx):
        return
    move, sending = tx.run.move, tx.progress.sending
    assert move is not None
    if tx.run.executor.is_session and move.do == "gate" and not sending.in_doubt:
        if move.wait or not agent_is_here:
            waiting_since = sending.lease_since
            release_reservations(tx)  # its agent may never come back
            if waiting_since is not None:
                sending.wait_for_lease(waiting_since)
            put_aside(tx, move, None)
    elif move.wait:
        put_aside(tx, move, tx.now + move.wait)


def put_aside(tx: RunTransaction, move: Move, due: float | None, sender: str | None = None) -> None:
    tx.progress.put_aside(move, due, sender, tx.now)
    tx.set_next_move(next_work(tx))


def with_news(tx: RunTransaction) -> WaitingCall | None:
    return next((call for call in tx.progress.aside.calls if has_news(tx, call)), None)


def has_news(tx: RunTransaction, call: WaitingCall) -> bool:
    if call.due is None:
        return False
    if tx.now >= call.due or (call.sender not in (None, this_process()) and provably_dead(call.sender or "")):
        return True
    if call.move.suspended:
        return suspended.covering(tx, call.move.tool) is None
    request = requests.get(tx.db, call.move.request) if call.move.request else None
    return request is not None and request.status != "open"


def take_up(tx: RunTransaction, call: WaitingCall) -> Move:
    tx.progress.take_up(call, tx.now)
    tx.keep_backoff(call.backoff)
    return call.move.after(0)


def await_agent(tx: RunTransaction) -> Move:
    """Until a call comes, one that waits is due, or the conversation closes."""
    aside = tx.progress.aside
    times = [call.due for call in aside.calls if call.due is not None]
    times += [tx.now + LOOK_EVERY] if any(call.sender for call in aside.calls) else []
    times += filter(None, [closing_time(tx)])
    asked = next((call.move for call in aside.calls if call.move.awaits_person), None)
    return moves.await_agent(min(times) - tx.now if times else None, asked, idle=not aside.is_busy)


def closing_time(tx: RunTransaction) -> float | None:
    """A conversation stays open for a call that waits, and for as long as an approval can still be used."""
    aside = tx.progress.aside
    if not tx.contract.is_conversation or any(call.due is not None for call in aside.calls):
        return None
    if aside.active_at is None:
        aside.note_activity(tx.now)
    idle_at = ends(tx.contract.budgets.idle_seconds, aside.active_at or 0)
    return max([idle_at, *(call.pending.votes_expire for call in aside.calls)])


def why_not_done(tx: RunTransaction) -> str | None:
    if not tx.takes_calls_at_once:
        return None
    asked = (one for one in requests.open_below(tx.db, tx.run) if one.id != tx.progress.turns.task)
    if request := next(asked, None):
        return f"a person has yet to decide {request.id}"
    return "a call is not over yet" if any(call.due is not None for call in tx.progress.aside.calls) else None


def drop_all(tx: RunTransaction) -> None:
    """The run goes on without them. One that may have happened keeps its leases, and a person is asked."""
    progress = tx.progress
    own = progress.turns.close(), progress.sending
    for call in progress.aside.calls:
        progress.take_up(call, tx.now)
        request = requests.get(tx.db, call.move.request) if call.move.request else None
        if request is not None and (request.status, request.kind) == ("open", "approval"):
            close(tx, request, "void", "the run went on without the call")
        operation = operations.get(tx.db, call.sending.operation) if call.sending.operation else None
        if operation is not None and operation.outcome == "committed":
            take_in(tx, operation)
        else:
            is_doubted = operation is not None and operation.outcome == "unknown" and operation.kind != "read"
            close_proposal(tx, UNKNOWN if is_doubted else LEFT)
        release_reservations(tx)
    progress.go_back_to(*own)
