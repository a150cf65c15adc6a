"""Getting the next proposal from the executor."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import TypeVar

from remit.errors import UsageError
from remit.executors.failure import MOST_UNUSABLE, ModelFailure, UnusableReply
from remit.expressions import Failure
from remit.gate import arguments_from
from remit.ledger import requests, turns
from remit.model import events
from remit.model.base import JsonObject
from remit.model.calls import Backoff
from remit.model.conditions import Expr
from remit.model.decisions import Abstain, Ask, Call, Context, Done
from remit.model.failure import RunFailure
from remit.model.moves import Move
from remit.model.results import Given
from remit.model.steps import CallTemplate
from remit.model.turns import Feedback, ModelUse, Turn
from remit.runtime.core import budgets
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.briefing import brief
from remit.runtime.lifecycle import aside, handing_over, moves
from remit.runtime.lifecycle.asking import ask, withdraw_requests
from remit.runtime.lifecycle.executors import executor_of
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.proposals import drop_repeats, open_proposal
from remit.runtime.lifecycle.state_machine import next_work
from remit.runtime.lifecycle.steps import complete_assigned_steps

T = TypeVar("T")
MODEL_RETRY_AFTER = (1, 2, 5, 15, 30, 60)  # seconds


def propose(attempt: MoveAttempt) -> None:
    if template := executor_of(attempt).fixed_call(attempt.progress.place):
        call = fill_in(template, attempt.read_facts(list(template.args.values())))
        with attempt.transaction() as tx:
            tx.set_next_move(_take_call(tx, (tx.cleaning is None and _out_of_proposals(tx)) or call))
    else:
        with attempt.transaction_after_wait() as tx:
            tx.set_next_move(next_turn(tx))


def propose_ahead(tx: RunTransaction) -> None:
    """A step's call that is filled in from the inputs alone needs no move, and so no commit, of its own."""
    run, progress = tx.run, tx.progress
    if run.move != moves.propose() or run.state != "executing" or tx.takes_calls_at_once or tx.cleaning is not None:
        return
    if tx.is_interrupted or progress.workflow.reset or progress.backoff.not_before is not None:
        return
    template = executor_of(tx).fixed_call(progress.place)
    if template is None or not all(_needs_only(run.inputs, one) for one in template.args.values()):
        return
    context = Context(inputs=run.inputs, now=datetime.now(UTC), principal=run.principal)
    call = fill_in(template, FactSnapshot(run, tx.contract, {}, context))
    if isinstance(call, Call) and not _out_of_proposals(tx):  # a failure is left to the move
        tx.set_next_move(_take_call(tx, call))


def _needs_only(inputs: JsonObject, expression: Expr) -> bool:
    return not (expression.facts or expression.uses) and set(expression.inputs) <= inputs.keys()


def consult(attempt: MoveAttempt) -> None:
    briefing, name = brief(attempt), attempt.run.executor.model
    assert name is not None
    reply = with_model(attempt, lambda: attempt.deps.model(name).propose(briefing))
    if reply is not None:
        with attempt.transaction() as tx:
            count_use(tx, reply.use)
            drop_repeats(tx, turns.enqueue(tx.db, tx.run.id, reply.proposals), reply.proposals)
            overspent = spending_reached(tx, exceeded=True)
            tx.set_next_move(apply_failure_policy(tx, overspent) if overspent else next_turn(tx))


def with_model(attempt: MoveAttempt, request: Callable[[], T]) -> T | None:
    """None when the model failed, in which case the run's next move is already chosen."""
    try:
        return request()
    except ModelFailure as failure:
        with attempt.transaction() as tx:
            failed, faults = tx.progress.backoff.consecutive_failures, tx.progress.spending.faults
            if failure.use is not None:
                count_use(tx, failure.use)
            tx.record(events.ModelFailed(error=str(failure), retryable=failure.retryable))
            if isinstance(failure, UnusableReply) and len(faults) + 1 < MOST_UNUSABLE:
                spent = spending_reached(tx)
                tx.progress.spending.note_faults([*faults, failure.fault])
                tx.set_next_move(apply_failure_policy(tx, spent) if spent else attempt.move.after(0))
            elif failure.retryable and failed < len(MODEL_RETRY_AFTER):
                again = attempt.move.after(max(MODEL_RETRY_AFTER[failed], failure.retry_after or 0))
                tx.set_next_move(again, Backoff(consecutive_failures=failed + 1))
            elif isinstance(failure, UnusableReply) and failure.refused and attempt.move.do == "consult":
                tx.set_next_move(apply_failure_policy(tx, RunFailure.stop("abstained", str(failure))))
            else:
                tx.set_next_move(apply_failure_policy(tx, RunFailure(cause="executor failure", reason=str(failure))))
        return None


def count_use(tx: RunTransaction, use: ModelUse) -> None:
    tx.progress.spending.count_use(use)
    budgets.charge(tx, "tokens", use.input_tokens + use.output_tokens)
    budgets.charge(tx, "dollars", use.dollars or 0)
    tx.record(events.ModelUsed(**dict(use)))


def spending_reached(tx: RunTransaction, *, exceeded: bool = False) -> RunFailure | None:
    units: tuple[budgets.Spent, ...] = ("tokens", "dollars")
    for unit in units:
        allowance = budgets.tightest(tx.db, tx.lineage, unit)
        if allowance.left < 0 or (allowance.left == 0 and not exceeded):
            return _used_up(tx, allowance, "the model has used", unit)
    return None


def _used_up(tx: RunTransaction, allowance: budgets.Allowance, own_words: str, unit: str) -> RunFailure:
    if allowance.rule is not None:
        return RunFailure(cause="limit reached", reason=f"the run has used its {unit}: {allowance.rule}")
    who = own_words if allowance.spec == tx.run.spec else f"`{allowance.spec}`, with the runs below it, has used"
    return RunFailure(cause="limit reached", reason=f"{who} its {allowance.whole:,} {unit}")


def fill_in(template: CallTemplate, snapshot: FactSnapshot) -> Call | RunFailure:
    args = arguments_from(template.args, snapshot.contract.tools[template.tool], snapshot.scope)
    for name, value in args.items():
        if isinstance(value, Failure):
            reason = f"`{name}` for {template.tool} could not be worked out: {value.reason}"
            return RunFailure(cause="tool failure", reason=reason)
    return Call(tool=template.tool, args=args)


def _take_call(tx: RunTransaction, call: Call | RunFailure) -> Move:
    if isinstance(call, RunFailure):
        return apply_failure_policy(tx, call)
    budgets.count_proposal(tx)
    open_proposal(tx, call)
    return next_work(tx)


def next_turn(tx: RunTransaction) -> Move:
    if waiting := aside.with_news(tx):
        return aside.take_up(tx, waiting)
    turn = executor_of(tx).next(tx)
    if isinstance(turn, Turn) and isinstance(turn.proposal, Done):
        return _take_done(tx, turn, turn.proposal)
    if turn == "exhausted":
        if owed := handing_over.due(tx.contract, tx.progress.place):
            return _take_silence(tx, owed[0].name)
        complete_assigned_steps(tx)
        return next_work(tx)
    if reason := tx.progress.idling.stalled(tx.contract, len(tx.progress.aside.calls)):
        return apply_failure_policy(tx, RunFailure(cause="no progress", reason=reason))
    if isinstance(turn, Turn):
        failure = None if isinstance(turn.proposal, Abstain) else _out_of_proposals(tx)
        return apply_failure_policy(tx, failure) if failure else _take_turn(tx, turn)
    if turn == "await submission":
        return _wait_for_submission(tx)
    failure = spending_reached(tx)
    return apply_failure_policy(tx, failure) if failure else moves.consult(tx.run.executor)


def _take_turn(tx: RunTransaction, turn: Turn) -> Move:
    progress, proposal = tx.progress, turn.proposal
    progress.turns.take(turn.number, proposal.text if isinstance(proposal, Abstain) else "")
    budgets.count_proposal(tx)
    progress.aside.note_activity(tx.now)
    progress.idling.note_proposal(proposal.model_dump_json())
    open_proposal(tx, proposal, turn=turn.number)
    if isinstance(proposal, Abstain):
        return apply_failure_policy(
            tx, RunFailure.stop("abstained", "the executor declined to go on"), Feedback(status="ok")
        )
    if isinstance(proposal, Ask):
        question = RunFailure(cause="missing information", reason="the executor has a question")
        unanswered = Feedback(status="dropped", message="Nobody will answer. Go on without it, or abstain.")
        return apply_failure_policy(tx, question, unanswered)
    return next_work(tx)


def _take_done(tx: RunTransaction, turn: Turn, done: Done) -> Move:
    progress = tx.progress
    progress.turns.take(turn.number, done.text)
    tx.record(events.Proposed(by=tx.run.executor, proposal=done))
    if reason := aside.why_not_done(tx):
        turns.tell(tx.db, tx.run.id, turn.number, Feedback(status="unmet", message=f"Not done: {reason}."))
        return next_work(tx)
    try:
        given = handing_over.handed_over(tx, done)
    except UsageError as error:
        return _refuse_results(tx, turn, error)
    if progress.turns.task is not None:
        withdraw_requests(tx, "the executor said that it was done")
    _complete(tx, given)
    if progress.place.position < len(tx.contract.steps):
        turns.tell(tx.db, tx.run.id, turn.number, Feedback(status="ok", message="Remit takes the next steps."))
    else:
        progress.turns.await_verdict(turn.number)
    return next_work(tx)


def _complete(tx: RunTransaction, given: Mapping[int, Given]) -> None:
    for position, results in given.items():
        handing_over.keep(tx, position, results)
        tx.progress.idling.note_evidence(["results", position])
    if given:
        tx.progress.place.assign(max(given))
    complete_assigned_steps(tx)


def _refuse_results(tx: RunTransaction, turn: Turn, error: UsageError) -> Move:
    """It counts as a proposal, so that an executor which never gets it right is stopped."""
    why = "; ".join(filter(None, [error.message, error.help]))
    tx.record(events.ResultsRefused(why=why))
    turns.tell(tx.db, tx.run.id, turn.number, Feedback(status="denied", message=f"Not done: {why}."))
    tx.progress.idling.note_proposal(turn.proposal.model_dump_json())
    if reason := tx.progress.idling.stalled(tx.contract):
        return apply_failure_policy(tx, RunFailure(cause="no progress", reason=f"{reason}; at the last, {why}"))
    if failure := _out_of_proposals(tx):
        return apply_failure_policy(tx, failure)
    budgets.count_proposal(tx)
    return next_work(tx)


def _take_silence(tx: RunTransaction, owed: str) -> Move:
    """A script has run out at a step that gives a result."""
    last = turns.get(tx.db, tx.run.id, tx.progress.turns.last)
    told = last.feedback if last and isinstance(last.proposal, Done) else None
    why = f". {told.message}" if told and told.status == "denied" else ""
    reason = f"the script ended without giving the result `{owed}`{why}"
    return apply_failure_policy(tx, RunFailure(cause="failed step", reason=reason))


def _out_of_proposals(tx: RunTransaction) -> RunFailure | None:
    budgets.hold(tx, "proposals")
    allowance = budgets.tightest(tx.db, tx.lineage, "proposals")
    return None if allowance.left > 0 else _used_up(tx, allowance, "the executor has made", "proposals")


def _wait_for_submission(tx: RunTransaction) -> Move:
    progress, contract = tx.progress, tx.contract
    closes_at = aside.closing_time(tx)
    if closes_at is not None and tx.now >= closes_at:
        return _close(tx)
    if tx.takes_calls_at_once and (tx.run.executor.is_session or tx.run.parent_id is None):
        return aside.await_agent(tx)  # a task would only fill its owner's inbox
    task = requests.get(tx.db, progress.turns.task) if progress.turns.task else None
    if task is None or task.status != "open":
        text = f"{contract.title or contract.name}: waiting for {tx.run.executor.label} to do the work"
        wanted = handing_over.asking_for(handing_over.due(contract, progress.place))
        task = ask(tx, "task", text, role=contract.owner, within=None, args=wanted)
        progress.turns.work_under(task.id)
    move = moves.propose(task=task)
    return move.after(min(move.wait, aside.await_agent(tx).wait))


def _close(tx: RunTransaction) -> Move:
    """Nobody is there to be told what is unmet, or to give a result."""
    progress = tx.progress
    tx.record(events.WentIdle())
    progress.aside.note_activity(tx.now)
    withdraw_requests(tx, "the conversation closed")
    if owed := handing_over.due(tx.contract, progress.place):
        reason = f"the conversation went idle without giving the result `{owed[0].name}`"
        return apply_failure_policy(tx, RunFailure.stop("abstained", reason))
    progress.idling.warn()
    complete_assigned_steps(tx)
    return next_work(tx)
