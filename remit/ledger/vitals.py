"""Counts of what is open now, for monitoring. Each query has an index, or a small table."""

from typing import NamedTuple

from sqlalchemy import func, select

from remit.ledger import incidents, leases, operations, requests, runs
from remit.ledger.rows import Db


class Backlog(NamedTuple):
    size: int
    since: float | None

    def age(self, now: float) -> float:
        return 0 if self.since is None else max(now - self.since, 0)


def runs_by_state(db: Db) -> dict[str, int]:
    state = runs.rows.c.state
    return {row[0]: row[1] for row in db.execute(select(state, func.count()).group_by(state))}


def open_requests(db: Db) -> dict[tuple[str, str | None], Backlog]:
    """By kind and role."""
    c = requests.rows.c
    found = select(c.kind, c.role, func.count(), func.min(c.opened_at)).where(c.status == "open")
    return {
        (kind, role): Backlog(size, since) for kind, role, size, since in db.execute(found.group_by(c.kind, c.role))
    }


def in_doubt(db: Db) -> Backlog:
    c = operations.rows.c
    found = select(func.count(), func.min(c.sent_at)).where(c.outcome == "unknown", c.kind != "read")
    return Backlog(*db.execute(found).one())


def held_leases(db: Db) -> Backlog:
    return Backlog(*db.execute(select(func.count(), func.min(leases.rows.c.taken_at))).one())


def open_incidents(db: Db) -> Backlog:
    c = incidents.rows.c
    return Backlog(*db.execute(select(func.count(), func.min(c.at)).where(c.acknowledged_at.is_(None))).one())
