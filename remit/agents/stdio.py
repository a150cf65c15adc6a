"""Serving on standard input and output."""

import asyncio
import os
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import Any, TextIO

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server


class _Input(anyio.AsyncFile[str]):
    async def readline(self) -> str:
        """On a daemon thread, so that a signal can end the process while the client is silent."""
        line: Future[str] = Future()
        line.set_running_or_notify_cancel()

        def read() -> None:
            try:
                line.set_result(self.wrapped.readline())
            except OSError as error:
                line.set_exception(error)

        Thread(target=read, name="remit-stdin", daemon=True).start()
        return await asyncio.wrap_future(line)


def reserve_stdin() -> TextIO:
    """Keeps standard input for the protocol: a tool, or a program that it runs, reads nothing."""
    reserved = os.fdopen(os.dup(0), encoding="utf-8", errors="surrogateescape")  # which the SDK then refuses
    with Path(os.devnull).open() as nothing:
        os.dup2(nothing.fileno(), 0)
    return reserved


async def serve(server: Server[Any], incoming: TextIO, outgoing: TextIO) -> None:
    """Until the client closes its end."""
    async with stdio_server(_Input(incoming), anyio.wrap_file(outgoing)) as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())
