"""An HTTP service's operations as tools."""

import asyncio
from collections.abc import Iterator
from contextlib import ExitStack, aclosing, contextmanager
from functools import partial
from http.cookiejar import CookieJar, DefaultCookiePolicy
from pathlib import Path

import httpx

from remit.errors import Refused
from remit.model.base import JsonObject
from remit.tools import openapi_swagger as swagger
from remit.tools.answers import Answer, ServerError
from remit.tools.bearer import Bearer
from remit.tools.config import OpenApiService
from remit.tools.loop import submit
from remit.tools.openapi_document import Route, open_document, routes_in
from remit.tools.openapi_endpoint import Endpoint, endpoint_of, server_in
from remit.tools.openapi_request import body_of, headers_of, url_of
from remit.tools.openapi_response import from_bytes, read_from, receipt_from
from remit.tools.paging_signs import paging_argument
from remit.tools.remote import Listed
from remit.tools.remote_call import LATE_ANSWER_SECONDS, Attempt, Operation
from remit.tools.secrets import expand
from remit.tools.toolbox import ToolError
from remit.tools.watch import Watch

MAX_ANSWER_BYTES = 64 * 2**20
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.UnsupportedProtocol)


def openapi_operations(settings: OpenApiService, root: Path, connections: ExitStack, watch: Watch) -> list[Listed]:
    path = root / settings.spec
    document = open_document(path, root, watch)
    with _explained("the document", path):
        routes = list(routes_in(document))
        service = _Service(settings, document.contents, root)
    own_servers = (part.get("servers") for route in routes for part in (route.operation, route.item))
    if not (settings.url or _is_absolute(service.server) or any(own_servers)):
        raise ToolError(f"`{settings.spec}` doesn't say where the service is", "add `url`, beside `spec`")
    connections.callback(service.close)

    def build(route: Route) -> Operation:
        with _explained(f"`{route.method.upper()} {route.path}`", path):
            endpoint = endpoint_of(route, set_headers=settings.headers)
            asked = {n: each for n, each in endpoint.arguments["properties"].items() if f"{{{n}}}" not in route.path}
            paged_by = None if endpoint.gives_links else paging_argument({"properties": asked})
        call = partial(service.call, endpoint)
        return Operation(route.name, endpoint.description, endpoint.arguments, endpoint.returns, call, paged_by)

    return [Listed(route.name, partial(build, route), safe=route.method == "get") for route in routes]


@contextmanager
def _explained(what: str, path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        help = "correct the document, or write a Python tool for this call"
        raise ToolError(f"{what} can't be used: {error}", help, str(path)) from error
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        raise ToolError(f"{what} is not valid OpenAPI: {error!r}", "correct the document", str(path)) from error


def _is_absolute(url: str) -> bool:
    return url.lower().startswith(("http://", "https://")) and "{" not in url


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


class _Service:
    def __init__(self, settings: OpenApiService, api: JsonObject, root: Path) -> None:
        self._settings = settings
        self._base_path = str(api.get("basePath") or "") if swagger.is_swagger(api) else ""
        self.server = swagger.server_of(api) if swagger.is_swagger(api) else server_in(api) or ""
        self._bearer = Bearer(settings.oauth, root) if settings.oauth else None
        self._clients: dict[bool, httpx.AsyncClient] = {}

    def _client(self, *, direct: bool) -> httpx.AsyncClient:
        if direct not in self._clients:
            self._clients[direct] = httpx.AsyncClient(
                follow_redirects=False,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),  # one run's call must not alter another's
                limits=httpx.Limits(max_connections=None, keepalive_expiry=2),  # before servers drop them, mid-request
                mounts={"http://": None} if direct else None,  # a proxy would read plain http
            )
        return self._clients[direct]

    def close(self) -> None:
        while self._clients:
            submit(self._clients.popitem()[1].aclose()).result()

    async def call(self, endpoint: Endpoint, attempt: Attempt) -> Answer:
        is_read = attempt.operation_id is None
        try:
            base = self._base(endpoint.server)
            address = self._settings.servers.get(endpoint.server or "") or self._settings.url or ""
            client = self._client(direct=self._settings.check_route(address, str(base)))
            request = self._request(client, base, endpoint, attempt)
        except (httpx.InvalidURL, LookupError, ValueError) as error:
            raise Refused(f"the request could not be made: {error}") from None
        try:
            async with asyncio.timeout(attempt.timeout + (0 if is_read else LATE_ANSWER_SECONDS)):
                response = await self._send(client, request)
                body = await _body(response)
        except _NEVER_SENT as error:
            place = endpoint.server or self._settings.url or self.server
            raise Refused(f"can't connect to {place}: {str(error) or type(error).__name__}") from None
        try:
            text = body.decode(response.encoding or "utf-8").removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            return from_bytes(endpoint, response, body, is_read=is_read)
        return (read_from if is_read else receipt_from)(endpoint, response, text)

    async def _send(self, client: httpx.AsyncClient, request: httpx.Request) -> httpx.Response:
        """A 401 says that nothing happened, so a token that was revoked early is replaced, once."""
        if self._bearer is None:
            return await client.send(request, stream=True)
        token = await self._bearer.sign(request.headers, str(request.url))
        response = await client.send(request, stream=True)
        if response.status_code != 401:
            return response
        await response.aclose()
        await self._bearer.sign(request.headers, str(request.url), rejected=token)
        return await client.send(request, stream=True)

    def _request(
        self, client: httpx.AsyncClient, base: httpx.URL, endpoint: Endpoint, attempt: Attempt
    ) -> httpx.Request:
        url = url_of(endpoint, base, attempt.args) if attempt.link is None else _linked(base, httpx.URL(attempt.link))
        configured = {name: expand(value) for name, value in self._settings.headers.items()}
        headers = headers_of(endpoint, configured, attempt.args)
        if attempt.operation_id is not None:
            headers["Idempotency-Key"] = attempt.operation_id
        content = None
        if body := body_of(endpoint, attempt.args):
            headers["Content-Type"], content = body
        timeout = httpx.Timeout(None, connect=attempt.timeout / 2)  # early enough to be told as a refusal
        return client.build_request(endpoint.method, url, headers=headers, content=content, timeout=timeout)

    def _base(self, own: str | None) -> httpx.URL:
        """Where `url` leads away from the document's server, no call may slip back to one that the document names."""
        settings = self._settings
        if own in settings.servers:
            return httpx.URL(expand(settings.servers[own]))
        base = httpx.URL(expand(settings.url or self.server))
        if base.path == "/" and self._base_path:
            base = base.copy_with(path="/" + self._base_path.lstrip("/"))
        if own is None or own == self.server:
            return base
        if not _is_absolute(own):
            return base.join(own)
        if not _is_absolute(self.server) or _origin(base) == _origin(httpx.URL(self.server)):
            return httpx.URL(own)
        if _origin(httpx.URL(own)) == _origin(httpx.URL(self.server)):
            return base.copy_with(path=httpx.URL(own).path)
        raise ValueError(f"`url` doesn't replace this operation's own server; add `servers: {{\"{own}\": ADDRESS}}`")


def _linked(base: httpx.URL, link: httpx.URL) -> httpx.URL:
    if _origin(link) != _origin(base):
        raise ValueError(f"its next page is at another origin, {link.scheme}://{link.netloc.decode()}")
    missing = [(name, value) for name, value in base.params.multi_items() if name not in link.params]
    link = link.copy_merge_params(tuple(missing)) if missing else link
    return link.copy_with(userinfo=base.userinfo)


async def _body(response: httpx.Response) -> bytes:
    body = bytearray()
    async with aclosing(response):
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_ANSWER_BYTES:
                raise ServerError(f"HTTP {response.status_code}, with more than {MAX_ANSWER_BYTES // 2**20} MB")
    return bytes(body)
