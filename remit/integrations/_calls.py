"""What the frameworks' guards have in common."""

import json
from collections.abc import Callable, Mapping
from typing import Any
from zoneinfo import ZoneInfo

from remit.errors import Refused
from remit.model.base import Json, JsonObject, digest
from remit.model.session import CallRequest, Permit
from remit.sdk.own_calls import Outcome
from remit.sdk.session import Session, request_for
from remit.tools.conversion import as_argument
from remit.tools.results import as_proposed

# Some providers, and most test models, give a later call the id of an earlier one.
ASKED_AGAIN = ("ok", "failed")
LONGEST_NAME = 200


def guarded_request(tool: str, call_id: object, written: Json, args: Json) -> CallRequest:
    """`written` is what the model wrote, and `args` what the framework has made of that."""
    key = digest([as_proposed(str(call_id)), as_proposed(tool), as_proposed(written)])
    return request_for(tool[:LONGEST_NAME], args, key=key, by_guard=True, renews=ASKED_AGAIN)


def as_judged(session: Session, values: Mapping[str, Any], schema: Mapping[str, Any]) -> Json:
    """The values that a function is about to be given, as the gate reads them."""
    fields = schema.get("properties", {})
    # As in `limit: int = None`, whose default its own type would refuse.
    given = {
        name: it for name, it in values.items() if it is not None or fields.get(name, {}).get("default", 0) is not None
    }
    try:
        return as_argument(given, ZoneInfo(session.timezone))
    except Exception:  # noqa: BLE001 - a value is anybody's class; the gate denies what is left
        return repr(given)


def check_unchanged(permit: Permit, convert: Callable[[JsonObject], Json]) -> None:
    """For arguments that are not the model's own, and that the framework would convert a second time."""
    try:
        is_same = _holds(convert(permit.args), permit.args)
    except Exception as error:  # a validator is anybody's code
        raise Refused(f"the tool does not take the arguments that were allowed: {type(error).__name__}") from error
    if not is_same:
        raise Refused("the tool's validators would change the arguments that were allowed")


def pause(session: Session, request: CallRequest, outcome: Outcome) -> JsonObject:
    """What the application is told of a call that waits."""
    answer = outcome.answer
    return {
        "run": session.run,
        "request": answer.request,
        "tool": request.tool,
        "args": request.args,
        "message": answer.message,
    }


def is_paused(outcome: Outcome) -> bool:
    return outcome.answer.status == "pending" and not outcome.has_run


def failure(outcome: Outcome) -> str | None:
    """What the model is told in place of a result, if anything. Raises the tool's own error."""
    answer = outcome.answer
    if outcome.error is not None and not isinstance(outcome.error, Refused):
        raise outcome.error
    if outcome.error is None and (outcome.has_run or answer.status == "ok"):
        return None
    return json.dumps({"status": answer.status, "message": answer.message}, ensure_ascii=False)


def with_note(outcome: Outcome, result: Any) -> Any:
    """A model must not report the call that it proposed, if a person had another made."""
    note = outcome.note if outcome.has_run else outcome.answer.message
    return {"result": result, "note": note} if note else result


def _holds(whole: Json, part: Json) -> bool:
    """`whole` may have defaults too."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(_holds(whole.get(key), item) for key, item in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(whole) == len(part) and all(map(_holds, whole, part))
    return bool(whole == part)
