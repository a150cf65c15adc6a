"""The scripted operator, who answers Remit's requests by looking at the destination."""

import time
from collections.abc import Callable, Sequence

from benchmarks.chaos.destination import Destination
from benchmarks.chaos.workload import FREE_UP_TO, Job
from remit.ledger.requests import Request
from remit.ledger.run_ids import TRY_MARK
from remit.model.base import Json
from remit.model.people import Verb

OPERATOR = "scripted-operator"
PATIENCE = 3  # seconds before the operator says that something did not happen


class Operator:
    def __init__(self, jobs: Sequence[Job], destination: Destination, last_pause: Callable[[], float]) -> None:
        self.undid_for_amend: set[str] = set()  # these jobs are to be retried, with their new amount
        self._jobs = {job.id: job for job in jobs}
        self._destination = destination
        self._last_pause = last_pause

    def answer(self, request: Request) -> tuple[Verb | None, Json]:
        """The verb, if there is one yet, and the result of a call that happened."""
        job = self._jobs[request.root_id.partition(TRY_MARK)[0]]
        if request.kind == "approval":
            return self._approve(job, request), None
        if request.kind == "escalation":
            return self._resolve(job, request), None
        assert request.operation_id is not None, request
        # A careful person says no only once nothing can still be on its way: not in a paused worker either.
        quiet = time.time() > max(request.opened_at, self._last_pause()) + PATIENCE
        quiet = quiet and not self._destination.is_working_on(request.operation_id)
        if written := self._destination.find(request.operation_id):
            return "happened", written
        return "did-not-happen" if quiet else None, None

    def _approve(self, job: Job, request: Request) -> Verb:
        """Only a large refund. Any other request is for a call that was made already."""
        args = request.args
        assert isinstance(args, dict)
        claim = next(claim for claim in job.claims if claim.id == args["claim"])
        if request.tool != "issue_refund" or claim.amount <= FREE_UP_TO or not claim.approvable:
            return "reject"
        self._destination.note("approval", claim=claim.id, amount=args["amount"])
        return "approve"

    def _resolve(self, job: Job, request: Request) -> Verb:
        if "keep" in request.verbs and "amount" in (job.amended or {}):
            self.undid_for_amend.add(job.id)
            return "undo"
        if "keep" in request.verbs:
            return "keep"
        return "undo" if "undo" in request.verbs else "retry"
