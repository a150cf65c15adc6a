"""The Python door. It only forwards to the service, as an operator."""

from asyncio import to_thread
from collections.abc import AsyncIterator, Awaitable, Callable, Generator, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, TypeAdapter, ValidationError

from remit.client.backend import Backend
from remit.errors import UsageError
from remit.model.base import Json, JsonObject
from remit.model.decisions import Proposal
from remit.model.people import HandoffVerb, Verb
from remit.model.session import Mode
from remit.model.turns import Turn
from remit.runtime.lifecycle.admission import new_run_id
from remit.runtime.views import RunSummary, RunView
from remit.sdk.doors import LedgerDoor
from remit.sdk.own_worker import OwnWorker
from remit.sdk.session import Session
from remit.service import (
    delegations,
    handoffs,
    inbox,
    incidents,
    migrations,
    proposals,
    retries,
    runs,
    specs,
    suspensions,
)
from remit.service.caller import Caller
from remit.service.delegations import DelegationView
from remit.service.handoffs import HandoffView
from remit.service.inbox import InboxItem
from remit.service.incidents import IncidentView
from remit.service.migrations import MigrationView
from remit.service.runs import WakeView
from remit.service.specs import PublicationView
from remit.service.suspensions import SuspensionView
from remit.service.watch import watch
from remit.tools.results import as_proposed

LARGEST_LIMIT = 1_000_000_000
PROPOSAL: TypeAdapter[Proposal] = TypeAdapter(Proposal, config=ConfigDict(defer_build=True))


class TurnNumber(int):
    """Awaiting it gives the turn, once that has its `feedback` or waits for a person."""

    answer: Callable[[], Awaitable[Turn]]

    def __await__(self) -> Generator[Any, None, Turn]:
        return self.answer().__await__()


class Client:
    """A project's runs. Temporal is reached, and the embedded server started, only when something needs it.

    `by` is the program's claim of who acts. Without it, that is the account's own name.
    """

    def __init__(self, project: str | Path = ".") -> None:
        self._use(Backend(project, even_if_broken=True))  # an observed agent goes on; anything else raises on use

    def _use(self, backend: Backend) -> None:
        self._backend, self._worker = backend, OwnWorker(backend)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        try:
            await self._worker.dismiss()
        finally:
            self._backend.close()

    def session(
        self,
        spec: str | Path,
        inputs: Mapping[str, Json] | None = None,
        *,
        id: str | None = None,
        by: str | None = None,
        mode: Mode = "enforce",
    ) -> Session:
        """For an agent in this process. Entering it starts a run, or attaches to the one with that id."""
        run = new_run_id(Path(spec).stem) if id is None else id
        return Session(LedgerDoor(self._backend, self._worker.bring, (spec, inputs, run, mode), by), run, mode)

    async def start(
        self,
        spec: str | Path,
        inputs: Mapping[str, Json] | None = None,
        *,
        executor: str | None = None,
        id: str | None = None,
        by: str | None = None,
    ) -> str:
        """Returns the run's id. The same id and inputs name the run that exists; with other inputs it is an error."""
        return (await runs.start(self._as(by), spec, inputs or {}, executor=executor, run_id=id))[0]

    async def show(self, run: str) -> RunView:
        return await to_thread(runs.get, self._as(), run)

    async def follow(self, run: str) -> AsyncIterator[RunView]:
        """Each new view of the run, until it ends or needs a person."""
        connection, caller, last = self._backend.connection, self._as(), None
        if connection.is_open:
            await connection.signals_taken(await self.show(run))
        async for view in watch(lambda: runs.get(caller, run), runs.is_still):
            if view != last:
                yield (last := view)

    async def wait(self, run: str) -> RunView:
        """Until the run ends or needs a person."""
        async for view in self.follow(run):
            last = view
        return last

    async def runs(
        self, *, spec: str | None = None, state: str | None = None, before: str | None = None, limit: int = 50
    ) -> list[RunSummary]:
        """Newest first, from before the run `before`. Children are listed only when a spec is named."""
        return (
            await to_thread(runs.page, self._as(), spec=spec, state=state, before=before, limit=_checked(limit))
        ).items

    async def inbox(self, *, limit: int | None = None, by: str | None = None) -> list[InboxItem]:
        """Open requests: those to publish, then the runs' own, riskiest and oldest first. With `by`, their codes."""
        return (await to_thread(inbox.page, self._as(by), limit=limit and _checked(limit))).items[:limit]

    async def decide(
        self,
        request: str,
        verb: Verb,
        *,
        by: str,
        text: str | None = None,
        edits: Mapping[str, Json] | None = None,
        result: Json = None,
        results: Mapping[str, Json] | None = None,
        strike: Sequence[int] = (),
    ) -> str:
        """Approve, reject, answer or resolve a request. Returns the id of its run, or of its publication."""
        edits = edits and {name: as_proposed(value) for name, value in edits.items()}
        decided = await inbox.decide(
            self._as(by), request, verb, text=text, edits=edits, result=result, results=results, strike=strike
        )
        return decided if isinstance(decided, str) else decided.id

    async def delegate(self, person: str, *, to: str, until: str | date, by: str) -> DelegationView:
        """Lets someone decide in that person's place, to the end of the day `until`."""
        return await to_thread(delegations.delegate, self._as(by), person, to, until)

    async def end_delegation(self, person: str, *, by: str) -> DelegationView:
        return await to_thread(delegations.end, self._as(by), person)

    async def delegations(self) -> list[DelegationView]:
        return await to_thread(delegations.in_force, self._as())

    async def cancel(self, run: str, *, undo: bool = False, by: str | None = None) -> None:
        await runs.cancel(self._as(by), run, undo=undo)

    async def amend(self, run: str, inputs: Mapping[str, Json], *, by: str | None = None) -> None:
        await runs.amend(self._as(by), run, inputs)

    async def wake(self, run: str, *, by: str | None = None) -> WakeView:
        """Has a waiting run, and the waiting runs below it, read their facts now."""
        return await runs.hint(self._as(by), run)

    async def retry(self, run: str, inputs: Mapping[str, Json] | None = None, *, by: str | None = None) -> str:
        """Goes on with a failed run, with any `inputs` corrected. Returns the id of the run to follow."""
        return await retries.retry(self._as(by), run, inputs)

    async def migrate(
        self, run: str | None = None, *, spec: str | None = None, by: str | None = None
    ) -> list[MigrationView]:
        """Moves a waiting run to the version in force, or raises. With `spec`, each of its runs says how it went."""
        if run is not None and spec is None:
            return [await migrations.migrate(self._as(by), run)]
        if spec is None or run is not None:
            raise UsageError("say which runs to migrate", help="give either a run's id or `spec`")
        return await migrations.migrate_all(self._as(by), spec)

    async def submit(self, run: str, proposal: Proposal | JsonObject, *, by: str | None = None) -> "TurnNumber":
        """A proposal from a `human` or `mcp` executor. Returns the number of its turn, which can be awaited."""
        try:
            proposed = PROPOSAL.validate_python(proposal)
        except ValidationError as error:
            help = 'write it like {"kind": "call", "tool": NAME, "args": {}} or {"kind": "done"}'
            raise UsageError(f"that is not a proposal: {error.errors()[0]['msg']}", help=help) from None
        number = TurnNumber(await proposals.submit(self._as(by), run, proposed))
        number.answer = partial(proposals.answered, self._as(by), run, int(number))
        return number

    async def handoffs(self, *, limit: int = 50, by: str | None = None, accepted: bool = False) -> list[HandoffView]:
        """Failed runs that wait for someone, oldest first. With `by`, those for their roles or for an operator."""
        return await to_thread(handoffs.waiting, self._as(by), _checked(limit), accepted=accepted)

    async def handoff(
        self, run: str, verb: HandoffVerb, *, by: str, to: str | None = None, note: str | None = None
    ) -> RunView:
        """Accept a failed run, pass it `to` a role, reject it with a `note`, or say that it is `done`."""
        return await to_thread(handoffs.respond, self._as(by), run, verb, to=to, note=note)

    async def publish(self, spec: str | Path, *, by: str | None = None) -> PublicationView:
        """Makes the spec's file the active version, or opens the request under `waiting`."""
        return await to_thread(specs.publish, self._as(by), spec)

    async def publish_settings(self, *, by: str | None = None) -> PublicationView:
        return await to_thread(specs.publish, self._as(by), None)

    async def restore(self, spec: str, version: str, *, by: str | None = None) -> PublicationView:
        return await to_thread(specs.restore, self._as(by), spec, version)

    async def retire(self, spec: str, *, reason: str = "", by: str | None = None) -> PublicationView:
        return await to_thread(specs.retire, self._as(by), spec, reason)

    async def versions(self, spec: str | None = None) -> list[PublicationView]:
        """Newest first. With no spec, those of the settings."""
        return await to_thread(specs.versions, self._as(), spec)

    async def suspend(
        self,
        spec: str | None = None,
        *,
        tool: str | None = None,
        everything: bool = False,
        reason: str = "",
        by: str | None = None,
    ) -> SuspensionView:
        return await to_thread(suspensions.suspend, self._as(by), spec, tool, everything, reason)

    async def resume(
        self,
        spec: str | None = None,
        *,
        tool: str | None = None,
        everything: bool = False,
        reason: str = "",
        by: str | None = None,
    ) -> list[SuspensionView]:
        """Returns the suspensions that remain."""
        return await to_thread(suspensions.resume, self._as(by), spec, tool, everything, reason)

    async def suspensions(self) -> list[SuspensionView]:
        return await to_thread(suspensions.in_force, self._as())

    async def incidents(
        self, *, spec: str | None = None, only_open: bool = True, limit: int = 50
    ) -> list[IncidentView]:
        """Newest first."""
        return await to_thread(incidents.newest, self._as(), spec=spec, only_open=only_open, limit=_checked(limit))

    async def acknowledge(self, incident: str, *, note: str = "", by: str | None = None) -> IncidentView:
        return await to_thread(incidents.acknowledge, self._as(by), incident, note)

    def _as(self, name: str | None = None) -> Caller:
        return self._backend.operator("python", name)


def _checked(limit: int) -> int:
    if not 0 <= limit <= LARGEST_LIMIT:
        raise UsageError(f"`limit` is from 0 to {LARGEST_LIMIT:,}")
    return limit
