"""Deciding by Temporal signal. Anyone who reaches Temporal can send one, so it counts only with proof of who did."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import get_args

from remit.errors import NotAllowed, UsageError
from remit.ledger import Db, requests
from remit.ledger.parts import canonical
from remit.ledger.requests import Request
from remit.ledger.runs import CHILD_MARK, Run
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.moves import LONGEST_SIGNAL, Signal, read_argument
from remit.model.people import Actor, Verb, check_name, check_text
from remit.model.progress import Uncounted
from remit.runtime.commands import decision_codes
from remit.runtime.commands.deciding import Choice, command_of, decide_in, look_before
from remit.runtime.core import codes
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, transaction, transaction_in

MOST_RECORDED = 100  # signals of one run that did not count; the rest are only shown

LONGEST_NAME = 30  # characters of a signal's name that are kept, which is too few to hold a code
VERBS: tuple[Verb, ...] = get_args(Verb)
NAMES = tuple(dict.fromkeys(map(command_of, VERBS)))
SHAPE = 'its argument is neither a decision code nor {"code": CODE, "text": TEXT}'


@dataclass
class _Claim:
    """What a signal asks for, as far as it could be read."""

    signal: Signal
    request: Request | None = None  # one of the signalled run, or of a run below it
    actor: Actor | None = None
    holder: decision_codes.Holder | None = None  # of its code
    choice: Choice | None = None
    body: Json = None  # only where it is trusted, since any other may hold part of a code
    why_not: str | None = None
    denial: str | None = None  # of its edits, by the gate


def take(
    deps: Dependencies, run_id: str, execution: str, signals: Sequence[Signal], sent_at: Callable[[int], float]
) -> None:
    """Safe to repeat. `sent_at` gives the time at which Temporal received the signal of that number."""
    with deps.ledger.reading() as db:
        claims = [_read(deps, db, run_id, signal) for signal in signals]
    for claim in claims:
        if claim.request and claim.actor and claim.choice:
            claim.denial = look_before(deps, claim.request.id, claim.actor, claim.choice)
    times = {claim.signal.number: sent_at(claim.signal.number) for claim in claims if claim.why_not is None}
    with transaction(deps, run_id) as tx:
        for claim in claims:
            number = claim.signal.number
            if not tx.progress.workflow.take_signal(execution, number):
                continue
            if why := claim.why_not or _decide(tx, claim, min(times[number], tx.now)):
                _refuse(tx, claim, why)


def remarks(run: Run) -> tuple[str, ...]:
    """What Temporal's Web UI says of those that did not count."""
    return tuple(f"Signal not counted: {one.why}" for one in reversed(run.progress.workflow.uncounted))


def _read(deps: Dependencies, db: Db, run_id: str, signal: Signal) -> _Claim:
    claim = _Claim(signal)
    try:
        body = _body(signal)
        if "code" in body or "as" not in body:
            _read_coded(deps, db, run_id, claim, body)
        else:
            _read_trusted(deps, db, run_id, claim, body)
    except (NotAllowed, UsageError) as error:
        claim.why_not = error.message
    return claim


def _body(signal: Signal) -> JsonObject:
    if len(signal.argument) > LONGEST_SIGNAL:
        raise UsageError(f"its argument is over {LONGEST_SIGNAL:,} bytes")
    try:
        body = read_argument(signal.argument)
        canonical(body)  # a number can be valid JSON and still too large to record
    except ValueError as error:
        raise UsageError("its argument can't be read as JSON in UTF-8, or it has more than one") from error
    if not isinstance(body, str | dict):
        raise UsageError(SHAPE)
    return {"code": body} if isinstance(body, str) else body


def _read_coded(deps: Dependencies, db: Db, run_id: str, claim: _Claim, body: JsonObject) -> None:
    code = body.pop("code", None)
    request_id = decision_codes.request_named_by(code.strip()) if isinstance(code, str) else None
    if request_id is None or body.keys() - {"text", "result", "results"}:
        raise UsageError(SHAPE)
    claim.request = _request(db, run_id, request_id)
    claim.holder = decision_codes.read(deps, db, code.strip(), claim.request)
    claim.actor = claim.holder.actor
    claim.choice = _choice(body | {"verb": claim.holder.verb}, SHAPE)
    if claim.signal.name != (name := command_of(claim.choice.verb)):
        raise NotAllowed(f"its code is for the signal `{name}`")


def _read_trusted(deps: Dependencies, db: Db, run_id: str, claim: _Claim, body: JsonObject) -> None:
    if not deps.settings.trust_signals:
        raise NotAllowed("it has no decision code, and a name alone proves nothing")
    claim.body = _without_codes(body)
    shape = "it is not an object of request, decision and as"
    request_id, person, name = body.pop("request", None), body.pop("as"), claim.signal.name.strip().casefold()
    if not (isinstance(request_id, str) and request_id.isprintable() and isinstance(person, str)):
        raise UsageError(shape)
    claim.request = _request(db, run_id, request_id)
    try:
        check_name(person)
    except UsageError as error:
        raise UsageError("its `as` can't be a person's name") from error
    claim.actor = Actor(name=codes.without_codes(person), door=decision_codes.DOOR)
    verb = body.pop("decision", name)
    claim.choice = _choice(body | {"verb": verb}, shape)
    # A name such as `decision` says nothing, but `Rejected` says as much as `reject`.
    if name.startswith((*NAMES, *VERBS)) and not name.startswith((verb, command_of(verb))):
        raise NotAllowed(f"its name disagrees with its body, which says `{verb}`")


def _request(db: Db, run_id: str, request_id: str) -> Request:
    request = requests.get(db, request_id)
    if request is None or not (request.run_id + CHILD_MARK).startswith(run_id + CHILD_MARK):
        raise NotAllowed("it is not for a request of this run")
    return request


def _choice(fields: JsonObject, shape: str) -> Choice:
    try:
        choice = Choice.model_validate(_without_codes(fields), strict=True)
    except ValueError as error:
        raise UsageError(shape) from error
    check_text(choice.text or "")
    if choice.result is not None and choice.verb != "happened":
        raise UsageError("`result` goes only with `happened`")
    return choice


def _without_codes(value: Json) -> Json:
    return json.loads(codes.without_codes(json.dumps(value)))


def _decide(signalled: RunTransaction, claim: _Claim, sent_at: float) -> str | None:
    """Why it does not count, if it doesn't. Temporal is shown the reason, so it quotes none of the run's data."""
    assert claim.request and claim.actor and claim.choice
    request, actor, choice = claim.request, claim.actor, claim.choice
    if claim.holder and (lapsed := decision_codes.why_lapsed(signalled.db, claim.holder, sent_at)):
        return lapsed
    if request.kind == "question" and choice.verb == "answer" and not (choice.text or "").strip():
        return 'an answer needs its text: {"code": CODE, "text": TEXT}'
    try:
        if request.run_id == signalled.run.id:
            decide_in(signalled, request.id, actor, choice, at=sent_at, denial=claim.denial)
        else:
            with transaction_in(signalled.deps, signalled.db, request.run_id) as below:
                decide_in(below, request.id, actor, choice, at=sent_at, denial=claim.denial)
    except NotAllowed as error:
        return error.message
    except UsageError as error:
        if choice.verb in request.verbs and request.asks and not choice.edits:
            return (
                f"it gives no valid {' and '.join(f'`{one.name}`' for one in request.asks)}, or not the same as others"
            )
        if choice.verb in request.verbs and (choice.edits or request.input):
            return "its edits are not valid" if choice.edits else f"its text is not a valid `{request.input}`"
        return error.message
    _record(signalled, claim)
    return None


def _refuse(tx: RunTransaction, claim: _Claim, why: str) -> None:
    progress = tx.progress
    request = requests.get(tx.db, claim.request.id) if claim.request else None
    if progress.workflow.signals_refused < MOST_RECORDED:
        _record(tx, claim)
        tx.record(events.SignalRefused(why=why, request=request and request.id, person=claim.actor))
    uncounted = Uncounted(
        name=claim.signal.name if claim.signal.name in NAMES else None,
        why=why,
        request=request.id if request else None,
        stray=request is None or request.status != "open",
        proved=claim.actor is not None,
        at=tx.now,
    )
    progress.workflow.refuse_signal(uncounted)


def _record(tx: RunTransaction, claim: _Claim) -> None:
    name = claim.signal.name[:LONGEST_NAME]
    tx.record(events.Signalled(name=name, body=claim.body, trusted=tx.deps.settings.trust_signals))
