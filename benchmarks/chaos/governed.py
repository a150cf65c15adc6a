"""Remit's side of the comparison, and the scripted operator who answers its requests."""

import asyncio
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from benchmarks.chaos.checker import Ending
from benchmarks.chaos.destination import Destination
from benchmarks.chaos.workload import Claim, Workload
from remit import Client, NotAllowed
from remit.client.backend import backend_of
from remit.ledger import incidents, leases, requests, runs
from remit.ledger.requests import Request
from remit.model.base import Json
from remit.model.people import Verb

OPERATOR = "scripted-operator"
PATIENCE = 3  # seconds before the operator says that something did not happen


def write_project(root: Path, workload: Workload) -> None:
    shutil.copytree(Path(__file__).with_name("project"), root, ignore=shutil.ignore_patterns("__pycache__"))
    with (root / "specs" / "claim.spec").open("a", encoding="utf-8") as spec:
        spec.write(f"- At most {workload.cap} amount in issue_refund per day, across all runs.\n")


class Governed:
    def __init__(
        self, client: Client, workload: Workload, destination: Destination, last_pause: Callable[[], float]
    ) -> None:
        self._client = client
        self._ledger = backend_of(client).deps.ledger
        self._claims = {claim.id: claim for claim in workload.claims}
        self._destination = destination
        self._last_pause = last_pause

    async def start(self, claim: Claim) -> None:
        inputs = {"claim": claim.id, "account": claim.account, "order": claim.order, "amount": claim.amount}
        await self._client.start("claim", inputs, id=claim.id, by="benchmark")

    async def endings(self, claims: Collection[str]) -> dict[str, Ending]:
        def read() -> dict[str, Ending]:
            with self._ledger.reading() as db:
                live = {run.id for run in runs.live_after(db, "", len(self._claims))}
                ended = [runs.get(db, claim) for claim in claims if claim not in live]
            return {run.id: Ending(run.state == "completed", run.moved_at) for run in ended if run and run.ended}

        return await asyncio.to_thread(read)

    async def answer_requests(self) -> None:
        def inbox() -> list[Request]:
            with self._ledger.reading() as db:
                return requests.inbox(db)

        for request in await asyncio.to_thread(inbox):
            verb, result = self._answer(request)
            if verb is not None:
                with suppress(NotAllowed):  # Remit settled it by itself meanwhile
                    await self._client.decide(request.id, verb, by=OPERATOR, result=result)

    def account(self) -> dict[str, Json]:
        """From the ledger: how much people were asked, and what was left behind. No promise is judged by this."""
        with self._ledger.reading() as db:
            asked = [request for claim in self._claims for request in requests.of_run(db, claim)]
            causes = [run.handoff.cause or "complete" for run in runs.newest(db) if run.handoff]
            left = {"leases_left": len(leases.held(db)), "incidents": [found.kind for found in incidents.newest(db)]}
        subjects: defaultdict[str, int] = defaultdict(int)
        for request in asked:
            subjects[f"{request.kind}: {request.tool or request.text.partition(':')[0]}"] += 1
        troubled = {request.run_id for request in asked if request.kind != "approval"}
        return {
            "needed_a_person": len(troubled) / len(self._claims),
            "requests": dict(sorted(subjects.items())),
            "requests_settled_by_remit": sum(request.status == "void" for request in asked),
            "requests_left": sum(request.status == "open" for request in asked),
            "endings": {cause: causes.count(cause) for cause in sorted(set(causes))},
            **left,
        }

    def _answer(self, request: Request) -> tuple[Verb | None, Json]:
        if request.kind == "approval":
            if not self._claims[request.run_id].approvable:
                return "reject", None
            self._destination.note("approval", claim=request.run_id)
            return "approve", None
        if request.kind == "escalation":
            return "undo" if "undo" in request.verbs else "retry", None
        assert request.operation_id is not None
        # A careful person says no only once nothing can still be on its way: not in a paused worker either.
        quiet = time.time() > max(request.opened_at, self._last_pause()) + PATIENCE
        quiet = quiet and not self._destination.is_working_on(request.operation_id)
        if written := self._destination.find(request.operation_id):
            return "happened", written
        return "did-not-happen" if quiet else None, None
