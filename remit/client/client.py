"""The Python door. Each change is written to the ledger first, and then its workflow is woken."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Mapping
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, TypeAdapter, ValidationError

from remit.client.connection import Connection
from remit.client.governing import Governing, Person
from remit.client.signals import signals_taken
from remit.errors import UsageError
from remit.governance import publication_views, publishing
from remit.ledger import publications, requests, runs
from remit.ledger.requests import Verb
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.model.decisions import Proposal
from remit.model.progress import Actor
from remit.project import Project
from remit.runtime import views
from remit.runtime.commands import deciding, decision_codes, steering
from remit.runtime.commands.deciding import Choice
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.published import family_to_run
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle.admission import Draft, create_run, draft_run
from remit.runtime.views import RequestView, RunSummary, RunView

PROPOSAL: TypeAdapter[Proposal] = TypeAdapter(Proposal, config=ConfigDict(defer_build=True))
SIGNAL_SECONDS = 5  # for a worker to take a signal that was sent just before
POLL = (0.02, 0.5)  # seconds between looks at a run, at first and at most


class Client(Governing):
    """A project's runs. Temporal is reached, and the embedded server started, only when something needs it."""

    def __init__(
        self, project: str | Path | Dependencies = ".", *, connection: Connection | None = None, door: str = "python"
    ) -> None:
        self.deps = project if isinstance(project, Dependencies) else Dependencies(Project.find(project))
        self.connection = connection or Connection(self.deps.project.state_dir)
        self._door = door

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.deps.project.close()
        self.deps.ledger.close()

    async def start(
        self,
        spec: str | Path,
        inputs: Mapping[str, Json] | None = None,
        *,
        executor: str | None = None,
        id: str | None = None,
        by: Person = None,
    ) -> str:
        """Returns the run's id. The same id and inputs name the run that exists; with other inputs it is an error."""
        draft = await asyncio.to_thread(self._draft, spec, inputs or {}, executor, id, by)
        await self.connection.temporal()
        run = await asyncio.to_thread(create_run, self.deps, draft)
        if run.execution is None and not run.ended:
            await self.connection.start(run, self.deps.task_queue)
        return run.id

    async def show(self, run: str) -> RunView:
        return await asyncio.to_thread(self._view, run)

    async def follow(self, run: str) -> AsyncIterator[RunView]:
        """Each new view of the run, until it ends or needs a person."""
        last, pause = None, POLL[0]
        if self.connection.is_open and (view := await self.show(run)).needs_person:
            await signals_taken(await self.connection.temporal(), view, within=SIGNAL_SECONDS)
        while last is None or not (last.exit or last.needs_person):
            if last is not None:
                await asyncio.sleep(pause)
            view = await self.show(run)
            pause = min(pause * 1.2, POLL[1])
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

        def read() -> list[Run]:
            with self.deps.ledger.reading() as db:
                mark = find_run(db, before) if before else None
                return runs.newest(db, spec=spec, state=state, with_children=bool(spec), before=mark, limit=limit)

        place = self.connection.place()
        return [views.summary_of(run).at(*place) for run in await asyncio.to_thread(read)]

    async def inbox(self, *, limit: int | None = None, by: Person = None) -> list[RequestView]:
        """Open requests: those to publish, then the runs' own, riskiest and oldest first. With `by`, their codes."""

        def read() -> list[RequestView]:
            with self.deps.ledger.reading() as db:
                to_publish = map(publication_views.request_view, publishing.waiting(db))
                found, place = requests.inbox(db, limit), self.connection.place()
                shown = [view.at(*place) for view in views.request_views(db, found)]
                for index, request in enumerate(found if by is not None else ()):
                    theirs = decision_codes.issue(self.deps, db, request, self._actor(by))
                    shown[index] = shown[index].model_copy(update={"codes": theirs})
                return [*to_publish, *shown][:limit]

        return await asyncio.to_thread(read)

    async def decide(
        self,
        request: str,
        verb: Verb,
        *,
        by: str | Actor,
        text: str | None = None,
        edits: Mapping[str, Json] | None = None,
        result: Json = None,
    ) -> str:
        """Approve, reject, answer or resolve a request. Returns the id of its run, or of its publication."""
        await asyncio.to_thread(self.deps.current.refresh)
        choice = Choice(verb=verb, text=text, edits=dict(edits or {}), result=result)
        if request.startswith(publications.PREFIX):
            return (await asyncio.to_thread(publishing.decide, self.deps, request, self._actor(by), choice)).id
        decided = await asyncio.to_thread(deciding.decide, self.deps, request, self._actor(by), choice)
        await self._wake([decided.run_id])
        return decided.run_id

    async def cancel(self, run: str, *, undo: bool = False, by: Person = None) -> None:
        await self._wake(await asyncio.to_thread(steering.cancel, self.deps, run, self._actor(by), undo=undo))

    async def amend(self, run: str, inputs: Mapping[str, Json], *, by: Person = None) -> None:
        await self._wake(await asyncio.to_thread(steering.amend, self.deps, run, self._actor(by), inputs))

    async def submit(self, run: str, proposal: Proposal | JsonObject, *, by: Person = None) -> int:
        """A proposal from a `human` or `mcp` executor. Returns the number of its turn."""
        try:
            proposed = PROPOSAL.validate_python(proposal)
        except ValidationError as error:
            help = 'write it like {"kind": "call", "tool": NAME, "args": {}} or {"kind": "done"}'
            raise UsageError(f"that is not a proposal: {error.errors()[0]['msg']}", help=help) from None
        turn = await asyncio.to_thread(steering.submit, self.deps, run, self._actor(by), proposed)
        await self._wake([run])
        return turn

    def _draft(
        self,
        spec: str | Path,
        inputs: Mapping[str, Json],
        executor: str | None,
        run_id: str | None,
        by: Person,
    ) -> Draft:
        self.deps.current.refresh(specs=True)
        family = family_to_run(self.deps, spec)
        actor = self._actor(by)
        return draft_run(
            self.deps,
            family,
            inputs,
            principal=actor.name,
            operator=actor.operator,
            executor=executor,
            run_id=run_id,
        )

    def _view(self, run_id: str) -> RunView:
        with self.deps.ledger.reading() as db:
            run = find_run(db, run_id)
            return views.view_of(db, run, self.deps.contract(db, run.edition)).at(*self.connection.place())

    async def _wake(self, run_ids: Iterable[str]) -> None:
        def workflows() -> list[str]:
            with self.deps.ledger.reading() as db:
                return [run.workflow_id for run in (find_run(db, run_id) for run_id in run_ids) if not run.ended]

        await asyncio.gather(*map(self.connection.wake, await asyncio.to_thread(workflows)))
