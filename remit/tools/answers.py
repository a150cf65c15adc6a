"""What a server's answer says of itself: that it failed, or to come back later."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, tzinfo
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from remit.errors import CallError
from remit.expressions import Failure, evaluate
from remit.model.base import Json, JsonObject
from remit.model.schema import parts_of

_FLAGS = ("ok", "success")
_ERRORS = ("error", "errors")
VERDICTS = (*_FLAGS, *_ERRORS)
_ENVELOPE = {*VERDICTS, "data", "extensions", "message", "code", "error_description"}
_ID = re.compile(r"(?i:[gs]?id|uuid|key|.*[_-]id)|.*Id")
_ABOUT_THE_REQUEST = re.compile(r"(request|trace|correlation)[_-]?id|query|meta", re.IGNORECASE)
_NOT_FOUND = re.compile(r"not[ _-]?found", re.IGNORECASE)
_FAILURE = re.compile(rb'"(ok|success)"\s*:\s*false|"errors?"\s*:\s*+(?!null|false|0|""|\[\s*\]|\{\s*\})')


class Answer(NamedTuple):
    value: Json  # or an effect's bytes, where they are not text
    headers: Mapping[str, str] = {}
    link: str | None = None  # to the next page
    parts: Sequence[Json] = ()  # the blocks that `value` was made from


class ServerError(CallError):
    """The server answered with an error, which by itself doesn't say that nothing happened."""


def require_commit(
    answer: Json, committed_when: str | None, headers: Mapping[str, str] = {}, *, zone: tzinfo = UTC
) -> None:
    """Raises unless an effect's answer says that it happened."""
    if committed_when is None:
        committed: Json = not (_says_no(answer) or _has_error(answer))
    else:
        committed = evaluate(committed_when, {"answer": answer}, zone)
    if committed is not True:
        doubt = f" (`committed_when` failed: {committed.reason})" if isinstance(committed, Failure) else ""
        message = f"the answer does not say that it happened{doubt}: {_shown(answer)}"
        raise ServerError(message, retry_after=retry_after(headers))


def may_report_failure(body: bytes) -> bool:
    """For an answer that is not text, and so can't be put to `require_commit`."""
    return bool(_FAILURE.search(body.replace(b"\0", b"")))


def require_data(answer: Json, returns: JsonObject | None, headers: Mapping[str, str]) -> None:
    """Raises if a read's answer is an error in place of what was asked for. A record may well have an `error`."""
    if not isinstance(answer, dict):
        return
    bare, says_no, has_error = answer.keys() <= _ENVELOPE, _says_no(answer), _has_error(answer)
    if (has_error and (says_no or bare)) or (says_no and bare and len(answer) > 1):
        listed = {name for part in parts_of(returns) for name in part.get("properties", ())}
        if not listed.intersection(_ERRORS if has_error else _FLAGS):
            raise ServerError(f"the answer reports a failure: {_shown(answer)}", retry_after=retry_after(headers))


def require_record(answer: Json, about: Iterable[Json]) -> None:
    """Raises if a lookup's answer may well mean "none". A record has an id, or one of the texts that it is `about`."""
    if isinstance(answer, dict):
        fields = list(_fields(answer))
        texts = {text for text in about if isinstance(text, str) and text}
        named = any(
            value and (_ID.fullmatch(name) or (isinstance(value, str) and value in texts)) for name, value in fields
        )
        denied = any(value is False and name.lower() in ("found", "exists") for name, value in fields)
        is_record = named and not denied and not any(_NOT_FOUND.fullmatch(str(value)) for value in answer.values())
    else:
        is_record = not isinstance(answer, str) and answer != 0
    if not is_record:
        raise ValueError(f"the lookup answered {_shown(answer)[:200]}: declare `found` to say what that means")


def _fields(value: Json) -> Iterator[tuple[str, Json]]:
    """At any depth, leaving out those that describe the request."""
    for name, item in value.items() if isinstance(value, dict) else ():
        if not _ABOUT_THE_REQUEST.fullmatch(name):
            yield name, item
            for inner in item if isinstance(item, list) else [item]:
                yield from _fields(inner)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds, from a number or a date. A date is counted from the server's own clock, where it gives that."""
    headers = {name.lower(): value for name, value in headers.items()}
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
