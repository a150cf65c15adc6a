"""What one person may see, start and steer. Who may decide is the runtime's own rule."""

import time

from remit.errors import NotFound
from remit.ledger import Db, handoffs, requests, runs
from remit.ledger.publications import Publication
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.contract import Contract
from remit.model.progress import Actor
from remit.model.steps import AskRole
from remit.runtime.commands.deciding import why_not
from remit.runtime.core import authority
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import roles_of, same_person


def roles_named(contract: Contract) -> set[str | None]:
    return {
        contract.owner,
        *contract.started_by,
        *(rule.approver.role for rule in contract.rules if rule.approver),
        *(goal.judge for goal in contract.goals),
        *(step.role for step in contract.steps if isinstance(step, AskRole)),
        *(rule.response.role for rule in contract.failure),
    }


class Access:
    def __init__(self, deps: Dependencies, actor: Actor) -> None:
        self.deps, self.actor = deps, actor
        self.roles = frozenset(roles_of(deps.settings, actor.name))

    def run(self, db: Db, run_id: str) -> Run:
        """One that they may not see is answered like one that does not exist."""
        run = runs.get(db, run_id) if run_id.isprintable() else None
        if run is None or not self.may_see(db, run):
            raise NotFound("there is no such run, or your roles don't let you see it")
        return run

    def request(self, db: Db, request_id: str) -> tuple[Request, Run]:
        request = requests.get(db, request_id) if request_id.isprintable() else None
        run = runs.get(db, request.run_id) if request else None
        if request is None or run is None or not self.may_see(db, run):
            raise NotFound("there is no such request, or your roles don't let you see it")
        return request, run

    def may_see(self, db: Db, run: Run) -> bool:
        if self.actor.operator or self._started(run):
            return True
        if not self.roles:
            return False
        return self._is_named_in(db, run) or any(self._is_named_in(db, above) for above in runs.ancestors(db, run))

    def may_read(self, contract: Contract) -> bool:
        if self.actor.operator or self.may_start(contract) or not self.roles.isdisjoint(roles_named(contract)):
            return True
        publishing = self.deps.settings.publishing
        return publishing is not None and publishing.approver in self.roles

    def may_see_publication(self, found: Publication) -> bool:
        involved = any(same_person(self.actor.name, name) for name in (found.author, found.decided_by) if name)
        return self.actor.operator or found.role in self.roles or involved

    def may_start(self, contract: Contract) -> bool:
        if contract.started_by:
            return not self.roles.isdisjoint(contract.started_by)
        return self.actor.operator or bool(self.roles)

    def may_choose_executor(self, contract: Contract) -> bool:
        return self.actor.operator or authority.may_choose_executor(self.deps.settings, contract, self.actor.name)

    def may_steer(self, run: Run, contract: Contract) -> bool:
        """Cancel or amend."""
        return self.actor.operator or self._started(run) or contract.owner in self.roles

    def why_not_decide(self, run: Run, request: Request) -> str | None:
        return why_not(self.deps.settings, run, request, self.actor, time.time())

    def why_not_work(self, db: Db, run: Run) -> str | None:
        """The executor of a `human` run is whoever may take its task."""
        if run.executor.submitter != "person":
            return f"its executor is {run.executor}, not a person"
        task = requests.get(db, run.progress.turns.task) if run.progress.turns.task else None
        if run.ended or task is None or task.status != "open":
            return "it has no work for a person now"
        return self.why_not_decide(run, task)

    def _started(self, run: Run) -> bool:
        return same_person(self.actor.name, run.principal)

    def _is_named_in(self, db: Db, run: Run) -> bool:
        if not self.roles.isdisjoint(roles_named(self.deps.contract(db, run.edition))):
            return True
        custody = handoffs.get(db, run.id) if run.state == "failed" else None
        if custody is not None and custody.role in self.roles:
            return True
        return any(self._is_asked(request) for request in requests.of_run(db, run.id))

    def _is_asked(self, request: Request) -> bool:
        waited = (request.closed_at or time.time()) - request.opened_at
        held = roles_of(self.deps.settings, self.actor.name, waited=waited)
        return any(role in held for role in (request.role, *(seat.role for seat in request.approvers)))
