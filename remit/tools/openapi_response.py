"""What an HTTP answer means, going by the answers that its operation lists."""

import json
import re
from contextlib import suppress
from fnmatch import fnmatchcase

import httpx

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.model.numbers import float_or_digits
from remit.model.schema import COMPOSED
from remit.tools.answers import Answer, ServerError, retry_after
from remit.tools.openapi_endpoint import Endpoint, Response
from remit.tools.openapi_styles import is_json

# A timeout, a conflict (often: that key is being processed), a replay, a failed dependency, a closed connection.
_UNCERTAIN = (408, 409, 424, 425, 460, 499)
_HTML = ("text/html", "application/xhtml+xml")
_UNDESCRIBED = Response((), has_body=False, schema={})
_KINDS = {"array": list, "object": dict}


def read_from(endpoint: Endpoint, response: httpx.Response, text: str) -> Answer:
    status, listed = response.status_code, endpoint.responses
    if status == 404 and "404" in listed:
        if text and (_media_type(response) in _HTML or not _is_listed(listed["404"], response)):
            raise _unlisted(response, "which is not the 404 that its document lists; check `url`")
        return Answer(None)
    if status == 404:
        raise _unlisted(response, "and its document lists no 404; check `url`, or list 404 if it means 'there is none'")
    _require_success(response, text)
    expected = _success(endpoint, status)
    if expected is None or status == 206 or (status == 202 and "200" in listed):
        raise _unlisted(response, "which its document doesn't list as the whole answer")
    return Answer(_value(endpoint, expected, response, text), _headers(response), _next_link(response))


def receipt_from(endpoint: Endpoint, response: httpx.Response, text: str) -> Answer:
    """Documents are often wrong about which 2xx an effect gives, and any of them says that it happened."""
    _require_success(response, text)
    expected = _success(endpoint, response.status_code) or _UNDESCRIBED
    if "<" in text:  # some frameworks call any text HTML
        _refuse_stray_page(expected, response)
    start = text.lstrip()[:1]
    if is_json(_media_type(response)) or start == "{":
        with suppress(ValueError, RecursionError):
            return Answer(json.loads(text, parse_float=float_or_digits), _headers(response))
    # A plain word such as OK is a receipt. JSON that is cut off could have held a failure, and a page is no answer.
    if start == "{" or (start in ("[", "<") and not _media_type(response).endswith("xml") and _lists_json(expected)):
        raise _unlisted(response, "which is not the JSON that was expected")
    return Answer(text or None)


def from_bytes(endpoint: Endpoint, response: httpx.Response, body: bytes, *, is_read: bool) -> Answer:
    """For a body that is not text in its charset. The status still counts, and an effect keeps the bytes."""
    what = f"a body that is not {response.encoding} text"
    if is_read and response.status_code == 404:
        return read_from(endpoint, response, what)
    _require_success(response, f"{what}: {body!r}")
    if is_read:
        raise _unlisted(response, f"and {what}; its Content-Type must name the right charset")
    if b"<" in body:
        _refuse_stray_page(_success(endpoint, response.status_code) or _UNDESCRIBED, response)
    return Answer(body, _headers(response))


def _lists_json(expected: Response) -> bool:
    return any(map(is_json, expected.media_types))


def _require_success(response: httpx.Response, text: str) -> None:
    if not response.is_success:
        refused = response.is_client_error and response.status_code not in _UNCERTAIN
        message = f"HTTP {response.status_code}: {text or response.reason_phrase}"
        raise (Refused if refused else ServerError)(message, retry_after=retry_after(response.headers))


def _success(endpoint: Endpoint, status: int) -> Response | None:
    listed = endpoint.responses
    if not any(key.startswith("2") for key in listed):
        return listed.get("DEFAULT", _UNDESCRIBED)
    return listed.get(str(status)) or listed.get("2XX")


def _value(endpoint: Endpoint, expected: Response, response: httpx.Response, text: str) -> Json:
    if not text:
        if response.status_code == 204 or not expected.has_body:
            return True if "404" in endpoint.responses else None
        if _lists_json(expected):
            raise _unlisted(response, "and no body, where its document lists one")
        return text
    _refuse_stray_page(expected, response)
    is_text = _is_listed(expected, response) and not is_json(_media_type(response))
    if is_text and (expected.schema.get("type") not in ("array", "object") or _media_type(response) != "text/plain"):
        return text
    try:
        value = json.loads(text, parse_float=float_or_digits)
    except (ValueError, RecursionError):
        raise _unlisted(response, "which is not the JSON that its document lists") from None
    if not _resembles(value, expected.schema):
        raise _unlisted(response, f"which is not the {expected.schema.get('type', 'value')} that its document lists")
    return value


def _resembles(value: Json, schema: JsonObject) -> bool:
    """Loosely, since real answers often miss their schemas in small ways."""
    if value is None and (schema.get("nullable") or schema.get("x-nullable")):
        return True
    if not isinstance(value, _KINDS.get(str(schema.get("type")), object)):
        return False
    fields = schema.get("properties")
    if not (isinstance(value, dict) and fields) or schema.keys() & set(COMPOSED) or schema.get("additionalProperties"):
        return True
    return bool(value.keys() & fields.keys()) or not (value or schema.get("required"))


def _refuse_stray_page(expected: Response, response: httpx.Response) -> None:
    """Remit asks for JSON wherever it is listed, so a page is the answer only where it is listed and JSON is not."""
    wanted = _media_type(response) in expected.media_types and not _lists_json(expected)
    if _media_type(response) in _HTML and not wanted:
        raise _unlisted(response, "which its document doesn't list; it may be a sign-in page")


def _is_listed(expected: Response, response: httpx.Response) -> bool:
    kind, listed = _media_type(response), expected.media_types
    if not listed or (is_json(kind) and _lists_json(expected)):
        return True
    return any(fnmatchcase(kind, each.partition(";")[0].strip().lower()) for each in listed)


def _media_type(response: httpx.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()


def _unlisted(response: httpx.Response, why: str) -> ServerError:
    kind = _media_type(response)
    return ServerError(
        f"HTTP {response.status_code}{f' with {kind}' if kind else ''}, {why}",
        retry_after=retry_after(response.headers),
    )


def _headers(response: httpx.Response) -> dict[str, str]:
    return {name.decode("latin-1"): response.headers[name.decode("latin-1")] for name, _ in response.headers.raw}


def _next_link(response: httpx.Response) -> str | None:
    """Not `response.links`, which cuts an address at a semicolon and misses `rel="next last"`."""
    for address, details in re.findall(r"<([^>]*)>([^<]*)", response.headers.get("link", "")):
        relation = re.search(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]+))', details, re.IGNORECASE)
        if relation and "next" in (relation[1] or relation[2] or "").lower().split():
            return str(response.url.join(address.strip()))
    return None
