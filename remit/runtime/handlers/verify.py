"""Deciding whether a run is done: expressions first, then judges, then Remit's own closing calls."""

from remit.ledger import turns
from remit.model.failure import Response
from remit.model.moves import Move
from remit.model.progress import Trouble
from remit.model.turns import Feedback, GoalState
from remit.runtime.core.attempt import Sight, Tick, expressions_of
from remit.runtime.core.transaction import Edit
from remit.runtime.handlers.briefing import brief
from remit.runtime.handlers.finish import end
from remit.runtime.handlers.propose import count_use, fill_in, spending_reached, with_model
from remit.runtime.lifecycle import conditions, idling, staleness
from remit.runtime.lifecycle.asking import ask, awaiting
from remit.runtime.lifecycle.failures import respond
from remit.runtime.lifecycle.state_machine import after, give_floor, onward, take_up
from remit.verifier import Verdict, goal_expressions, verify


def verify_goals(tick: Tick) -> None:
    contract, progress = tick.contract, tick.progress
    sight = tick.look(
        [
            *goal_expressions(contract),
            *(output.value for output in contract.outputs),
            *(value for goal in contract.goals if goal.closing for value in goal.closing.args.values()),
            *expressions_of(conditions.unseen_assumptions(contract, progress).values()),
            *expressions_of(staleness.lasting(contract, progress)),
        ]
    )
    verdict = verify(contract, sight.facts, sight.context, progress.judgements)
    with tick.edit() as edit:
        edit.record("verification", facts=sight.facts, context=sight.context, **verdict.model_dump())
        edit.progress.goals = verdict.goals
        trouble = conditions.conflict(sight) or conditions.note_assumptions(sight, edit.progress, last_chance=True)
        edit.then(respond(edit, trouble) if trouble else _conclude(edit, sight, verdict))


def judge(tick: Tick) -> None:
    index, name = tick.progress.judging, _judging_model(tick.run.executor, tick.services.settings.judge)
    assert index is not None and name is not None
    briefing, goal = brief(tick), tick.contract.goals[index]
    judgement = with_model(tick, lambda: tick.services.model(name).judge(goal.text, briefing))
    if judgement is not None:
        with tick.edit() as edit:
            assert judgement.use is not None
            count_use(edit, judgement.use)
            edit.progress.judgements[index] = judgement
            edit.record("judgement", goal=goal.text, met=judgement.met, reason=judgement.reason, by=judgement.by)
            edit.then(onward(edit))


def _conclude(edit: Edit, sight: Sight, verdict: Verdict) -> Move | None:
    contract, progress = edit.contract, edit.progress
    to_close = [
        index
        for index, goal in enumerate(contract.goals)
        if goal.closing and verdict.goals[index].status == "unmet" and index not in progress.closed
    ]
    others = {index: state for index, state in enumerate(verdict.goals) if index not in to_close}
    if unmet := [state for state in others.values() if state.status == "unmet"]:
        return reject(edit, unmet)
    if unknown := [*(_described(state) for state in others.values() if state.status == "unknown"), *verdict.faults]:
        edit.run.verification = "escalated"
        return respond(
            edit, Trouble(cause="unverifiable", reason="; ".join(unknown), response=Response(action="escalate"))
        )
    if stale := staleness.stale_at_exit(sight, progress):
        edit.run.verification = "escalated" if stale.cause == "unverifiable" else "rejected"
        return respond(edit, stale)

    accepted = contract.budgets.accept_provisional
    for index, state in others.items():
        if state.status == "unjudged" or (state.status == "provisional" and not accepted):
            return _have_judged(edit, sight, index, state)
    if progress.provisional and not accepted:
        return _have_judged(edit, sight, None, None)

    if to_close:
        template = contract.goals[to_close[0]].closing
        assert template is not None
        call = fill_in(template, sight)
        if isinstance(call, Trouble):
            return respond(edit, call)
        take_up(edit, call, closing=True).goal = to_close[0]
        return onward(edit)

    assert verdict.result in ("verified", "provisional")
    edit.run.verification = "provisional" if progress.provisional else verdict.result
    edit.run.outputs = verdict.outputs
    _answer_done(edit, Feedback(status="ok", message=f"The goals are met: {edit.run.verification}."))
    end(edit, None, sight)
    return None


def reject(edit: Edit, unmet: list[GoalState]) -> Move:
    """An executor that can react is told what is unmet, once for each time that it has learned something."""
    progress, executor = edit.progress, edit.run.executor
    edit.run.verification = "rejected"
    reason = "; ".join(_described(state) for state in unmet)
    _answer_done(edit, Feedback(status="unmet", message=f"Not done: {reason}."))
    has_more = executor != "steps" and (
        not executor.startswith("script") or turns.count(edit.db, edit.run.id) > progress.turn
    )
    if has_more and not progress.warned and any(rule.kind == "may" for rule in edit.contract.rules):
        idling.note_proposal(progress, "done")
        progress.warned, progress.idle = True, 0
        give_floor(edit, progress.position)
        return after(f"Not done: {len(unmet)} unmet", onward(edit))
    return respond(edit, Trouble(cause="verification failure", reason=reason))


def _have_judged(edit: Edit, sight: Sight, index: int | None, state: GoalState | None) -> Move:
    """Of goal `index`; or, with none, of the steps whose results are provisional."""
    contract, progress = edit.contract, edit.progress
    progress.judging, edit.run.verification = index, "escalated"
    role = None if index is None else contract.goals[index].judge
    model = _judging_model(edit.run.executor, edit.services.settings.judge)
    if state is not None and state.status == "unjudged" and role is None and model and not spending_reached(edit):
        return Move(do="judge", summary=f"Ask {model} to judge a goal")
    steps = ", ".join(str(position) for position in progress.provisional)
    request = ask(
        edit,
        "judgement",
        f"Is this so? {state.text}" if state else f"Only a model has judged the result of step {steps}. Accept it?",
        role=role or contract.owner,
        within=contract.budgets.approval_seconds,
        claim=(state and state.reason) or progress.account,
        facts=sight.public_facts,
    )
    return awaiting(edit, request)


def _judging_model(executor: str, configured: str | None) -> str | None:
    return configured or (executor.removeprefix("model:") if executor.startswith("model:") else None)


def _answer_done(edit: Edit, feedback: Feedback) -> None:
    if edit.progress.done_turn is not None:
        turns.tell(edit.db, edit.run.id, edit.progress.done_turn, feedback)
        edit.progress.done_turn = None


def _described(state: GoalState) -> str:
    status = "is unmet" if state.status == "unmet" else "could not be checked"
    return f"`{state.text}` {status}" + (f" ({state.reason})" if state.reason else "")
