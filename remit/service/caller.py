"""Who is calling, and what they may see, start and steer. Who may decide is the runtime's own rule."""

import getpass
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from pydantic import BaseModel

from remit.errors import NotAllowed, NotFound
from remit.ledger import Db, handoffs, requests, runs
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.model.people import Actor
from remit.model.settings import Settings
from remit.runtime.commands.deciders import why_not
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import roles_of, same_person
from remit.runtime.core.published import published_family
from remit.runtime.core.seats import fits
from remit.runtime.core.staff import Staff
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle.custody import is_with
from remit.service.withholding import Withholding

T = TypeVar("T")
V = TypeVar("V", bound=BaseModel)


class Temporal(Protocol):
    async def temporal(self) -> object: ...
    async def start(self, run: Run, task_queue: str) -> None: ...
    async def wake(self, workflow_id: str, decided: JsonObject | None = None) -> bool: ...
    def place(self) -> tuple[str | None, str]: ...
    def link(self, workflow_id: str = "") -> str | None: ...


@dataclass(frozen=True)
class Caller:
    """Made for one call. Roles are read only when needed, since suspending must work with a broken remit.yaml."""

    deps: Dependencies
    server: Callable[[], Temporal]  # loaded only if it is needed
    name: str | None  # None: the account that runs this process
    door: str  # it goes on the record, and decides nothing
    operator: bool = False
    direct: bool = False  # they have the project's files and ledger, so nothing in those is kept from them
    agent_of: str | None = None  # the one run of an outside agent, who has none of its person's rights

    @cached_property
    def actor(self) -> Actor:
        return Actor(name=getpass.getuser() if self.name is None else self.name, door=self.door, operator=self.operator)

    @cached_property
    def settings(self) -> Settings:
        return self.deps.settings

    @cached_property
    def staff(self) -> Staff:
        return self.deps.staff

    @cached_property
    def roles(self) -> frozenset[str]:
        return frozenset(() if self.agent_of else roles_of(self.settings, self.actor.name))

    @cached_property
    def withholding(self) -> Withholding:
        return Withholding(self)

    def reading(self) -> AbstractContextManager[Db]:
        """Blocks may nest, and then share a connection."""
        return self.deps.ledger.glancing()

    def read(self, query: Callable[[Db], T]) -> T:
        """The whole of a reading in one call, so that it can be given to a thread."""
        with self.reading() as db:
            return query(db)

    def check_direct(self) -> None:
        if not self.direct:
            raise NotAllowed("this is only for someone who has the project's files")

    def run(self, run_id: str) -> Run:
        """One that they may not see is answered like one that does not exist."""
        with self.reading() as db:
            if self.direct:
                return find_run(db, run_id)
            run = runs.get(db, run_id) if run_id.isprintable() else None
            if run is None or not self.may_see(db, run):
                raise hidden("run")
            return run

    def contract(self, run: Run) -> Contract:
        return self.deps.contract(run.edition)

    def family(self, spec: str) -> list[Contract]:
        """The published version, or else the file. Only someone who has the files can give a path."""
        project = self.deps.project
        if self.direct:
            return published_family(self.deps, spec) or project.family(spec)
        is_anyone = self.operator or bool(self.roles)
        family = published_family(self.deps, spec) if is_anyone and not spec.casefold().endswith(".spec") else None
        if family is None and is_anyone and spec in project.spec_names():
            family = project.family(spec)
        if family is None or not self._may_read(family[0]):
            raise hidden("spec")
        return family

    def withhold(self, run: Run | str, request: Request | None = None) -> Callable[[V], V]:
        """What takes out of a view of the run whatever was made from a private fact, and is not theirs to see.

        `run` may be an id, and is empty for a view of no run. `request` is one that the view is shown with.
        """
        found = self.read(lambda db: runs.get(db, run)) if isinstance(run, str) else run
        return lambda view: self.withholding.over(found, view, request) if found else view

    def may_see(self, db: Db, run: Run) -> bool:
        if self.operator or self._started(run):
            return True
        if self.agent_of:
            return False
        return self._is_named_in(db, run) or any(self._is_named_in(db, above) for above in runs.ancestors(db, run))

    def may_see_request(self, db: Db, run: Run, request: Request) -> bool:
        """A batch shows each approver their own items, and not the run that has them all."""
        return self.may_see(db, run) or (not self.agent_of and self.is_asked(request))

    def may_start(self, contract: Contract) -> bool:
        if contract.started_by:
            return not self.roles.isdisjoint(contract.started_by)
        return self.operator or bool(self.roles)

    def may_steer(self, run: Run) -> bool:
        """Cancel or amend."""
        return self.operator or self._started(run) or self.contract(run).owner in self.roles

    def why_not_decide(self, run: Run, request: Request) -> str | None:
        return why_not(self.staff, run, request, self.actor, time.time())

    def why_not_work(self, run: Run) -> str | None:
        """The executor of a `human` run is whoever may take its task."""
        if run.executor.submitter != "person":
            return f"its executor is {run.executor}, not a person"
        with self.reading() as db:
            task = requests.get(db, run.progress.turns.task) if run.progress.turns.task else None
        if run.ended or task is None or task.status != "open":
            return "it has no work for a person now"
        return self.why_not_decide(run, task)

    def is_asked(self, request: Request) -> bool:
        holder = self.staff.holder(self.actor.name, request, request.closed_at or time.time())
        return any(fits(holder, seat) for seat in request.seats)

    def is_named_by(self, contract: Contract) -> bool:
        return not self.roles.isdisjoint(contract.roles_named)

    def _may_read(self, contract: Contract) -> bool:
        if self.operator or self.may_start(contract) or self.is_named_by(contract):
            return True
        return self.settings.publishing is not None and self.settings.publishing.approver in self.roles

    def _started(self, run: Run) -> bool:
        return not self.agent_of and same_person(self.actor.name, run.principal)

    def _is_named_in(self, db: Db, run: Run) -> bool:
        if self.is_named_by(self.contract(run)):
            return True
        held = (handoffs.get(db, one) for one in (run.tries if run.state == "failed" else run.earlier_tries))
        if any(custody and is_with(self.settings, custody, self.actor.name) for custody in held):
            return True
        return any(self.is_asked(one) for one in requests.of_run(db, run.id) if not one.is_batch)


def hidden(what: str) -> NotFound:
    return NotFound(f"there is no such {what}, or your roles don't let you see it")
