"""Taking a webhook. It is acknowledged only once the ledger has what it asks for."""

import asyncio
import logging
import os
from collections.abc import Callable, Mapping
from typing import Literal
from zoneinfo import ZoneInfo

from remit.errors import IdTaken, InvalidProject, NotAllowed, NotFound, RemitError, Unreachable, UsageError
from remit.expressions import Failure, evaluate
from remit.gate import parse_inputs
from remit.ledger import archived, runs
from remit.ledger.runs import Run
from remit.model.base import Json, Value, digest, read_json
from remit.model.numbers import float_or_digits
from remit.model.triggers import Trigger, principal_of
from remit.runtime.commands import waking
from remit.runtime.core.published import family_to_run, spec_name
from remit.runtime.lifecycle.admission import create_run, draft_run
from remit.service import runs as run_service
from remit.service.caller import Caller
from remit.service.signatures import check_signature, key_of
from remit.tools.results import as_json

SIGNAL_SECONDS = 2  # senders give up after about ten
log = logging.getLogger(__name__)


class Taken(Value):
    outcome: Literal["started", "already started", "woken", "ignored"]
    run: str | None = None


async def receive(caller: Caller, name: str, headers: Mapping[str, str], body: bytes) -> Taken:
    try:
        taken, started, woken = await asyncio.to_thread(_take, caller, name, headers, body)
    except (InvalidProject, NotAllowed) as error:  # the sender should try again, and is not told the project's affairs
        raise Unreachable(f"the trigger {name} can't take events: {error.message}") from error
    try:
        async with asyncio.timeout(SIGNAL_SECONDS):
            await (run_service.launch(caller, started) if started else run_service.wake(caller, woken))
    except (RemitError, TimeoutError) as error:
        log.warning("an event for %s is kept until a worker can pass it on: %s", taken.run, error or "no answer")
    return taken


def _take(caller: Caller, name: str, headers: Mapping[str, str], raw: bytes) -> tuple[Taken, Run | None, list[str]]:
    caller.deps.current.refresh(specs=True)
    settings = caller.deps.settings
    if (trigger := settings.triggers.get(name)) is None:
        raise NotFound("there is no such trigger")
    try:
        key = key_of(trigger.scheme, os.environ.get(trigger.secret_variable, "").strip())
    except ValueError as error:
        raise NotAllowed(f"{trigger.secret_variable} holds no secret: {error}") from None
    event, body = check_signature(trigger.scheme, key, headers, raw), _json(raw)

    def value(what: str, source: str) -> Json:
        if isinstance(found := evaluate(source, {"body": body}, ZoneInfo(settings.timezone)), Failure):
            raise UsageError(f"the trigger's `{what}` can't be worked out for this event: {found.reason}")
        return found

    is_wanted = headers.get("x-github-event") != "ping" and (trigger.when is None or value("when", trigger.when))
    if type(is_wanted) is not bool:
        raise UsageError("the trigger's `when` is neither true nor false for this event")
    if not is_wanted:
        return Taken(outcome="ignored"), None, []
    if trigger.wakes is not None:
        return _wake(caller, _run_id(value("wakes", trigger.wakes), "wakes"))
    if trigger.scheme == "stripe" and isinstance(body, dict):
        event = body.get("id", event)  # the rest of the body may differ when it is sent again
    run_id = _run_id(value("id", trigger.id), "id") if trigger.id else f"{name}-{digest(event)[:20]}"
    return _start(caller, name, trigger, run_id, value)


def _start(
    caller: Caller, name: str, trigger: Trigger, run_id: str, value: Callable[[str, str], Json]
) -> tuple[Taken, Run | None, list[str]]:
    assert trigger.spec is not None
    given = {one: value(f"inputs.{one}", source) for one, source in trigger.inputs.items()}
    run = caller.read(lambda db: runs.get(db, run_id))
    if run is not None:  # it goes by the run's own contract, whatever has become of the spec
        is_its_spec = run.spec == spec_name(trigger.spec)
        if not is_its_spec or run.origin != digest([run.spec, parse_inputs(caller.contract(run), given)]):
            raise IdTaken(f"the run `{run_id}` exists, with another spec or other inputs")
        return Taken(outcome="already started", run=run_id), run, []
    if caller.read(lambda db: archived.get(db, run_id)):
        return Taken(outcome="already started", run=run_id), None, []
    try:
        family = family_to_run(caller.deps, trigger.spec)
    except NotFound as error:
        raise NotAllowed(error.message) from None
    draft = draft_run(caller.deps, family, given, principal=principal_of(name), run_id=run_id)
    run = create_run(caller.deps, draft)
    return Taken(outcome="started" if run is draft.run else "already started", run=run_id), run, []


def _wake(caller: Caller, run_id: str) -> tuple[Taken, None, list[str]]:
    """A run that starts later reads the facts as they are by then."""
    with caller.reading() as db:
        run = runs.latest_try(db, named) if (named := runs.get(db, run_id)) else None
    if run is None or run.ended:
        return Taken(outcome="ignored"), None, []
    return Taken(outcome="woken", run=run.id), None, waking.wake(caller.deps, run).now


def _json(raw: bytes) -> Json:
    try:
        return as_json(read_json(raw, float_or_digits))
    except ValueError as error:
        raise UsageError(f"the body can't be read as JSON: {str(error)[:200]}", help="send application/json") from None


def _run_id(value: Json, what: str) -> str:
    if type(value) not in (str, int) or not str(value).isprintable() or value == "":
        raise UsageError(f"the trigger's `{what}` gives no run's id for this event")
    return str(value)
