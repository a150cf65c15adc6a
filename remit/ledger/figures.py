"""Reading many runs at once, for reports and replays: only the columns that they count."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, case, select

from remit.ledger import archived, operations, record, requests, runs
from remit.ledger.record import Head
from remit.ledger.rows import Db
from remit.model.base import Json
from remit.model.handoff import Handoff

_runs, _entries = runs.rows.c, record.rows.c
_requests, _operations = requests.rows.c, operations.rows.c


class Selection(NamedTuple):
    """Runs by when they began, and by spec."""

    since: float = 0
    until: float | None = None
    specs: Collection[str] | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        return [
            _runs.created_at >= self.since,
            *([] if self.until is None else [_runs.created_at < self.until]),
            *([] if self.specs is None else [_runs.spec.in_(self.specs)]),
        ]

    def ids(self) -> Select[str]:
        return select(_runs.id).where(*self.conditions())


class RunLine(NamedTuple):
    id: str
    spec: str
    version: str
    executor: str
    state: str
    verification: str | None
    ended: bool
    created_at: float
    moved_at: float
    head: Head
    abstention: Handoff | None


class RequestLine(NamedTuple):
    id: str
    run_id: str
    opened_at: float
    closed_at: float | None


def run_lines(db: Db, selection: Selection) -> list[RunLine]:
    """Oldest first."""
    columns = [*(_runs[name] for name in RunLine._fields[:-1]), case((_runs.exit == "abstain", _runs.handoff))]
    found = select(*columns).where(*selection.conditions()).order_by(_runs.created_at, _runs.id)
    return [RunLine(*row) for row in db.execute(found)]


def request_lines(db: Db, selection: Selection) -> list[RequestLine]:
    found = select(*(_requests[name] for name in RequestLine._fields)).where(_requests.run_id.in_(selection.ids()))
    return [RequestLine(*row) for row in db.execute(found)]


def raw_entries(db: Db, selection: Selection, kinds: Collection[str]) -> Iterator[tuple[str, float, str, str]]:
    """Run, time, kind and body, each run's in order. References are not resolved."""
    found = select(_entries.run_id, _entries.at, _entries.kind, _entries.body)
    found = found.where(_entries.run_id.in_(selection.ids()), _entries.kind.in_(kinds))
    ordered = found.order_by(_entries.run_id, _entries.number).execution_options(yield_per=5000)
    return ((row[0], row[1], row[2], row[3]) for row in db.execute(ordered))


def calls_made(db: Db, tool: str) -> list[tuple[str, float, Json]]:
    """Run, time and arguments of each call that counts towards a limit, oldest first."""
    found = select(_operations.run_id, _operations.sent_at, _operations.args).where(
        _operations.tool == tool,
        _operations.kind != "undo",
        _operations.outcome.in_(["committed", "unknown", "undone"]),
    )
    kept = archived.calls.c
    both = found.union_all(select(kept.tree_id, kept.sent_at, kept.args).where(kept.tool == tool))
    return [(row[0], row[1], row[2]) for row in db.execute(both.order_by("sent_at"))]
