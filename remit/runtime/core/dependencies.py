"""What a run's moves need from outside."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Protocol

from remit.errors import InvalidProject
from remit.ledger import Ledger, contracts, delegations
from remit.ledger.runs import Run
from remit.model.contract import Contract
from remit.model.moves import ActivityInput, Receipt
from remit.model.settings import ModelSettings, Settings
from remit.model.turns import Briefing, Judgement, Reply
from remit.project import Project
from remit.runtime.core import authority, organisation
from remit.runtime.core.current_project import CurrentProject
from remit.runtime.core.staff import Staff
from remit.tools import Toolbox

CACHED_CONTRACTS = 512
CACHED_RUNS = 1000


class Model(Protocol):
    def check(self) -> None: ...
    def propose(self, briefing: Briefing) -> Reply: ...
    def judge(self, goal_text: str, briefing: Briefing, /) -> Judgement: ...


@lru_cache(maxsize=32)
def named_model(name: str, settings: ModelSettings | None = None) -> Model:
    from remit.executors.model import ModelExecutor

    return ModelExecutor(name, settings=settings)


def task_queue_of(ledger: Ledger) -> str:
    return f"remit-{ledger.id}"


class RunCache:
    """Runs as this process last wrote them, so that a move need not begin by reading its run again.

    A stale one does no harm: a move's transaction compares it with the ledger, and starts over if it differs.
    """

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}

    def keep(self, run: Run) -> None:
        if len(self._runs) >= CACHED_RUNS:
            self._runs.clear()
        if run.move is not None and not run.move.wait:  # whatever ends a wait changes the ledger
            self._runs[run.id] = run

    def take(self, ticket: ActivityInput, execution: str) -> Run | None:
        run = self._runs.pop(ticket.run, None)
        return run if run is not None and (run.tick, run.execution) == (ticket.tick, execution) else None


class Dependencies:
    def __init__(
        self, project: Project, ledger: Ledger | None = None, models: Callable[[str], Model] | None = None
    ) -> None:
        self.current = CurrentProject(project, self._adopt)
        self.ledger = ledger or Ledger(project.state_dir)
        self.model = models or (lambda name: named_model(name, self.project.settings.models.get(name)))
        self.run_cache = RunCache()
        self._contracts: dict[str, Contract] = {}
        self._authorised: tuple[tuple[Project, str], Settings] | None = None
        self.unrecorded: dict[tuple[str, int], Receipt] = {}  # by run and tick: those that the ledger was down for
        with suppress(InvalidProject):  # raised again by whatever needs the settings; a suspension does not
            self._adopt(project)

    @property
    def project(self) -> Project:
        return self.current.project

    @property
    def settings(self) -> Settings:
        """Those in force. The ledger is asked every time, since another process may have had a change approved."""
        with self.ledger.glancing() as db:
            held = authority.held(db)
        if not held:
            return self.project.settings
        known, project = self._authorised, self.project
        if known is None or known[0] != (project, held):
            known = self._authorised = (project, held), authority.overlay(project.settings, held)
        return known[1]

    @property
    def staff(self) -> Staff:
        with self.ledger.glancing() as db:
            return Staff(self.settings, delegations.latest(db))

    @property
    def tools(self) -> Toolbox:
        return self.project.tools

    @property
    def task_queue(self) -> str:
        return task_queue_of(self.ledger)

    def workflow_id(self, run_id: str) -> str:
        return f"{run_id}@{self.task_queue}"

    def schedule_id(self, spec: str) -> str:
        """The workflows that it starts have this id, then a dash and their time."""
        return f"{spec}@{self.task_queue}"

    def contract(self, edition: str) -> Contract:
        contract = self._contracts.get(edition)
        if contract is None:
            if len(self._contracts) >= CACHED_CONTRACTS:
                self._contracts.clear()
            with self.ledger.glancing() as db:
                contract = self._contracts[edition] = contracts.get(db, edition)
        return contract

    def family(self, edition: str) -> list[Contract]:
        """A stored contract, then every contract below it."""
        editions = [edition]
        for known in editions:
            below = dict.fromkeys(callee.edition for callee in self.contract(known).callees)
            editions += [one for one in below if one not in editions]
        return [self.contract(known) for known in editions]

    def in_force(self, spec: str) -> Contract | None:
        """The contract that the spec's name starts."""
        with self.ledger.glancing() as db:
            edition = contracts.active_edition(db, spec)
        return self.contract(edition) if edition else None

    def rules(self) -> Contract | None:
        """The organisation's, as they are in force."""
        with self.ledger.glancing() as db:
            return organisation.in_force(self.project, db)

    def _adopt(self, project: Project) -> None:
        if project.settings.publishing:
            authority.switch_on(self.ledger, project.settings)
        organisation.publish_first(project, self.ledger)
