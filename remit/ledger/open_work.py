"""All that is open, each in one query."""

from sqlalchemy import select

from remit.ledger import operations, runs
from remit.ledger.operations import Operation
from remit.ledger.rows import Db
from remit.ledger.runs import Run

_run, _operation = runs.rows.c, operations.rows.c
_IS_OPEN = _run.ended == False  # noqa: E712  # `NOT ended` would miss the index


def open_runs(db: Db, spec: str | None = None) -> list[Run]:
    """Oldest first, children too."""
    of_spec = [] if spec is None else [_run.spec == spec]
    return runs.rows.where(db, _IS_OPEN, *of_spec, order=[_run.created_at, _run.id])


def undoable(db: Db) -> list[Operation]:
    """The effects that stand and have an undo, in the trees of open top runs. Not those of earlier tries."""
    tops = select(_run.id).where(_IS_OPEN, _run.parent_id.is_(None))
    columns = select(*(column for column in _operation if column.name != "result"))
    stands = (_operation.reversible, _operation.outcome == "committed", _operation.kind == "effect")
    return operations.rows.fetch(db, columns.where(_operation.root_id.in_(tops), *stands))
