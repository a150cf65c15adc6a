"""Queries for taking a tree of runs out of the ledger. `tops` are the tries of its top run."""

from collections.abc import Collection, Iterator

from sqlalchemy import ColumnElement, Select, Text, cast, func, literal, select, true, tuple_

from remit.ledger import (
    archived,
    auditing,
    changes,
    handoffs,
    incidents,
    leases,
    meta,
    meters,
    new_heads,
    operations,
    requests,
    runs,
    sensitive_readings,
    terms,
    tokens,
)
from remit.ledger.database import Ledger, lock
from remit.ledger.operations import Operation
from remit.ledger.rows import Db
from remit.ledger.run_ids import first_try_of

PAGE = 200
_run, _operation, _request, _incident = runs.rows.c, operations.rows.c, requests.rows.c, incidents.rows.c


def trees_begun_before(ledger: Ledger, at: float) -> Iterator[str]:
    """Oldest first. No transaction is open between two."""
    later: ColumnElement[bool] = true()
    while True:
        found = select(_run.created_at, _run.id).where(_run.parent_id.is_(None), _run.created_at < at, later)
        with ledger.reading() as db:
            page = db.execute(found.order_by(_run.created_at, _run.id).limit(PAGE)).all()
        if not page:
            return
        yield from (run_id for _, run_id in page if run_id == first_try_of(run_id))
        later = tuple_(_run.created_at, _run.id) > tuple(page[-1])


def open_run(db: Db, tops: Collection[str]) -> str | None:
    return db.scalar(_members(tops).where(~_run.ended).order_by(_run.id).limit(1))


def last_move(db: Db, tops: Collection[str]) -> float:
    return db.scalar(select(func.max(_run.moved_at)).where(_run.root_id.in_(tops))) or 0


def open_matter(db: Db, tops: Collection[str]) -> str | None:
    """The first thing that still needs the runs' rows, in words."""
    unknown = (_operation.root_id.in_(tops), _operation.kind != "read", _operation.outcome == "unknown")
    asked = (_request.root_id.in_(tops), _request.closed_at.is_(None))
    custody, lease, members = handoffs.rows.c, leases.rows.c, _members(tops)
    matters = {
        "the outcome of a call of {} is unknown": select(_operation.tool).where(*unknown),
        "the request {} is open": select(_request.id).where(*asked),
        "the operation {} holds a lease": select(lease.operation_id).where(lease.run_id.in_(members)),
        "the handoff of `{}` is not closed": select(custody.run_id).where(
            custody.run_id.in_(members), custody.status.in_(handoffs.UNCLOSED)
        ),
        "the incident {} is not acknowledged": select(_incident.id).where(
            _incident.run_id.in_(members), _incident.acknowledged_by.is_(None)
        ),
    }
    return next((words.format(name) for words, query in matters.items() if (name := db.scalar(query.limit(1)))), None)


def with_unreported_attempts(db: Db, tops: Collection[str]) -> list[Operation]:
    return operations.rows.where(db, _operation.root_id.in_(tops), cast(_operation.running, Text) != "[]")


def last_sent(db: Db, tops: Collection[str]) -> float:
    return db.scalar(select(func.max(_operation.sent_at)).where(_operation.root_id.in_(tops))) or 0


def delete(db: Db, tops: Collection[str]) -> None:
    """What calls were charged stays, since limits across runs read it."""
    members, term = _members(tops), terms.rows.c
    lock(db, "terms")  # or the index could be given their words after this
    for searched, owner in ((runs, _run.id), (requests, _request.run_id), (incidents, _incident.run_id)):
        ids = select(searched.rows.c.id).where(owner.in_(members))
        terms.rows.delete(db, term.kind == searched.rows.kind, term.id.in_(ids))
    for note in ("agent-at ", "agent-owed "):
        meta.rows.delete(db, meta.rows.c.key.in_(select(literal(note) + _run.id).where(_run.root_id.in_(tops))))
    for top in tops:
        sensitive_readings.delete(db, top)
    meters.rows.delete(db, meters.rows.c.operation_id.in_(members))  # a run's own spending, towards those above it
    changes.rows.delete(db, changes.rows.c.root_id.in_(tops))
    tokens.rows.delete(db, tokens.rows.c.run.in_(members))
    for table in auditing.all_tables():
        if "run_id" in table.c and table not in (archived.rows.table, new_heads.rows.table):
            db.execute(table.delete().where(table.c.run_id.in_(members)))
    runs.rows.delete(db, _run.root_id.in_(tops))


def _members(tops: Collection[str]) -> Select[str]:
    return select(_run.id).where(_run.root_id.in_(tops)).correlate(None)
