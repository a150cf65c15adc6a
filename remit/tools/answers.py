"""What a server's answer says of itself: that it failed, or to come back later."""

import json
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from remit.errors import CallError
from remit.expressions import Failure, evaluate
from remit.model.base import Json, JsonObject
from remit.model.schema import parts_of

_FLAGS = ("ok", "success")
_ERRORS = ("error", "errors")
_ENVELOPE = {*_FLAGS, *_ERRORS, "data", "extensions", "message", "code", "error_description"}


class Answer(NamedTuple):
    value: Json
    headers: Mapping[str, str] = {}
    link: str | None = None  # to the next page


class ServerError(CallError):
    """The server answered with an error, which by itself doesn't say that nothing happened."""


def require_commit(answer: Json, committed_when: str | None) -> None:
    """Raises unless an effect's answer says that it happened."""
    if committed_when is None:
        committed: Json = not (_says_no(answer) or _has_error(answer))
    else:
        committed = evaluate(committed_when, {"answer": answer})
    if committed is not True:
        doubt = f" (`committed_when` failed: {committed.reason})" if isinstance(committed, Failure) else ""
        raise ServerError(f"the answer does not say that it happened{doubt}: {_shown(answer)}")


def require_data(answer: Json, returns: JsonObject | None) -> None:
    """Raises if a read's answer is an error in place of what was asked for. A record may well have an `error`."""
    if not _has_error(answer) or not (_says_no(answer) or answer.keys() <= _ENVELOPE):
        return
    listed = {name for part in parts_of(returns) for name in part.get("properties", ())}
    if not any(answer.get(name) and name in listed for name in _ERRORS):
        raise ServerError(f"the answer reports a failure: {_shown(answer)}")


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from a number or a date. A date is counted from the server's own clock, where it gives that."""
    text = headers.get("retry-after", "").strip()
    if text.replace(".", "", 1).isdecimal():
        return float(text)
    until = _moment(text)
    return None if until is None else max(until - (_moment(headers.get("date", "")) or time.time()), 0)


def _moment(text: str) -> float | None:
    try:
        moment = parsedate_to_datetime(text)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _says_no(answer: Json) -> bool:
    return isinstance(answer, dict) and any(answer.get(name) is False for name in _FLAGS)


def _has_error(answer: Json) -> bool:
    return isinstance(answer, dict) and any(answer.get(name) for name in _ERRORS)


def _shown(answer: Json) -> str:
    """The errors come first, since a long message is cut."""
    if isinstance(answer, dict):
        answer = {name: answer[name] for name in _ERRORS if name in answer} | answer
    return json.dumps(answer, ensure_ascii=False)
