"""Runs that may be waiting, without their inputs and progress, so that looking through many is cheap."""

from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from remit.ledger import handoffs, requests, runs
from remit.ledger.handoffs import Custody
from remit.ledger.rows import Db
from remit.ledger.runs import Run
from remit.model.moves import Move


class Waiting(NamedTuple):
    id: str
    root_id: str
    spec: str
    edition: str
    move: Move | None
    created_at: float
    moved_at: float


_c = runs.rows.c
_LIVE = _c.ended == False  # noqa: E712  # `NOT ended` would miss the index


def live(db: Db, after: str, limit: int) -> list[Waiting]:
    return _where(db, _LIVE, _c.id > after, limit=limit)


def started_in_tree(db: Db, run: Run) -> list[Waiting]:
    """Those that have a workflow and have not ended, of the run and the runs below it."""
    return _where(db, _LIVE, _c.execution.is_not(None), runs.in_tree(run, _c.id, _c.root_id))


def handed_off(db: Db, after: str, limit: int) -> list[tuple[Waiting, Custody]]:
    """Those whose handoff is open or accepted."""
    h = handoffs.rows.c
    page = handoffs.rows.where(db, h.status.in_(handoffs.AGEING), h.run_id > after, order=[h.run_id], limit=limit)
    held = {custody.run_id: custody for custody in page}
    return [(run, held[run.id]) for run in _where(db, _c.id.in_(held))] if held else []


def ended_in_doubt(db: Db, after: str, limit: int) -> list[Waiting]:
    asked = requests.rows.c
    doubted = select(asked.run_id).where(asked.status == "open", asked.kind == "unknown-outcome")
    return _where(db, _c.id.in_(doubted), _c.ended.is_(True), _c.id > after, limit=limit)


def _where(db: Db, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Waiting]:
    query = select(*(_c[name] for name in Waiting._fields)).where(*conditions).order_by(_c.id).limit(limit)
    return [Waiting(*row) for row in db.execute(query)]
