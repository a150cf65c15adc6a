"""What a spec's latest runs did, as the docket and the advice count it."""

from dataclasses import dataclass

from remit.audit.marks import Marks
from remit.audit.redaction import Redactor
from remit.ledger import Db, operations, record, requests, runs
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Json
from remit.model.events import ModelUsed

MOST_RUNS = 500


@dataclass(frozen=True)
class Past:
    run: Run
    calls: list[Operation]
    requests: list[Request]
    model_uses: list[ModelUsed]
    marks: Marks | None

    def quoted(self, value: Json) -> Json:
        """As a report may show it."""
        return self.marks.datum(value) if self.marks else value

    @property
    def effects(self) -> list[Operation]:
        return [call for call in self.calls if call.kind == "effect" and call.outcome == "committed"]


def ended_runs(db: Db, spec: str) -> list[Past]:
    """Newest first, among the latest `MOST_RUNS`. An observed run says nothing of how its spec works."""
    marks = Redactor(db).marks
    return [
        Past(
            run,
            operations.of_run(db, run.id),
            requests.of_run(db, run.id),
            record.events_of(db, run.id, ModelUsed),
            marks(run.id),
        )
        for run in runs.newest(db, spec=spec, with_children=True, limit=MOST_RUNS)
        if run.ended and not run.executor.is_observed
    ]


def reviews(history: list[Past]) -> list[Request]:
    return [asked for past in history for asked in past.requests if asked.kind == "review"]
