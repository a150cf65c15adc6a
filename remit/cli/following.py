"""Staying with a run: until it ends or needs a person, or while an outside agent works on it."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Any, TextIO

import typer

from remit.cli import report
from remit.cli.lines import Line, Screen, live_view
from remit.cli.options import WAITING, invocation
from remit.cli.output import note, print_json
from remit.cli.prompts import Prompter
from remit.cli.session import first_of, run_is_open, stop_signals, with_backend
from remit.cli.streams import streams
from remit.cli.trace import Trace
from remit.cli.watching import watch_moves, watch_server
from remit.client.backend import Backend
from remit.client.connection import SIGNAL_SECONDS
from remit.runtime.views import RequestView, RunView
from remit.service import runs, tokens
from remit.service.caller import Caller
from remit.service.watch import wait_until, watch
from remit.worker.health import Followed
from remit.worker.running import running_worker
from remit.worker.sweeping import Sweeper

OWN_WORKER_SECONDS = 60  # for the worker that the command brings to take the signals sent while none was up

# Decides a request on the spot. False leaves it open.
Decider = Callable[[RequestView], Awaitable[bool]]


def act_and_follow(
    person: str | None,
    act: Callable[[Caller], Awaitable[str]] | str,
    *,
    as_json: bool,
    detach: bool = False,
    retell: bool = False,
    with_token: bool = False,
) -> None:
    """`act` is a run's id, or does a command's own work and gives one. `retell`: show what the run did before too.

    `with_token`: an open `mcp` run gets a token for an outside agent, in the person's name.
    """

    async def command(backend: Backend) -> int:
        since, caller = 0 if retell else time.time(), backend.operator("cli", person)
        run = runs.get(caller, act if isinstance(act, str) else await act(caller))
        with run_is_open(run.id):
            return await tell(backend, caller, run, since)

    async def tell(backend: Backend, caller: Caller, run: RunView, since: float) -> int:
        screen, interrupted = None if as_json else Screen(), None
        for_agent = with_token and run.executor.submitter == "agent"
        if screen:
            screen.write([*report.heading(run, backend.connection.link(run.workflow_id)), *[Line()] * (not detach)])
        if not detach:  # a prompt would hold back an agent's token
            decider = Prompter(backend, screen) if screen and has_terminal() and not for_agent else None
            run, interrupted = await Follower(backend, run.id, screen, decider, since=since).follow()
        token = tokens.for_agent(caller, run.id, _web_origin()) if for_agent and not run.exit else None
        if screen:
            screen.write([*report.outcome(caller, run), *(report.agent_token(token) if token else ())])
        else:
            print_json(run.model_dump(mode="json") | ({"mcp": token} if token else {}))
        if not run.exit and (detach or interrupted):
            alone = "It moves only while a worker runs. " if backend.connection.is_embedded else ""
            note(f"The run stays open. {alone}To carry on: {invocation()} wait {run.id}")
        return 0 if detach else interrupted or exit_code(run)

    streams.are_incidental = True
    raise typer.Exit(with_backend(command))


def serve_run(person: str | None, start: Callable[[Caller], Awaitable[str]], outgoing: TextIO) -> int:
    """Serves it to an outside agent, for as long as that stays connected. Returns the exit code."""
    from remit.agents.server import reserve_stdin, serve_stdio, server_for  # only this needs MCP, which is slow to load

    incoming = reserve_stdin()

    async def command(backend: Backend) -> int:
        started = await start(caller := backend.operator("cli", person))
        with run_is_open(started):
            server = await server_for(backend.agent(started, caller.actor.name))

            async def serve() -> None:
                note(f"Serving the run {started} over MCP. `{invocation()} inbox` lists what needs a person.")
                await serve_stdio(server, incoming, outgoing)

            interrupted = await with_worker(backend, [runs.get(caller, started)], serve)
            run = runs.get(caller, started)
        if not run.exit:
            note(f"The run stays open. The same command with `--id {started}` carries on with it.")
        return interrupted if interrupted and not run.exit else exit_code(run)

    return with_backend(command)


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def exit_code(run: RunView) -> int:
    return {"completed": 0, "failed": 1}.get(run.state, WAITING)


async def with_worker(
    backend: Backend, followed: Sequence[Followed], work: Callable[[], Coroutine[Any, Any, None]]
) -> int | None:
    """Does the work, with a worker if the server is the embedded one. Returns a signal's exit code, if one came."""
    if len(followed) == 1:  # its workflow may have been terminated; of many, the worker's sweep finds that out
        await Sweeper(backend).check_run(followed[0].id)
    with stop_signals() as stop:
        async with AsyncExitStack() as stack:
            watches = []
            if backend.connection.is_embedded:
                health = await stack.enter_async_context(running_worker(backend))
                watches.append(watch_moves(backend, followed, health))
            await first_of(work(), watch_server(backend), stop, *watches)
    return stop.result() if stop.done() else None


def _web_origin() -> str:
    from remit.web.settings import DEFAULT_PORT, WebSettings

    return WebSettings.from_environment().origin or f"http://127.0.0.1:{DEFAULT_PORT}"


class Follower:
    def __init__(
        self, backend: Backend, run_id: str, screen: Screen | None, decider: Decider | None, *, since: float = 0
    ) -> None:
        self._backend, self._screen, self._decider = backend, screen, decider
        self._read = partial(runs.get, backend.operator("cli"), run_id)
        self._trace = Trace(backend.operator("cli"), run_id, since=since)

    async def follow(self) -> tuple[RunView, int | None]:
        """The run as it is left and, if a signal cut this short, the exit code for that."""
        run = self._read()
        interrupted = None if run.exit else await with_worker(self._backend, [run], self._attend)
        run = self._read()
        await self._tell()
        return run, None if run.exit else interrupted

    async def _attend(self) -> None:
        left: set[str] = set()
        connection = self._backend.connection
        seconds = OWN_WORKER_SECONDS if connection.is_embedded else SIGNAL_SECONDS
        await connection.signals_taken(await asyncio.to_thread(self._read), seconds)
        while not (run := await self._until_still()).exit:
            request = next((request for request in run.waiting if request.id not in left), None)
            if request is None or self._decider is None:
                return
            await first_of(self._put(self._decider, request, left), self._decided_elsewhere(request))

    async def _until_still(self) -> RunView:
        with live_view(self._screen.console if self._screen else None) as draw:
            async for run in watch(self._read, runs.is_still):
                await self._tell()
                draw(run)
        return run

    async def _put(self, decider: Decider, request: RequestView, left: set[str]) -> None:
        if not await decider(request):
            left.add(request.id)

    async def _decided_elsewhere(self, request: RequestView) -> None:
        await wait_until(self._read, lambda run: all(waiting.id != request.id for waiting in run.waiting))

    async def _tell(self) -> None:
        if self._screen is not None:
            self._screen.write(await asyncio.to_thread(self._trace.news))
