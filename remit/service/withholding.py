"""Who, of those who may see a run, is shown what was made from a private fact."""

from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from remit.expressions.private_flow import Member, PrivateFlow
from remit.ledger import Db, requests, runs
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.runtime.core.people import same_person
from remit.runtime.core.privacy import Part, Screen, flow_of, member_of
from remit.runtime.core.transaction import find_run
from remit.runtime.views import RequestView, RunView

if TYPE_CHECKING:
    from remit.service.caller import Caller

V = TypeVar("V", bound=BaseModel)
EVERYTHING: frozenset[Part] = frozenset(("inputs", "outputs", "calls"))


class Withholding:
    """For one caller. A list can have thousands of one process's requests, so each process is worked out once."""

    def __init__(self, caller: "Caller") -> None:
        self._caller = caller
        self._flow_of = cache(partial(flow_of, caller.deps))
        self._flows: dict[str, PrivateFlow] = {}  # by root
        self._screens: dict[tuple[Member, frozenset[Part]], Screen] = {}
        self._took_part: dict[str, bool] = {}  # by root

    def over(self, run: Run, view: V, request: Request | None = None) -> V:
        """`request` is the one that the view is shown with."""
        if not self._flow(run).sources:
            return view
        with self._caller.reading() as db:
            if isinstance(view, RunView):  # each request is its own run's, and may be the caller's to decide
                waiting = tuple(self.over(find_run(db, one.run), one) for one in view.waiting)
                rest = self.screen(run).over(view.model_copy(update={"waiting": ()}))
                return rest.model_copy(update={"waiting": waiting})
            request = requests.get(db, view.id) if isinstance(view, RequestView) else request
            return self.screen(run, request).over(view)

    def screen(self, run: Run, request: Request | None = None) -> Screen:
        flow = self._flow(run)
        with self._caller.reading() as db:
            line = [run, *runs.ancestors(db, run)]
            shown = self._shown(db, flow, line, request) if flow.sources else EVERYTHING
        member = member_of(flow, line)
        if (member, shown) not in self._screens:
            self._screens[member, shown] = Screen(flow, member, shown)
        return self._screens[member, shown]

    def _flow(self, run: Run) -> PrivateFlow:
        if run.root_id not in self._flows:
            root = self._caller.read(lambda db: find_run(db, run.root_id)) if run.parent_id else run
            self._flows[run.root_id] = self._flow_of(root.edition, root.executor)
        return self._flows[run.root_id]

    def _shown(self, db: Db, flow: PrivateFlow, line: list[Run], request: Request | None) -> frozenset[Part]:
        caller, run, root = self._caller, line[0], line[-1]
        if caller.agent_of:
            return frozenset()
        if caller.direct or (caller.operator and root.ended and not self._has_taken_part(db, root)):
            return EVERYTHING
        # Only where people or their agents send in the proposals can a viewer be an executor.
        is_worked_on = any(member.executor.submitter for member in flow.members)
        shown: set[Part] = {"outputs"} if run is root and not is_worked_on else set()
        if request and self._decides(run, request) and not (is_worked_on and self._has_taken_part(db, root)):
            is_apart = not self._may_take_part(flow)
            if (request.is_batch or request.tool in flow.calls) and (request.kind == "approval" or is_apart):
                shown.add("calls")
            if request.kind == "task" and is_apart:
                shown.add("inputs")
        return frozenset(shown)

    def _decides(self, run: Run, request: Request) -> bool:
        """Whether they can decide it, or have."""
        deciders = (request.decided_by, *(vote.person for vote in request.votes))
        has_decided = any(same_person(self._caller.actor.name, name) for name in deciders if name)
        return has_decided or self._caller.why_not_decide(run, request) is None

    def _has_taken_part(self, db: Db, root: Run) -> bool:
        """Whether they started the process, amended it or proposed a call anywhere in it."""
        if root.id not in self._took_part:
            people = (name for run in runs.tree(db, root) for name in run.participants)
            self._took_part[root.id] = any(same_person(self._caller.actor.name, name) for name in people)
        return self._took_part[root.id]

    def _may_take_part(self, flow: PrivateFlow) -> bool:
        """Whether they could do a person's work in it, or give an agent its token."""
        caller = self._caller
        return any(
            member.contract.owner in caller.roles
            or (caller.operator and (member.contract.owner is None or member.executor.submitter == "agent"))
            for member in flow.members
            if member.executor.submitter
        )
