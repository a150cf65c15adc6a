"""Getting the next proposal from the executor."""

from collections.abc import Callable
from typing import TypeVar

from remit.executors.failure import MOST_UNUSABLE, ModelFailure, UnusableReply
from remit.expressions import Failure
from remit.gate import arguments_from
from remit.ledger import requests, turns
from remit.model import events
from remit.model.decisions import Abstain, Ask, Call, Done
from remit.model.failure import Response
from remit.model.moves import Move
from remit.model.progress import RunFailure
from remit.model.steps import CallTemplate, Work
from remit.model.turns import Feedback, ModelUse, Turn
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.handlers.briefing import brief
from remit.runtime.handlers.repeats import drop_if_premature, drop_repeats
from remit.runtime.lifecycle import idling
from remit.runtime.lifecycle.asking import ask, withdraw_requests
from remit.runtime.lifecycle.failures import apply_failure_policy
from remit.runtime.lifecycle.state_machine import complete_assigned_steps, next_work, open_proposal

T = TypeVar("T")
MODEL_RETRY_AFTER = (1, 2, 5, 15, 30, 60)  # seconds


def propose(attempt: MoveAttempt) -> None:
    if attempt.run.executor == "steps":
        _propose_step(attempt)
        return
    with attempt.transaction_after_wait() as tx:
        tx.set_next_move(_next_turn(tx))


def consult(attempt: MoveAttempt) -> None:
    briefing = brief(attempt)
    reply = with_model(
        attempt, lambda: attempt.deps.model(attempt.run.executor.removeprefix("model:")).propose(briefing)
    )
    if reply is not None:
        with attempt.transaction() as tx:
            count_use(tx, reply.use)
            drop_repeats(tx, turns.enqueue(tx.db, tx.run.id, reply.proposals), reply.proposals)
            overspent = spending_reached(tx, exceeded=True)
            tx.set_next_move(apply_failure_policy(tx, overspent) if overspent else _next_turn(tx))


def with_model(attempt: MoveAttempt, request: Callable[[], T]) -> T | None:
    """None when the model failed, in which case the run's next move is already chosen."""
    try:
        return request()
    except ModelFailure as failure:
        with attempt.transaction() as tx:
            failed, faults = tx.progress.setbacks, tx.progress.faults
            if failure.use is not None:
                count_use(tx, failure.use)
            tx.record(events.ModelFailed(error=str(failure), retryable=failure.retryable))
            if isinstance(failure, UnusableReply) and len(faults) + 1 < MOST_UNUSABLE:
                spent = spending_reached(tx)
                tx.progress.faults = [*faults, failure.fault]
                tx.set_next_move(
                    apply_failure_policy(tx, spent) if spent else attempt.move.model_copy(update={"wait": 0})
                )
            elif failure.retryable and failed < len(MODEL_RETRY_AFTER):
                tx.set_next_move(
                    attempt.move.model_copy(update={"wait": max(MODEL_RETRY_AFTER[failed], failure.retry_after or 0)})
                )
                tx.progress.setbacks = failed + 1
            elif isinstance(failure, UnusableReply) and failure.refused and attempt.move.do == "consult":
                declined = RunFailure(cause="abstained", reason=str(failure), response=Response(action="stop"))
                tx.set_next_move(apply_failure_policy(tx, declined))
            else:
                tx.set_next_move(apply_failure_policy(tx, RunFailure(cause="executor failure", reason=str(failure))))
        return None


def count_use(tx: RunTransaction, use: ModelUse) -> None:
    progress = tx.progress
    progress.faults = []
    progress.priced = progress.cost is not None and use.dollars is not None
    progress.tokens += use.input_tokens + use.output_tokens
    progress.tokens_estimated |= use.estimated
    progress.dollars += use.dollars or 0
    tx.record(events.ModelUsed(**use.model_dump()))


def spending_reached(tx: RunTransaction, *, exceeded: bool = False) -> RunFailure | None:
    progress, budgets = tx.progress, tx.contract.budgets
    spending = [(progress.tokens, budgets.tokens, "tokens"), (progress.dollars, budgets.dollars, "dollars")]
    for used, allowed, unit in spending:
        if used > allowed or (used == allowed and not exceeded):
            return RunFailure(cause="limit reached", reason=f"the model has used its {allowed:,} {unit}")
    return None


def fill_in(template: CallTemplate, snapshot: FactSnapshot) -> Call | RunFailure:
    args = arguments_from(template.args, snapshot.contract.tools[template.tool], snapshot.scope)
    for name, value in args.items():
        if isinstance(value, Failure):
            reason = f"`{name}` for {template.tool} could not be worked out: {value.reason}"
            return RunFailure(cause="tool failure", reason=reason)
    return Call(tool=template.tool, args=args)


def _propose_step(attempt: MoveAttempt) -> None:
    step = attempt.contract.steps[attempt.progress.position]
    assert isinstance(step, Work) and step.calls
    template = step.calls[attempt.progress.call]
    call = fill_in(template, attempt.read_facts(list(template.args.values())))
    with attempt.transaction() as tx:
        proposal = _out_of_proposals(tx) or call
        if isinstance(proposal, RunFailure):
            tx.set_next_move(apply_failure_policy(tx, proposal))
            return
        tx.progress.proposals += 1
        open_proposal(tx, proposal)
        tx.set_next_move(next_work(tx))


def _next_turn(tx: RunTransaction) -> Move:
    progress, executor = tx.progress, tx.run.executor
    while (turn := turns.get(tx.db, tx.run.id, progress.turn + 1)) and turn.feedback is not None:
        progress.turn = turn.number  # a repeat, which has its answer already
    if turn is not None and isinstance(turn.proposal, Done):
        if executor.startswith("model:") and drop_if_premature(tx, turn):
            return _next_turn(tx)
        return _take_done(tx, turn, turn.proposal)
    if turn is None and executor.startswith("script"):
        complete_assigned_steps(tx)
        return next_work(tx)
    if reason := idling.stalled(progress, tx.contract.budgets):
        return apply_failure_policy(tx, RunFailure(cause="no progress", reason=reason))
    if turn is not None:
        failure = None if isinstance(turn.proposal, Abstain) else _out_of_proposals(tx)
        return apply_failure_policy(tx, failure) if failure else _take(tx, turn)
    if not executor.startswith("model:"):
        return _wait_for_submission(tx)
    failure = spending_reached(tx)
    return apply_failure_policy(tx, failure) if failure else Move(do="consult", summary=f"Ask {executor}")


def _take(tx: RunTransaction, turn: Turn) -> Move:
    proposal = turn.proposal
    tx.progress.turn = turn.number
    idling.note_proposal(tx.progress, proposal.model_dump_json())
    open_proposal(tx, proposal, turn=turn.number)
    if isinstance(proposal, Abstain):
        tx.progress.account = proposal.text
        gave_up = RunFailure(
            cause="abstained", reason="the executor declined to go on", response=Response(action="stop")
        )
        return apply_failure_policy(tx, gave_up, Feedback(status="ok"))
    if isinstance(proposal, Ask):
        unanswered = Feedback(status="dropped", message="Nobody will answer. Go on without it, or abstain.")
        return apply_failure_policy(
            tx, RunFailure(cause="missing information", reason="the executor has a question"), unanswered
        )
    return next_work(tx)


def _take_done(tx: RunTransaction, turn: Turn, done: Done) -> Move:
    progress = tx.progress
    progress.turn, progress.account = turn.number, done.text or progress.account
    tx.record(events.Proposed(by=tx.run.executor, proposal=done))
    if progress.task is not None:
        withdraw_requests(tx, "the executor said that it was done")
    complete_assigned_steps(tx)
    if progress.position < len(tx.contract.steps):
        turns.tell(tx.db, tx.run.id, turn.number, Feedback(status="ok", message="Remit takes the next steps."))
    else:
        progress.done_turn = turn.number
    return next_work(tx)


def _out_of_proposals(tx: RunTransaction) -> RunFailure | None:
    allowed = tx.contract.budgets.proposals
    if tx.progress.proposals < allowed:
        return None
    return RunFailure(cause="limit reached", reason=f"the executor has made its {allowed:,} proposals")


def _wait_for_submission(tx: RunTransaction) -> Move:
    progress, contract = tx.progress, tx.contract
    task = requests.get(tx.db, progress.task) if progress.task else None
    if task is None or task.status != "open":
        who = "a person" if tx.run.executor == "human" else "an outside agent"
        text = f"{contract.title or contract.name}: waiting for {who} to do the work"
        task = ask(tx, "task", text, role=contract.owner, within=None)
        progress.task = task.id
    # The run's own deadline shortens this wait.
    return Move(do="propose", summary=f"Waiting for the executor: task {task.id}", wait=10**9, request=task.id)
