"""One kept connection to an MCP server, made again when it has died. All of this runs on the shared loop."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TextIO

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from remit.errors import Refused
from remit.tools.config import McpServer
from remit.tools.secrets import expand, scrub

START_SECONDS = 120  # `uvx` or `npx` may have to install the server first
LOST = (ConnectionClosedError, SessionNotFoundError)


class _Link:
    """A task of its own holds the client open, since the task that enters it must be the one that leaves it."""

    def __init__(self, server: McpServer, root: Path) -> None:
        self.client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        self.calls = 0
        self.lost = False
        self.closing = asyncio.Event()
        self.task = asyncio.create_task(self._hold(server, root))

    async def _hold(self, server: McpServer, root: Path) -> None:
        with tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace") as log:
            try:
                async with asyncio.timeout(START_SECONDS) as starting, AsyncExitStack() as stack:
                    self.client.set_result(await _open(server, root, log, stack))
                    starting.reschedule(None)
                    await self.closing.wait()
            except Exception as error:  # noqa: BLE001 - told to whoever waits; calls in flight fail by themselves
                if not self.client.done():
                    log.seek(0)
                    said = "".join(f"; it said: {line}" for line in log.read().strip().splitlines()[-1:])
                    self.client.set_exception(Refused(scrub(f"can't connect to {server.name}: {_cause(error)}{said}")))
            finally:
                self.lost = True


class Connection:
    def __init__(self, server: McpServer, root: Path) -> None:
        self._server = server
        self._root = root
        self._links: list[_Link] = []  # the last is in use; earlier ones are finishing their calls

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Client]:
        """Raises `Refused` if there is no connection to be had."""
        if not self._links or self._links[-1].lost:
            self._links = [*(link for link in self._links if not link.task.done()), _Link(self._server, self._root)]
        link = self._links[-1]
        link.calls += 1
        try:
            yield await asyncio.shield(link.client)
        except (Refused, *LOST):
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


async def _open(server: McpServer, root: Path, log: TextIO, stack: AsyncExitStack) -> Client:
    if server.url:
        headers = {name: expand(value) for name, value in server.headers.items()}
        http = httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(None, connect=10))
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


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, TimeoutError):
        return f"no answer within {START_SECONDS} s"
    return str(error) or type(error).__name__
