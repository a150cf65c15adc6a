"""Remit's side of the comparison: it starts and steers each run through the Python client."""

import asyncio
import json
import logging
import shutil
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.chaos.agent import SESSIONS, STARTER
from benchmarks.chaos.checker import Ending
from benchmarks.chaos.cue import intervening
from benchmarks.chaos.destination import Destination
from benchmarks.chaos.operator_script import OPERATOR, Operator
from benchmarks.chaos.recovery import Sign
from benchmarks.chaos.worker import MOVES
from benchmarks.chaos.workload import NEW_LETTER, OLD_LETTER, Job
from remit import Client, NotAllowed
from remit.client.backend import backend_of
from remit.errors import Unreachable
from remit.ledger import Db, incidents, leases, requests, runs
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Json

T = TypeVar("T")
PROJECT = Path(__file__).with_name("project")
POLL = 0.4
ENDED = ("completed", "failed")
CLAIM_INPUTS = ("account", "order", "fund", "amount")
log = logging.getLogger(__name__)


def write_project(folder: Path) -> None:
    shutil.copytree(PROJECT, folder / "project", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / SESSIONS).mkdir()


class Governed:
    def __init__(self, client: Client, folder: Path, destination: Destination, operator: Operator) -> None:
        self._client, self._folder, self._destination, self._operator = client, folder, destination, operator
        self._ledger = backend_of(client).deps.ledger
        self._awaited: dict[str, asyncio.Future[Run]] = {}
        self._editing = asyncio.Lock()  # the spec that runs are migrated under is in one version at a time

    async def play(self, job: Job) -> Ending:
        async with AsyncExitStack() as stack:
            if job.kind in ("cancel", "amend", "migration"):
                await stack.enter_async_context(intervening(job, self._destination, lambda: self._intervene(job)))
            await _through_outages(lambda: self._start(job))
            tries = [await self._end_of(job.id)]
        was_refused = job.kind == "retry" and any(claim.id in self._destination.refused for claim in job.claims)
        if tries[0].state == "failed" and (was_refused or job.id in self._operator.undid_for_amend):
            tries.append(await self._end_of(await self._retry(job)))
        return await self._read(lambda db: _ending(db, tries))

    async def attend(self) -> None:
        """Notices the runs that end, and has the operator answer requests, until it is cancelled."""
        deciding: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                ended, inbox = await self._read(partial(_look, awaited=list(self._awaited)))
                for run in ended:
                    if not (waiter := self._awaited.pop(run.id)).cancelled():
                        waiter.set_result(run)
                for request in inbox:
                    if request.id not in deciding or deciding[request.id].done():
                        deciding[request.id] = tasks.create_task(self._decide(request))
                await asyncio.sleep(POLL)

    async def until_nobody_is_asked(self) -> None:
        """A request about an unknown outcome outlives its run."""
        while await self._read(requests.inbox):
            await asyncio.sleep(POLL)

    async def account(self) -> dict[str, Json]:
        """From the ledger: what people were asked, and what was left behind. No promise is judged by this."""
        asked = await self._read(requests.rows.where)
        causes = Counter(run.handoff.cause or "complete" for run in await self._read(runs.newest) if run.handoff)
        raised = Counter(found.kind for found in await self._read(incidents.newest))
        subjects = Counter(f"{one.kind}: {one.tool or one.text.partition(':')[0]}" for one in asked)
        return {
            "requests": dict(sorted(subjects.items())),
            "requests_settled_by_remit": sum(request.status == "void" for request in asked),
            "requests_left": sum(request.status == "open" for request in asked),
            "leases_left": len(await self._read(leases.held)),
            "endings": dict(sorted(causes.items())),
            "incidents": dict(sorted(raised.items())),
        }

    async def moves(self) -> AsyncIterator[Sign]:
        """The start and the end of each move. Not a session's, since its agent moves it."""
        every = await self._read(partial(runs.newest, with_children=True))
        inputs = {run.id: run.inputs for run in every if run.spec != "assisted"}
        for line in (self._folder / MOVES).read_bytes().splitlines():
            run, _, pid, began, seconds, state = json.loads(line)
            # A parent mostly waits for its children. It works on their claims only as it undoes them, and ends.
            if run in inputs and ("claim" in inputs[run] or state in ("compensating", *ENDED)):
                for claim in inputs[run].get("claims") or [inputs[run]["claim"]]:
                    yield Sign(began, claim, pid)
                    yield Sign(began + seconds, claim, pid, idle=state in ("escalated", *ENDED))

    async def _start(self, job: Job) -> None:
        if job.kind == "session":
            staged = self._folder / SESSIONS / job.id
            staged.write_text(json.dumps(_inputs(job)), encoding="utf-8")
            staged.replace(staged.with_suffix(".json"))
            return
        async with AsyncExitStack() as stack:
            if job.kind == "migration":
                await stack.enter_async_context(self._editing)
                self._put_in_force(OLD_LETTER)
            await self._client.start(job.spec, _inputs(job), id=job.id, by=STARTER)

    async def _intervene(self, job: Job) -> bool:
        self._destination.note("asked", job=job.id, what=job.kind)
        try:
            await _through_outages(lambda: self._steer(job))
        except NotAllowed as refusal:
            self._destination.note("turned down", job=job.id, what=job.kind, why=refusal.message)
            return False
        self._destination.note("confirmed", job=job.id, what=job.kind)
        return True

    async def _steer(self, job: Job) -> None:
        if job.kind == "cancel":
            await self._client.cancel(job.id, undo=job.undo, by=STARTER)
        elif job.amended:
            await self._client.amend(job.id, job.amended, by=STARTER)
        else:
            async with self._editing:
                self._put_in_force(NEW_LETTER)
                await self._client.migrate(job.id, by=STARTER)

    def _put_in_force(self, letter: str) -> None:
        spec = self._folder / "project" / "specs" / "moving.spec"
        text = (PROJECT / "specs" / spec.name).read_text(encoding="utf-8").replace(OLD_LETTER, letter)
        if text != spec.read_text(encoding="utf-8"):
            staged = self._folder / spec.name
            staged.write_text(text, encoding="utf-8")
            staged.replace(spec)

    async def _retry(self, job: Job) -> str:
        """A retry is refused while an outcome is unknown. If it is refused for good, the job counts as stuck."""
        self._destination.closed -= {claim.id for claim in job.claims}
        self._destination.note("asked", job=job.id, what="retry")
        while True:
            try:
                again = await _through_outages(lambda: self._client.retry(job.id, by=STARTER))
            except NotAllowed as refusal:
                self._destination.note("turned down", job=job.id, what="retry", why=refusal.message)
                await asyncio.sleep(5 * POLL)
            else:
                self._destination.note("confirmed", job=job.id, what="retry")
                return again

    async def _end_of(self, run_id: str) -> Run:
        self._awaited[run_id] = asyncio.get_running_loop().create_future()
        return await self._awaited[run_id]

    async def _read(self, query: Callable[[Db], T]) -> T:
        def read() -> T:
            with self._ledger.reading() as db:
                return query(db)

        return await _through_outages(lambda: asyncio.to_thread(read))

    async def _decide(self, request: Request) -> None:
        verb, result = self._operator.answer(request)
        if verb is not None:
            with suppress(NotAllowed, Unreachable):  # if it is still open, it is looked at again
                await self._client.decide(request.id, verb, by=OPERATOR, result=result)


def _look(db: Db, awaited: list[str]) -> tuple[list[Run], list[Request]]:
    return runs.rows.where(db, runs.rows.c.id.in_(awaited), runs.rows.c.ended), requests.inbox(db)


def _ending(db: Db, tries: list[Run]) -> Ending:
    last = tries[-1]
    assert last.handoff is not None
    asked = requests.rows.where(db, requests.rows.c.root_id.in_(last.tries))
    return Ending(
        completed=last.state == "completed",
        at=last.moved_at,
        cancelled=last.exit == "cancelled",
        needed_a_person=any(request.kind != "approval" for request in asked),
        undone={one.operation: run.moved_at for run in tries[::-1] if run.handoff for one in run.handoff.undone},
        listed=frozenset(one.operation for one in (*last.handoff.standing, *last.handoff.unknown)),
        reason=last.handoff.reason,
    )


def _inputs(job: Job) -> dict[str, Any]:
    each = [{"claim": one.id} | {name: getattr(one, name) for name in CLAIM_INPUTS} for one in job.claims]
    together = {f"{name}s": [one[name] for one in each] for name in each[0]}
    return (together if job.spec == "batch" else each[0]) | {"address": job.address}


async def _through_outages(request: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await request()
        except Unreachable as outage:
            log.info("will try again: %s", outage)
        await asyncio.sleep(POLL)
