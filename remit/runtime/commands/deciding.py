"""Writing a person's decision to the ledger. Only a door that knows the person calls this."""

import json
import time
from collections.abc import Mapping

from remit.errors import NotAllowed, NotFound, UsageError
from remit.gate import InvalidArguments, parse_inputs
from remit.gate.results import named_in, parse_results
from remit.ledger import Db, operations, requests, turns, wakeups
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject, Value
from remit.model.decisions import Call, Done
from remit.model.moves import Receipt
from remit.model.people import Actor, Verb, Vote, check_text
from remit.model.settings import Settings
from remit.model.steps import AskRole
from remit.runtime.commands.answers import verb_of_answer
from remit.runtime.commands.prechecks import why_denied
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import roles_awaited, roles_of, same_person, still_needed, still_standing
from remit.runtime.core.processes import still_running
from remit.runtime.core.transaction import RunTransaction, find_run, transaction_in
from remit.runtime.lifecycle import handing_over, notifying
from remit.runtime.lifecycle.asking import close
from remit.runtime.lifecycle.outcomes import apply_receipt, mark_absent

COMMANDS = ("approve", "reject", "answer")  # every other verb goes through `resolve`


class Choice(Value):
    verb: Verb
    text: str | None = None  # the answer, or a reason
    edits: JsonObject = {}  # of an approval's arguments
    result: Json = None  # with `happened`: the receipt, which an undo may need
    results: JsonObject = {}  # that a task gives, by name. Without them, they are read from `text`.


def command_of(verb: str) -> str:
    """The name of its command, and of its signal."""
    return verb if verb in COMMANDS else "resolve"


def find_request(db: Db, request_id: str) -> Request:
    request = requests.get(db, request_id) if request_id.isprintable() else None
    if request is None:
        raise NotFound(f"there is no request `{request_id}`", help="`remit inbox` lists those that are open")
    return request


def decide(deps: Dependencies, request_id: str, actor: Actor, choice: Choice) -> Request:
    """A decision that is refused is recorded too, and the request stays open."""
    check_text(choice.text or "")
    denial = why_edit_is_denied(deps, request_id, actor, choice)
    with deps.ledger.writing() as db, transaction_in(deps, db, find_request(db, request_id).run_id) as tx:
        try:
            return decide_in(tx, request_id, actor, choice, at=tx.now, denial=denial)
        except (NotAllowed, UsageError) as error:
            refusal = error
            tx.record(events.DecisionRefused(request=request_id, person=actor, verb=choice.verb, why=error.message))
    raise refusal


def why_edit_is_denied(deps: Dependencies, request_id: str, actor: Actor, choice: Choice) -> str | None:
    """It reads facts, so it comes before the transaction. What else is wrong with the decision is found in that."""
    if not choice.edits:
        return None
    with deps.ledger.reading() as db:
        request = find_request(db, request_id)
        run = find_run(db, request.run_id)
    if request.kind != "approval" or request.tool is None or why_not(deps.settings, run, request, actor, time.time()):
        return None
    edited = {**request.args, **choice.edits}
    return None if edited == request.args else why_denied(deps, run, Call(tool=request.tool, args=edited))


def decide_in(
    tx: RunTransaction, request_id: str, actor: Actor, choice: Choice, *, at: float, denial: str | None
) -> Request:
    """Within a transaction on its run. `at` is when the person decided, which for a signal can be well before now."""
    request = find_request(tx.db, request_id)  # now that nobody else can change it
    _decide(tx, request, actor, choice, at, denial)
    return request


def why_not(settings: Settings, run: Run, request: Request, actor: Actor, now: float) -> str | None:
    """Why this person can't decide this request, if they can't."""
    if request.status != "open":
        return f"it is {request.status}" + (f" by {request.decided_by}" if request.decided_by else "")
    if request.deadline is not None and now >= request.deadline:
        return "it has expired"
    if run.cancel and request.kind != "unknown-outcome":
        return "its run is being cancelled"
    vote = _vote(settings, run, request, actor, now)
    if request.kind == "approval":
        if any(same_person(actor.name, earlier.person) for earlier in request.votes):
            return f"{actor.name} has approved it already, and nobody counts twice"
        needed = still_needed(request.approvers, request.votes)
        if len(still_needed(request.approvers, [*request.votes, vote])) < len(needed):
            return None
        # With no approvers, the contract permits the call: it is a repeat, or may be ahead of a wait.
        impartial = not (vote.requester or _is_involved(run, actor))
        if not request.approvers and impartial and (actor.operator or request.role in vote.roles):
            return None
        if vote.requester:
            return f"{actor.name} started the run, and can't approve its actions"
        if _is_involved(run, actor):
            return f"{actor.name} amended, retried or migrated the run, or proposed its calls, and can't approve them"
        awaited = sorted({seat.role or run.principal for seat in needed}) or [request.role or "an operator"]
        return f"it needs {' or '.join(awaited)}"
    if request.is_shared_task:
        return _why_no_seat(settings, request, vote)
    if request.role is not None:
        return None if request.role in vote.roles else f"{actor.name} is not in {request.role}"
    own = vote.requester and request.kind in ("question", "task")
    return None if actor.operator or own else "it needs an operator"


def _why_no_seat(settings: Settings, request: Request, vote: Vote) -> str | None:
    votes = _standing_votes(settings, request)
    if any(same_person(vote.person, earlier.person) for earlier in votes):
        return f"{vote.person} has done it already, and nobody counts twice"
    awaited = roles_awaited(request.approvers, votes)
    return f"it needs {' or '.join(awaited)}" if set(awaited).isdisjoint(vote.roles) else None


def _standing_votes(settings: Settings, request: Request) -> tuple[Vote, ...]:
    return tuple(vote for vote in request.votes if still_standing(settings, request.approvers, vote))


def _results(tx: RunTransaction, request: Request, choice: Choice) -> JsonObject:
    """What the person gives. Where several must agree, `approve` agrees to what was given before."""
    if choice.results and (not request.asks or choice.verb == "reject"):
        raise UsageError("`results` go only with the answer to a task that gives some")
    if not request.asks or choice.verb == "reject":
        return {}
    votes = _standing_votes(tx.deps.settings, request)
    earlier = request.edited_args or {} if votes else {}
    named = choice.results or (named_in(choice.text or "", request.asks) if choice.verb == "answer" else earlier)
    given = parse_results(tx.contract, request.asks, named)
    for name in (name for name in earlier if earlier[name] != given[name]):
        raise UsageError(
            f"{votes[0].person} gave `{name}` as {json.dumps(earlier[name], ensure_ascii=False)[:200]}, "
            "and all who are asked must give the same",
            help="give that too, or reject the task",
        )
    return given


def _decide(tx: RunTransaction, request: Request, actor: Actor, choice: Choice, at: float, denial: str | None) -> None:
    settings = tx.deps.settings
    if choice.verb == "answer" and request.status == "open" and (step := _step_asking(tx, request)):
        choice = choice.model_copy(update={"verb": verb_of_answer(tx.contract, step, choice.text)})
    if request.status == "open" and choice.verb not in request.verbs:
        ways = [f"remit {verb}" if verb in COMMANDS else f"remit resolve --{verb}" for verb in request.verbs]
        raise UsageError(f"`{choice.verb}` does not fit this {request.kind}", help=f"use {' or '.join(ways)}")
    if reason := why_not(settings, tx.run, request, actor, at):
        raise NotAllowed(f"{actor.name} can't decide {request.id}: {reason}")
    doubted = operations.get(tx.db, request.operation_id) if choice.verb == "did-not-happen" else None
    if doubted and (attempt := still_running(doubted, tx.now)):
        raise NotAllowed(
            f"it may yet happen: {attempt} is still running",
            help="wait for it to end, or stop that process; then look again",
        )
    if choice.edits and (request.kind, choice.verb) != ("approval", "approve"):
        raise UsageError("only an approval of a call can be edited")
    edited = _edited(tx, request, choice.edits)
    if edited and denial:
        raise UsageError(f"the edited call would be denied: {denial}", help="the request is still open, as it was")
    if request.input is not None:
        given = parse_inputs(tx.contract, {request.input: choice.text}, partial=True)
        tx.run.inputs = tx.run.inputs | {request.input: given[request.input]}
    results = _results(tx, request, choice)
    is_executors = request.id == tx.progress.turns.task
    done = Done(text=choice.text or "", results=results)
    if is_executors and results:
        handing_over.handed_over(tx, done)  # so that one without its sources is refused now

    said = {"verb": choice.verb, "text": choice.text, "edited": edited, "results": results}
    tx.record(events.PersonDecided.model_validate({"request": request.id, "person": actor, **said}))
    if results:
        request.edited_args = results
    if request.is_shared_task and choice.verb != "reject":
        # Unlike an approval, a task is open to whoever started the run.
        vote = _vote(settings, tx.run, request, actor, at).model_copy(update={"requester": False})
        request.votes = (*_standing_votes(settings, request), vote)
        if still_needed(request.approvers, request.votes):
            requests.save(tx.db, request)
            return
    if request.kind == "approval" and choice.verb == "approve":
        vote = _vote(settings, tx.run, request, actor, at)
        # Those who approved the call as it was have not approved it as edited.
        request.votes, request.edited_args = (vote,) if edited else (*request.votes, vote), edited
        if not edited and (needed := still_needed(request.approvers, request.votes)):
            awaited, request.role = request.role, needed[0].role
            requests.save(tx.db, request)
            if request.role != awaited:
                notifying.of_request(tx, request)
                wakeups.add(tx.db, tx.run.id)  # so that Temporal names the role that is awaited now
            return
    request.verb, request.decided_by, request.answer = choice.verb, actor.name, choice.text
    close(tx, request, "decided", at=at)
    wakeups.add(tx.db, tx.run.id)
    if is_executors:
        turns.enqueue(tx.db, tx.run.id, [done])
    elif request.kind == "unknown-outcome":
        _settle(tx, request, actor, choice)


def _step_asking(tx: RunTransaction, request: Request) -> AskRole | None:
    if request.kind != "task" or request.id == tx.progress.turns.task:
        return None
    asking = (step for step in tx.contract.steps if isinstance(step, AskRole) and step.text == request.text)
    return next(asking, None)


def _vote(settings: Settings, run: Run, request: Request, actor: Actor, now: float) -> Vote:
    own_work = request.kind in ("approval", "judgement", "review") and _is_involved(run, actor)
    roles = () if own_work else roles_of(settings, actor.name, waited=now - request.opened_at)
    return Vote(person=actor.name, roles=roles, requester=same_person(actor.name, run.principal), at=now)


def _is_involved(run: Run, actor: Actor) -> bool:
    return any(same_person(actor.name, person) for person in run.progress.people.involved)


def _edited(tx: RunTransaction, request: Request, edits: Mapping[str, Json]) -> JsonObject | None:
    if not edits or request.tool is None:
        return None
    try:
        args = tx.deps.tools.convert(tx.contract.tools[request.tool], {**request.args, **edits})
    except InvalidArguments as error:
        raise UsageError(f"the edited call is not valid: {error}") from error
    return None if args == request.args else args


def _settle(tx: RunTransaction, request: Request, actor: Actor, choice: Choice) -> None:
    operation = operations.get(tx.db, request.operation_id)
    assert operation is not None
    if choice.verb == "did-not-happen":
        mark_absent(tx, operation, actor.name)
        return
    receipt = Receipt(operation=operation.id, attempt=operation.attempts, outcome="committed", result=choice.result)
    apply_receipt(tx, receipt, source=actor.name)
