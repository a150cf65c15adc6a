"""Following a run until it ends or needs a person."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import typer

from remit.cli import report
from remit.cli.invitation import invitation_lines, invite
from remit.cli.lines import Line, Screen
from remit.cli.live import live_view
from remit.cli.output import note, print_json
from remit.cli.prompts import Prompter
from remit.cli.session import first_of, invocation, run_is_open, stop_signals, with_client
from remit.cli.streams import streams
from remit.cli.trace import Trace
from remit.cli.watching import watch_moves, watch_server
from remit.client import Client
from remit.client.client import SIGNAL_SECONDS
from remit.client.signals import signals_taken
from remit.runtime.views import RequestView, RunView
from remit.worker import working
from remit.worker.sweeping import Sweeper

WAITING = 4
OWN_WORKER_SECONDS = 60  # for the worker that the command brings to take the signals sent while none was up
POLL = (0.03, 0.5)  # seconds between looks, after news and at most

# Decides a request on the spot. False leaves it open.
Decider = Callable[[RequestView], Awaitable[bool]]


def act_and_follow(
    folder: Path,
    act: Callable[[Client], Awaitable[str]],
    *,
    as_json: bool,
    detach: bool = False,
    retell: bool = False,
    inviter: str | None = None,
) -> None:
    """`act` does a command's own work, and names the run. With `retell`, what the run did before is shown too.

    With `inviter`, an open `mcp` run gets a token for an outside agent, in that person's name.
    """

    async def command(client: Client) -> int:
        since, remit = 0 if retell else time.time(), invocation(folder)
        run = await client.show(await act(client))
        with run_is_open(run.id, remit):
            return await tell(client, run, since, remit)

    async def tell(client: Client, run: RunView, since: float, remit: str) -> int:
        screen, interrupted = None if as_json else Screen(), None
        if screen:
            screen.write([*report.heading(run, client.connection.link(run.workflow_id)), *[Line()] * (not detach)])
        if not detach:
            inviting = inviter is not None and run.executor.submitter == "agent"  # a prompt would hold back the token
            decider = Prompter(client, screen) if screen and has_terminal() and not inviting else None
            run, interrupted = await Follower(client, run.id, screen, decider, since=since).follow()
        key = (
            invite(client.deps, run.id, inviter)
            if inviter and run.executor.submitter == "agent" and not run.exit
            else None
        )
        if screen:
            screen.write([*report.outcome(run, remit), *(invitation_lines(key, remit) if key else ())])
        else:
            print_json(run.model_dump(mode="json") | ({"mcp": key.model_dump(mode="json")} if key else {}))
        if not run.exit and (detach or interrupted):
            alone = "It moves only while a worker runs. " if client.connection.is_embedded else ""
            note(f"The run stays open. {alone}To carry on: {remit} wait {run.id}")
        return 0 if detach else interrupted or exit_code(run)

    streams.are_incidental = True
    raise typer.Exit(with_client(folder, command))


def has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def exit_code(run: RunView) -> int:
    return {"completed": 0, "failed": 1}.get(run.state, WAITING)


async def accompany(client: Client, run_id: str, work: Callable[[], Coroutine[Any, Any, None]]) -> int | None:
    """Does the work, with a worker if the server is the embedded one. Returns a signal's exit code, if one came."""
    await Sweeper(client).check_run(run_id)  # its workflow may have been terminated
    with stop_signals() as stop:
        async with AsyncExitStack() as stack:
            watches = []
            if client.connection.is_embedded:
                watches.append(watch_moves(client, run_id, await stack.enter_async_context(working(client))))
            await first_of(work(), watch_server(client), stop, *watches)
    return stop.result() if stop.done() else None


class Follower:
    def __init__(
        self, client: Client, run_id: str, screen: Screen | None, decider: Decider | None, *, since: float = 0
    ) -> None:
        self._client = client
        self._run_id = run_id
        self._screen = screen
        self._decider = decider
        self._trace = Trace(client.deps, run_id, since=since)

    async def follow(self) -> tuple[RunView, int | None]:
        """The run as it is left and, if a signal cut this short, the exit code for that."""
        client, interrupted = self._client, None
        if not (await client.show(self._run_id)).exit:
            interrupted = await accompany(client, self._run_id, self._attend)
        run = await client.show(self._run_id)
        await self._tell()
        return run, None if run.exit else interrupted

    async def _attend(self) -> None:
        left: set[str] = set()
        if (run := await self._client.show(self._run_id)).needs_person:  # unless they have signalled meanwhile
            seconds = OWN_WORKER_SECONDS if self._client.connection.is_embedded else SIGNAL_SECONDS
            await signals_taken(await self._client.connection.temporal(), run, within=seconds)
        while not (run := await self._until_still()).exit:
            request = next((request for request in run.waiting if request.id not in left), None)
            if request is None or self._decider is None:
                return
            await first_of(self._put(self._decider, request, left), self._decided_elsewhere(request))

    async def _until_still(self) -> RunView:
        with live_view(self._screen.console if self._screen else None) as draw:
            pause = POLL[0]
            while True:
                run = await self._client.show(self._run_id)
                pause = POLL[0] if await self._tell() else min(pause * 1.2, POLL[1])
                if run.exit or run.needs_person:
                    return run
                draw(run)
                await asyncio.sleep(pause)

    async def _put(self, decider: Decider, request: RequestView, left: set[str]) -> None:
        if not await decider(request):
            left.add(request.id)

    async def _decided_elsewhere(self, request: RequestView) -> None:
        while request.id in {waiting.id for waiting in (await self._client.show(self._run_id)).waiting}:
            await asyncio.sleep(POLL[1])

    async def _tell(self) -> bool:
        if self._screen is None:
            return False
        lines = await asyncio.to_thread(self._trace.news)
        self._screen.write(lines)
        return bool(lines)
