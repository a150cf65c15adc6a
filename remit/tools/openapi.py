"""An HTTP service's operations as tools."""

import asyncio
import json
import re
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path
from urllib.parse import quote, urlencode

import httpx

from remit.errors import Refused
from remit.model.base import Json, JsonObject
from remit.tools.config import OpenApiService, ToolSource
from remit.tools.loop import submit
from remit.tools.openapi_document import FORM, Endpoint, Unsupported, endpoint_of, operations_in, read_document
from remit.tools.remote import LATE_ANSWER_SECONDS, Attempt, Offer, Operation, ServerError
from remit.tools.secrets import expand
from remit.tools.toolbox import Tool, ToolError

MAX_ANSWER_BYTES = 64 * 2**20
# A timeout, a conflict (often: that key is being processed), a replay, a failed dependency, a closed connection.
_UNCERTAIN = (408, 409, 424, 425, 460, 499)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.UnsupportedProtocol)


def openapi_tools(source: ToolSource, settings: OpenApiService, root: Path, connections: ExitStack) -> list[Tool]:
    path = root / settings.spec
    document = read_document(path)
    operations = []
    where = "the document"
    try:
        url = settings.url or (document["servers"][0]["url"] if document.get("servers") else "")
        if not settings.url and not re.fullmatch(r"https?://[^{}]+", url):
            raise ToolError(f"`{settings.spec}` doesn't say where the service is", "add `url`, beside `spec`")
        service = _Service(url, settings.headers)
        connections.callback(service.close)
        for name, method, route in operations_in(document):
            where = f"`{method.upper()} {route}`"
            named = name in (*source.reads, *source.effects, *(source.only or ()))
            try:
                endpoint = endpoint_of(document, method, route, set_headers=settings.headers)
            except (Unsupported, ValueError) as error:
                if named or (source.only is None and not isinstance(error, Unsupported)):
                    help = "correct it, or list the operations that you need under `only`"
                    raise ToolError(f"{where} can't be a tool: {error}", help, str(path)) from error
                continue
            call = partial(service.call, endpoint)
            operations.append(
                Operation(name, endpoint.description, endpoint.parameters, endpoint.returns, call, method == "get")
            )
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise ToolError(f"{where} is not valid OpenAPI: {error!r}", None, str(path)) from error
    return Offer(source, operations, [url, *settings.headers.values()]).tools()


class _Service:
    def __init__(self, url: str, headers: dict[str, str]) -> None:
        self._url = url
        self._headers = headers

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            follow_redirects=False,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # one run's call must not alter another's
            limits=httpx.Limits(max_connections=None, keepalive_expiry=2),  # before servers drop them, mid-request
        )

    def close(self) -> None:
        if client := vars(self).pop("_client", None):
            submit(client.aclose()).result()

    async def call(self, endpoint: Endpoint, attempt: Attempt) -> Json:
        is_read = attempt.operation_id is None
        try:
            request = self._request(endpoint, attempt)
        except (httpx.InvalidURL, LookupError, ValueError) as error:
            raise Refused(f"the request could not be made: {error}") from None
        try:
            async with asyncio.timeout(attempt.timeout + (0 if is_read else LATE_ANSWER_SECONDS)):
                response = await self._client.send(request, stream=True)
                text = await _text(response)
        except _NEVER_SENT as error:
            raise Refused(f"can't connect to {self._url}: {str(error) or type(error).__name__}") from None
        status = response.status_code
        if response.is_success:
            if text and "json" in response.headers.get("content-type", ""):
                # An effect has happened all the same, and the text is its receipt.
                with suppress(*(() if is_read else (ValueError, RecursionError))):
                    return json.loads(text)
            return text or None
        if status == 404 and is_read:
            return None
        refused = response.is_client_error and status not in _UNCERTAIN
        raise (Refused if refused else ServerError)(f"HTTP {status}: {text or response.reason_phrase}")

    def _request(self, endpoint: Endpoint, attempt: Attempt) -> httpx.Request:
        args = attempt.args
        base = httpx.URL(expand(self._url))
        headers = {"Accept": "application/json"} | {name: expand(value) for name, value in self._headers.items()}
        query = list(base.params.multi_items())
        for name, place in endpoint.places.items():
            if args.get(name) is not None and place == "header":
                headers[name] = _plain(args[name])
            elif place == "query":
                query += _pairs(
                    name, _plain(args[name]) if name in endpoint.joined and args.get(name) else args.get(name)
                )
        if attempt.operation_id is not None:
            headers["Idempotency-Key"] = attempt.operation_id
        for name, value in headers.items():
            if not (value.isascii() and value.isprintable() and value == value.strip()):
                raise ValueError(f"the header `{name}` must be one line of ASCII, with no space around it")
        content = _body(endpoint, args)
        if content is not None and endpoint.media_type:
            headers["Content-Type"] = endpoint.media_type
        route = re.sub(r"\{([^}]*)\}", lambda match: _segment(match[1], args[match[1]]), endpoint.path)
        url = str(base.copy_with(query=None, fragment=None)).rstrip("/") + route
        timeout = httpx.Timeout(None, connect=attempt.timeout / 2)  # early enough to be told as a refusal
        params = tuple(query) or None
        return self._client.build_request(
            endpoint.method, url, params=params, headers=headers, content=content, timeout=timeout
        )


async def _text(response: httpx.Response) -> str:
    body = bytearray()
    try:
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_ANSWER_BYTES:
                raise ServerError(f"HTTP {response.status_code}, with more than {MAX_ANSWER_BYTES // 2**20} MB")
    finally:
        await response.aclose()
    return body.decode(response.encoding or "utf-8", errors="surrogateescape")


def _segment(name: str, value: Json) -> str:
    """Escaping a slash is not enough: many servers unescape the path before they route it."""
    text = _plain(value)
    if text.partition(";")[0] in ("", ".", "..") or "/" in text or "\\" in text:
        raise ValueError(f"`{name}` goes in the path, so it can't be empty, `.` or `..`, or hold a slash")
    return quote(text, safe="")


def _body(endpoint: Endpoint, args: JsonObject) -> str | None:
    if endpoint.media_type is None:
        return None
    if endpoint.places.get("body") != "body":
        body = {name: value for name, value in args.items() if name not in endpoint.places}
    elif "body" in args:
        body = args["body"]
    else:
        return None
    if endpoint.media_type != FORM:
        return json.dumps(body)
    if not isinstance(body, dict):
        raise ValueError("a form's `body` must be an object")
    return urlencode([pair for name, value in body.items() for pair in _pairs(name, value)])


def _pairs(name: str, value: Json) -> list[tuple[str, str]]:
    """A list repeats its name, and an object's keys go in brackets, where they can't pose as other parameters."""
    if isinstance(value, dict):
        return [pair for key, item in value.items() for pair in _pairs(f"{name}[{key}]", item)]
    if isinstance(value, list):
        return [
            pair
            for index, item in enumerate(value)
            for pair in _pairs(f"{name}[{index}]" if isinstance(item, dict | list) else name, item)
        ]
    return [] if value is None else [(name, _plain(value))]


def _plain(value: Json) -> str:
    if isinstance(value, list):
        return ",".join(map(_plain, value))
    return value if isinstance(value, str) else json.dumps(value)
