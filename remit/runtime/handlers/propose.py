"""Getting the next proposal from the executor."""

from collections.abc import Callable
from typing import TypeVar

from remit.executors.failure import MOST_UNUSABLE, ModelFailure, UnusableReply
from remit.expressions import Failure
from remit.gate import arguments_from
from remit.ledger import requests, turns
from remit.model.decisions import Abstain, Ask, Call, Done
from remit.model.failure import Response
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.model.steps import CallTemplate, Work
from remit.model.turns import Feedback, ModelUse, Turn
from remit.runtime.core.attempt import Sight, Tick
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.briefing import brief
from remit.runtime.handlers.repeats import drop_if_premature, drop_repeats
from remit.runtime.lifecycle import idling
from remit.runtime.lifecycle.asking import ask, withdraw_requests
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.state_machine import end_stretch, onward, take_up

T = TypeVar("T")
MODEL_RETRY_AFTER = (1, 2, 5, 15, 30, 60)  # seconds


def propose(tick: Tick) -> None:
    if tick.run.executor == "steps":
        _propose_step(tick)
        return
    with tick.edit_awake() as edit:
        edit.then(_next_turn(edit))


def consult(tick: Tick) -> None:
    briefing = brief(tick)
    reply = with_model(tick, lambda: tick.services.model(tick.run.executor.removeprefix("model:")).propose(briefing))
    if reply is not None:
        with tick.edit() as edit:
            count_use(edit, reply.use)
            drop_repeats(edit, turns.enqueue(edit.db, edit.run.id, reply.proposals), reply.proposals)
            overspent = spending_reached(edit, exceeded=True)
            edit.then(respond(edit, overspent) if overspent else _next_turn(edit))


def with_model(tick: Tick, request: Callable[[], T]) -> T | None:
    """None when the model failed, in which case the run's next move is already chosen."""
    try:
        return request()
    except ModelFailure as failure:
        with tick.edit() as edit:
            failed, faults = edit.progress.setbacks, edit.progress.faults
            if failure.use is not None:
                count_use(edit, failure.use)
            edit.record("model-failure", error=str(failure), retryable=failure.retryable)
            if isinstance(failure, UnusableReply) and len(faults) + 1 < MOST_UNUSABLE:
                spent = spending_reached(edit)
                edit.progress.faults = [*faults, failure.fault]
                edit.then(respond(edit, spent) if spent else tick.move.model_copy(update={"wait": 0}))
            elif failure.retryable and failed < len(MODEL_RETRY_AFTER):
                edit.then(
                    tick.move.model_copy(update={"wait": max(MODEL_RETRY_AFTER[failed], failure.retry_after or 0)})
                )
                edit.progress.setbacks = failed + 1
            elif isinstance(failure, UnusableReply) and failure.refused and tick.move.do == "consult":
                declined = Trouble(cause="abstained", reason=str(failure), response=Response(action="stop"))
                edit.then(respond(edit, declined))
            else:
                edit.then(respond(edit, Trouble(cause="executor failure", reason=str(failure))))
        return None


def count_use(edit: Edit, use: ModelUse) -> None:
    progress = edit.progress
    progress.faults = []
    progress.priced = progress.cost is not None and use.dollars is not None
    progress.tokens += use.input_tokens + use.output_tokens
    progress.tokens_estimated |= use.estimated
    progress.dollars += use.dollars or 0
    edit.record("model", **use.model_dump())


def spending_reached(edit: Edit, *, exceeded: bool = False) -> Trouble | None:
    progress, budgets = edit.progress, edit.contract.budgets
    spending = [(progress.tokens, budgets.tokens, "tokens"), (progress.dollars, budgets.dollars, "dollars")]
    for used, allowed, unit in spending:
        if used > allowed or (used == allowed and not exceeded):
            return Trouble(cause="limit reached", reason=f"the model has used its {allowed:,} {unit}")
    return None


def fill_in(template: CallTemplate, sight: Sight) -> Call | Trouble:
    args = arguments_from(template.args, sight.contract.tools[template.tool], sight.scope)
    for name, value in args.items():
        if isinstance(value, Failure):
            reason = f"`{name}` for {template.tool} could not be worked out: {value.reason}"
            return Trouble(cause="tool failure", reason=reason)
    return Call(tool=template.tool, args=args)


def _propose_step(tick: Tick) -> None:
    step = tick.contract.steps[tick.progress.position]
    assert isinstance(step, Work) and step.calls
    template = step.calls[tick.progress.call]
    call = fill_in(template, tick.look(list(template.args.values())))
    with tick.edit() as edit:
        proposal = _out_of_proposals(edit) or call
        if isinstance(proposal, Trouble):
            edit.then(respond(edit, proposal))
            return
        edit.progress.proposals += 1
        take_up(edit, proposal)
        edit.then(onward(edit))


def _next_turn(edit: Edit) -> Move:
    progress, executor = edit.progress, edit.run.executor
    while (turn := turns.get(edit.db, edit.run.id, progress.turn + 1)) and turn.feedback is not None:
        progress.turn = turn.number  # a repeat, which has its answer already
    if turn is not None and isinstance(turn.proposal, Done):
        if executor.startswith("model:") and drop_if_premature(edit, turn):
            return _next_turn(edit)
        return _take_done(edit, turn, turn.proposal)
    if turn is None and executor.startswith("script"):
        end_stretch(edit)
        return onward(edit)
    if reason := idling.stalled(progress, edit.contract.budgets):
        return respond(edit, Trouble(cause="no progress", reason=reason))
    if turn is not None:
        trouble = None if isinstance(turn.proposal, Abstain) else _out_of_proposals(edit)
        return respond(edit, trouble) if trouble else _take(edit, turn)
    if not executor.startswith("model:"):
        return _wait_for_submission(edit)
    trouble = spending_reached(edit)
    return respond(edit, trouble) if trouble else Move(do="consult", summary=f"Ask {executor}")


def _take(edit: Edit, turn: Turn) -> Move:
    proposal = turn.proposal
    edit.progress.turn = turn.number
    idling.note_proposal(edit.progress, proposal.model_dump_json())
    take_up(edit, proposal, turn=turn.number)
    if isinstance(proposal, Abstain):
        edit.progress.account = proposal.text
        gave_up = Trouble(cause="abstained", reason="the executor declined to go on", response=Response(action="stop"))
        return respond(edit, gave_up, Feedback(status="ok"))
    if isinstance(proposal, Ask):
        unanswered = Feedback(status="dropped", message="Nobody will answer. Go on without it, or abstain.")
        return respond(edit, Trouble(cause="missing information", reason="the executor has a question"), unanswered)
    return onward(edit)


def _take_done(edit: Edit, turn: Turn, done: Done) -> Move:
    progress = edit.progress
    progress.turn, progress.account = turn.number, done.text or progress.account
    edit.record("proposal", by=edit.run.executor, proposal=done)
    if progress.task is not None:
        withdraw_requests(edit, "the executor said that it was done")
    end_stretch(edit)
    if progress.position < len(edit.contract.steps):
        turns.tell(edit.db, edit.run.id, turn.number, Feedback(status="ok", message="Remit takes the next steps."))
    else:
        progress.done_turn = turn.number
    return onward(edit)


def _out_of_proposals(edit: Edit) -> Trouble | None:
    allowed = edit.contract.budgets.proposals
    if edit.progress.proposals < allowed:
        return None
    return Trouble(cause="limit reached", reason=f"the executor has made its {allowed:,} proposals")


def _wait_for_submission(edit: Edit) -> Move:
    progress, contract = edit.progress, edit.contract
    task = requests.get(edit.db, progress.task) if progress.task else None
    if task is None or task.status != "open":
        who = "a person" if edit.run.executor == "human" else "an outside agent"
        text = f"{contract.title or contract.name}: waiting for {who} to do the work"
        task = ask(edit, "task", text, role=contract.owner, within=None)
        progress.task = task.id
    # The run's own deadline shortens this wait.
    return Move(do="propose", summary=f"Waiting for the executor: task {task.id}", wait=10**9, request=task.id)
