"""One kept connection to an MCP server, made again when it has died. All of this runs on the shared loop."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from fnmatch import fnmatchcase
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from remit.errors import CallError, Refused, pause_asked
from remit.tools.answers import ServerError, retry_after
from remit.tools.bearer import Bearer
from remit.tools.config import McpServer
from remit.tools.results import as_receipt
from remit.tools.secrets import expand, scrub

START_SECONDS = 120  # `uvx` or `npx` may have to install the server first
LOST = (ConnectionClosedError, SessionNotFoundError)


class _Carried(httpx2.TransportError):
    """The SDK keeps nothing of an HTTP status or its headers, but passes an httpx error on as a cause."""

    def __init__(self, error: CallError) -> None:
        super().__init__(str(error))
        self.error = error


class _OAuth(httpx2.Auth):
    def __init__(self, bearer: Bearer) -> None:
        self._bearer = bearer

    async def async_auth_flow(self, request: httpx2.Request) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        try:
            token = await self._bearer.sign(request.headers, str(request.url))
            if (yield request).status_code == 401:
                await self._bearer.sign(request.headers, str(request.url), rejected=token)
                yield request
        except Refused as error:
            raise _Carried(error) from None


async def _notice_rate_limit(response: httpx2.Response) -> None:
    seconds = retry_after(response.headers)
    if response.request.method == "POST" and response.status_code in (429, 503) and seconds is not None:
        kind = Refused if response.status_code == 429 else ServerError
        raise _Carried(kind(f"HTTP {response.status_code}: {response.reason_phrase}", retry_after=seconds))


class _Link:
    """A task of its own holds the client open, since the task that enters it must be the one that leaves it."""

    def __init__(self, server: McpServer, root: Path, auth: _OAuth | None) -> None:
        self.client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self.calls = 0
        self.lost = False
        self.closing = asyncio.Event()
        self.task = asyncio.create_task(self._hold(server, root, auth))

    async def _hold(self, server: McpServer, root: Path, auth: _OAuth | None) -> None:
        with tempfile.TemporaryFile("a+b") as output, TextIOWrapper(output, encoding="utf-8") as log:
            try:
                async with asyncio.timeout(START_SECONDS) as starting, AsyncExitStack() as stack:
                    self.client.set_result(await _open(server, root, auth, log, stack))
                    starting.reschedule(None)
                    await self.closing.wait()
            except Exception as error:  # noqa: BLE001 - told to whoever waits; calls in flight fail by themselves
                if not self.client.done():
                    output.seek(0)
                    self.client.set_exception(_unconnected(server, error, output.read()))
            finally:
                self.lost = True


class Connection:
    def __init__(self, server: McpServer, root: Path) -> None:
        self._server = server
        self._root = root
        self._auth = _OAuth(Bearer(server.oauth, root)) if server.oauth else None
        self._links: list[_Link] = []  # the last is in use; earlier ones are finishing their calls

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Client]:
        """Raises `Refused` if there is no connection to be had."""
        if not self._links or self._links[-1].lost:
            finishing = [link for link in self._links if not link.task.done()]
            self._links = [*finishing, _Link(self._server, self._root, self._auth)]
        link = self._links[-1]
        link.calls += 1
        try:
            yield await asyncio.shield(link.client)
        except (Refused, *LOST) as error:
            if isinstance(error.__cause__, _Carried):
                raise error.__cause__.error from None
            link.lost = True
            raise
        finally:
            link.calls -= 1
            if link.lost and not link.calls:
                link.closing.set()

    async def close(self) -> None:
        links, self._links = self._links, []
        for link in links:
            link.closing.set()
            if link.client.cancel():  # still starting
                link.task.cancel()
        if links:
            await asyncio.wait([link.task for link in links])


async def _open(server: McpServer, root: Path, auth: _OAuth | None, log: TextIO, stack: AsyncExitStack) -> Client:
    if server.url:
        headers = {name: expand(value) for name, value in server.headers.items()}
        timeout, hooks = httpx2.Timeout(None, connect=10), {"response": [_notice_rate_limit]}
        direct = server.check_route(server.url, expand(server.url))  # a proxy would read plain http
        mounts = {"http://": None} if direct else None
        http = httpx2.AsyncClient(headers=headers, auth=auth, timeout=timeout, event_hooks=hooks, mounts=mounts)
        await stack.enter_async_context(http)
        transport = streamable_http_client(expand(server.url), http_client=http, keep_open_on_network_error=True)
    else:
        program, *args = map(expand, server.command)
        env = {name: value for name, value in os.environ.items() if any(fnmatchcase(name, p) for p in server.inherit)}
        env |= {name: expand(value) for name, value in server.env.items()}
        transport = stdio_client(StdioServerParameters(command=_find(program), args=args, env=env, cwd=root), log)
    # A result that misses its schema is still the receipt of something that happened.
    return await stack.enter_async_context(Client(transport, cache=None, validate_tool_results=False))


def _find(program: str) -> str:
    """A server that was installed along with Remit is found even if that environment isn't activated."""
    if Path(program).name != program or shutil.which(program):
        return program
    return shutil.which(program, path=Path(sys.executable).parent) or program


def _unconnected(server: McpServer, error: BaseException, output: bytes) -> Refused:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    cause = next((each.error for each in (error, error.__cause__) if isinstance(each, _Carried)), error)
    why = f"no answer within {START_SECONDS} s" if isinstance(cause, TimeoutError) else str(cause)
    said = "".join(f"; it said: {as_receipt(line)}" for line in output.strip().splitlines()[-1:])
    message = scrub(f"can't connect to {server.name}: {why or type(cause).__name__}{said}")
    return Refused(message, retry_after=pause_asked(cause))
