"""What every move of a session or a conversation ends with, and what some must wait for."""

from remit.ledger import operations, wakeups
from remit.runtime.core.attempt import MoveAttempt
from remit.runtime.core.pinning import pinned_tool, sender_for
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.dispatch import claim
from remit.runtime.lifecycle import aside, moves
from remit.runtime.lifecycle.outcomes import await_person
from remit.runtime.lifecycle.state_machine import next_work

BETWEEN_CALLS = ("propose", "check", *aside.OF_A_CALL)
LOOK_EVERY = 0.2  # seconds


def before_commit(attempt: MoveAttempt, tx: RunTransaction) -> None:
    if tx.run.tick == attempt.number or not tx.takes_calls_at_once:
        return
    if aside.is_at_agents_call(tx) and tx.run.executor.is_session and tx.run.move and tx.run.move.do == "dispatch":
        _hand_to_agent(attempt, tx)
    agent = attempt.agent
    rest(tx, agent_is_here=agent is not None and agent.asks_for(tx.progress.turns.pending) and not agent.is_allowed)
    if agent is not None and attempt.move.do == "gate" and agent.asks_for(attempt.progress.turns.pending):
        note_for_workflow(tx, agent.turn)
    elif agent is not None:
        wakeups.add(tx.db, tx.run.id)


def rest(tx: RunTransaction, *, agent_is_here: bool = False) -> None:
    """A session's calls are not queued, so when one is over or put aside there is nothing to do but wait."""
    aside.put_aside_if_waiting(tx, agent_is_here=agent_is_here)
    move = tx.run.move
    is_free = move is not None and move.do == "propose" and not move.wait and not tx.follows_steps
    if is_free and tx.run.executor.is_session and not tx.is_interrupted and not aside.with_news(tx):
        tx.set_next_move(aside.await_agent(tx))


def note_for_workflow(tx: RunTransaction, turn: int) -> None:
    """It sleeps through a call that a session makes, unless that call takes long or leaves something to do."""
    move = tx.run.move
    if move is not None and move.do == "propose" and move.wait and tx.progress.aside.of_turn(turn) is None:
        wakeups.clear_for_turn(tx.db, tx.run.id, turn)
    else:
        wakeups.add_for_turn(tx.db, tx.run.id, turn)


def hold_back(attempt: MoveAttempt) -> bool:
    """Before the run does anything but take calls, those under way are seen to their end, and the rest dropped."""
    progress, move = attempt.progress, attempt.move
    if not progress.aside.calls or (move.do in BETWEEN_CALLS and not progress.cleanup.is_running):
        return False
    with attempt.transaction_after_wait() as tx:
        if any(call.sender and not aside.has_news(tx, call) for call in tx.progress.aside.calls):
            tx.set_next_move(moves.waiting(move, LOOK_EVERY, move.summary))
        else:
            aside.drop_all(tx)
            tx.set_next_move(next_work(tx) if move.do == "enter" else move.after(0))
    return True


def _hand_to_agent(attempt: MoveAttempt, tx: RunTransaction) -> None:
    """Commits the intent along with the allow. Only the resend of a tool that Remit holds is left to a worker."""
    operation, agent, move = operations.get(tx.db, tx.progress.sending.operation), attempt.agent, tx.run.move
    assert operation is not None and move is not None
    tool = pinned_tool(tx.deps, operation)
    if agent is None or agent.sender is None or not agent.asks_for(tx.progress.turns.pending):
        if tool.in_agent:
            tx.set_next_move(await_person(tx, operation) if operation.outcome == "unknown" else next_work(tx))
    elif tool.in_agent or not move.wait:
        if instead := claim(attempt, tx, operation, sender_for(tx.deps, tool, operation), agent.sender):
            tx.set_next_move(instead)
        else:
            agent.claimed = operation
            aside.put_aside(tx, moves.reconcile(tool.name), tx.now + tool.recovery.timeout, agent.sender)
