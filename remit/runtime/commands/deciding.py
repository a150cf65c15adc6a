"""Writing a person's decision to the ledger. Only a door that knows the person calls this."""

import json
import time
from collections.abc import Mapping, Sequence

from remit.errors import NotAllowed, NotFound, UsageError
from remit.gate import InvalidArguments, normalise, parse_inputs
from remit.gate.results import named_in, parse_results
from remit.ledger import Db, operations, record, requests, runs, turns, wakeups
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import Json, JsonObject, Value
from remit.model.contract import Contract
from remit.model.decisions import Call, Done
from remit.model.moves import Receipt
from remit.model.people import Actor, Verb, check_text
from remit.model.steps import AskRole
from remit.model.tools import ToolSpec
from remit.runtime.commands.answers import verb_of_answer
from remit.runtime.commands.deciders import why_not
from remit.runtime.commands.prechecks import why_denied
from remit.runtime.core.attempt import MoveAttempt, Throttled
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.processes import still_running
from remit.runtime.core.seats import still_needed
from remit.runtime.core.transaction import RunTransaction, find_run, transaction, transaction_in
from remit.runtime.lifecycle import handing_over, named_people
from remit.runtime.lifecycle.asking import await_role, close
from remit.runtime.lifecycle.outcomes import apply_receipt, mark_absent

COMMANDS = ("approve", "reject", "answer")  # every other verb goes through `resolve`
MOST_NAMED = 3  # open requests, in a message
ONLY_IN_A_BATCH = "items can be struck out only when a batch is approved"


class Choice(Value):
    verb: Verb
    text: str | None = None  # the answer, or a reason
    edits: JsonObject = {}  # of an approval's arguments
    result: Json = None  # with `happened`: the receipt, which an undo may need
    results: JsonObject = {}  # that a task gives, by name. Without them, they are read from `text`.
    strike: tuple[int, ...] = ()  # the items of a batch that an approval is not for


def command_of(verb: str) -> str:
    """The name of its command, and of its signal."""
    return verb if verb in COMMANDS else "resolve"


def find_request(db: Db, request_id: str) -> Request:
    request = requests.get(db, request_id) if request_id.isprintable() else None
    if request is None and request_id.isprintable() and (run := runs.get(db, request_id)):
        waits = _named(requests.open_below(db, run, MOST_NAMED + 1))
        help = f"it waits on {waits}" if waits else "it waits on no request"
        raise NotFound(f"`{request_id}` is a run, not a request", help=help)
    if request is None:
        raise NotFound(f"there is no request `{request_id}`", help="`remit inbox` lists those that are open")
    return request


def _named(found: Sequence[Request]) -> str:
    named = ", ".join(f"{one.id} ({one.kind})" for one in found[:MOST_NAMED])
    return named + ", and more that `remit inbox` lists" * (len(found) > MOST_NAMED)


def _void(tx: RunTransaction, request: Request, actor: Actor, at: float) -> NotAllowed:
    """Says why, and what there is to decide instead. Only an operator is told of other people's requests."""
    closings = (entry.event() for entry in record.entries(tx.db, tx.run.id, kinds=[events.RequestClosed.KIND]))
    why = next((one.why for one in closings if isinstance(one, events.RequestClosed) and one.id == request.id), "")
    nearest = (requests.open_below(tx.db, run, MOST_NAMED + 1) for run in (tx.run, *runs.ancestors(tx.db, tx.run)))
    theirs = [
        one
        for one in next(filter(None, nearest), [])
        if actor.operator or not why_not(tx.deps.staff, find_run(tx.db, one.run_id), one, actor, at)
    ]
    return NotAllowed(
        f"{actor.name} can't decide {request.id}: it is void" + f" ({why})" * bool(why),
        help=f"the run now waits on {_named(theirs)}" if theirs else "`remit inbox` lists the requests that are open",
    )


def decide(deps: Dependencies, request_id: str, actor: Actor, choice: Choice) -> Request:
    """A decision that is refused is recorded too, and the request stays open."""
    check_text(choice.text or "")
    denial = look_before(deps, request_id, actor, choice)
    with deps.ledger.writing() as db, transaction_in(deps, db, find_request(db, request_id).run_id) as tx:
        try:
            return decide_in(tx, request_id, actor, choice, at=tx.now, denial=denial)
        except (NotAllowed, UsageError) as error:
            refusal = error
            tx.record(events.DecisionRefused(request=request_id, person=actor, verb=choice.verb, why=error.message))
    raise refusal


def look_before(deps: Dependencies, request_id: str, actor: Actor, choice: Choice) -> str | None:
    """What reads facts, and so comes before the transaction. Returns why the gate would deny the edits, if it would."""
    with deps.ledger.reading() as db:
        request = find_request(db, request_id)
        run = find_run(db, request.run_id)
    if request.is_for_named_people and not run.ended:
        request = _with_people_as_now(deps, run, request)
    if not choice.edits or request.kind != "approval" or request.tool is None:
        return None
    if why_not(deps.staff, run, request, actor, time.time()):
        return None
    edited = _with_edits(deps.contract(run.edition).tools[request.tool], request.args, choice.edits)
    return None if edited == request.args else why_denied(deps, run, Call(tool=request.tool, args=edited))


def _with_people_as_now(deps: Dependencies, run: Run, request: Request) -> Request:
    try:
        readings = named_people.read_again(MoveAttempt(deps, run), request)
    except Throttled:  # as for any fact that can't be read, it stays with those who have it
        return request
    with transaction(deps, run.id) as tx:
        named_people.reassign(tx, request := find_request(tx.db, request.id), readings)
    return request


def decide_in(
    tx: RunTransaction, request_id: str, actor: Actor, choice: Choice, *, at: float, denial: str | None
) -> Request:
    """Within a transaction on its run. `at` is when the person decided, which for a signal can be well before now."""
    request = find_request(tx.db, request_id)  # now that nobody else can change it
    _decide(tx, request, actor, choice, at, denial)
    return request


def _results(tx: RunTransaction, request: Request, choice: Choice) -> JsonObject:
    """What the person gives. Where several must agree, `approve` agrees to what was given before."""
    if choice.results and (not request.asks or choice.verb == "reject"):
        raise UsageError("`results` go only with the answer to a task that gives some")
    if not request.asks or choice.verb == "reject":
        return {}
    votes = tx.deps.staff.standing(request.approvers, request.votes)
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
    staff = tx.deps.staff
    if choice.verb == "answer" and request.status == "open" and (step := step_asking(tx.run, tx.contract, request)):
        choice = choice.model_copy(update={"verb": verb_of_answer(tx.contract, step, choice.text)})
    if request.status == "open" and choice.verb not in request.verbs:
        ways = [f"remit {verb}" if verb in COMMANDS else f"remit resolve --{verb}" for verb in request.verbs]
        raise UsageError(f"`{choice.verb}` does not fit this {request.kind}", help=f"use {' or '.join(ways)}")
    if request.status == "void":
        raise _void(tx, request, actor, at)
    if reason := why_not(staff, tx.run, request, actor, at):
        raise NotAllowed(f"{actor.name} can't decide {request.id}: {reason}")
    if (request.kind, choice.verb) == ("question", "answer") and not (choice.text or "").strip():
        raise UsageError("the answer is empty", help="write one; the question is still open")
    doubted = operations.get(tx.db, request.operation_id) if choice.verb == "did-not-happen" else None
    if doubted and (attempt := still_running(doubted, tx.now)):
        raise NotAllowed(
            f"it may yet happen: {attempt} is still running",
            help="wait for it to end, or stop that process; then look again",
        )
    if choice.edits and request.is_batch:
        raise UsageError("a batch's calls can't be edited", help="strike the item out, or correct its data first")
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

    vote = staff.vote(actor.name, tx.run, request, at).model_copy(
        update={"struck": _struck(tx, request, actor, choice)}
    )
    standing = staff.standing(request.approvers, request.votes)
    said: JsonObject = {"verb": choice.verb, "text": choice.text, "edited": edited, "results": results}
    said |= {"struck": tuple(sorted(set(choice.strike))), "stands_in_for": tuple(vote.stands_in_for)}
    said["lapsed_votes"] = [one.person for one in request.votes if one not in standing]
    tx.record(events.PersonDecided.model_validate({"request": request.id, "person": actor, **said}))
    if results:
        request.edited_args = results
    if request.is_shared_task and choice.verb != "reject":
        # Unlike an approval, a task is open to whoever started the run.
        request.votes = (*standing, vote.model_copy(update={"requester": False}))
        if still_needed(request.approvers, request.votes):
            requests.save(tx.db, request)
            return
    if request.kind == "approval" and choice.verb == "approve":
        # Those who approved the call as it was have not approved it as edited.
        request.votes, request.edited_args = (vote,) if edited else (*standing, vote), edited
        if not edited and (needed := still_needed(request.approvers, request.votes)):
            await_role(tx, request, needed[0].role)
            return
    request.verb, request.decided_by, request.answer = choice.verb, actor.name, choice.text
    close(tx, request, "decided", at=at)
    wakeups.add(tx.db, tx.run.id)
    if is_executors:
        turns.enqueue(tx.db, tx.run.id, [done])
    elif request.kind == "unknown-outcome":
        _settle(tx, request, actor, choice)


def step_asking(run: Run, contract: Contract, request: Request) -> AskRole | None:
    if request.kind != "task" or request.id == run.progress.turns.task:
        return None
    return next((step for step in contract.steps if isinstance(step, AskRole) and step.text == request.text), None)


def _struck(tx: RunTransaction, request: Request, actor: Actor, choice: Choice) -> dict[int, str]:
    """All that anyone has struck out, so that a yes is never for an item which its giver saw as struck."""
    if choice.strike and not (request.is_batch and choice.verb == "approve"):
        raise UsageError(ONLY_IN_A_BATCH)
    if not request.is_batch or choice.verb != "approve":
        return {}
    if strays := set(choice.strike) - {item.number for item in request.items}:
        raise UsageError(f"{request.id} has no item {min(strays)}", help="`remit inbox` shows each item's number")
    tx.progress.batch.strike(choice.strike, actor.name)
    return dict.fromkeys(choice.strike, actor.name) | request.struck


def _edited(tx: RunTransaction, request: Request, edits: Mapping[str, Json]) -> JsonObject | None:
    if not edits or request.tool is None:
        return None
    try:
        tool = tx.contract.tools[request.tool]
        args = tx.deps.tools.convert(tool, _with_edits(tool, request.args, edits))
    except InvalidArguments as error:
        raise UsageError(f"the edited call is not valid: {error}") from error
    return None if args == request.args else args


def _with_edits(tool: ToolSpec, args: JsonObject, edits: Mapping[str, Json]) -> JsonObject:
    """Null takes an optional argument away, unless the tool takes a null there."""
    edited = {**args, **edits}
    optional = tool.parameters.get("properties", {}).keys() - set(tool.parameters.get("required", ()))
    try:
        normalise(tool, edited)
    except InvalidArguments:
        return {name: value for name, value in edited.items() if not (name in optional and edits.get(name, "") is None)}
    return edited


def _settle(tx: RunTransaction, request: Request, actor: Actor, choice: Choice) -> None:
    operation = operations.get(tx.db, request.operation_id)
    assert operation is not None
    if choice.verb == "did-not-happen":
        mark_absent(tx, operation, actor.name)
        return
    receipt = Receipt(operation=operation.id, attempt=operation.attempts, outcome="committed", result=choice.result)
    apply_receipt(tx, receipt, source=actor.name)
