"""Runs, and the tree that they form."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Index, bindparam, case, func, literal, select, true, tuple_
from sqlmodel import Field

from remit.ledger.prepared import Prepared
from remit.ledger.record import Head
from remit.ledger.rows import Columns, Db, json_field, text_field
from remit.ledger.run_ids import CHILD_MARK as CHILD_MARK
from remit.ledger.run_ids import TRY_MARK as TRY_MARK
from remit.ledger.terms import Need, Searched
from remit.model.base import JsonObject
from remit.model.cleanup import Cancel
from remit.model.executor import ExecutorRef
from remit.model.handoff import Handoff
from remit.model.moves import Exit, Move, State, Verification
from remit.model.progress import Progress
from remit.model.recent import Recent


class Run(Columns):
    id: str = Field(primary_key=True)
    workflow_id: str = Field(unique=True)
    execution: str | None = None  # Temporal's id for the one execution that may move it
    spec: str
    version: str
    edition: str
    principal: str
    executor: ExecutorRef
    origin: str  # digest of the spec and inputs that it was started with
    inputs: JsonObject = json_field(shared=True)
    revision: int = 0  # of the inputs
    created_at: float

    root_id: str = Field(index=True)
    parent_id: str | None = None
    position: int = 0  # of the parent's step, from 1
    round: int = 0
    item: int = 0
    void: bool = False  # its parent has run the step again without it

    earlier_tries: tuple[str, ...] = json_field(tuple[str, ...], default=())  # that it goes on from, latest first
    retried_as: str | None = None

    state: State = text_field(default="pending")
    tick: int = 0
    move: Move | None = json_field(Move, shared=True)
    moved_at: float
    progress: Progress = json_field(Progress, default_factory=Progress)
    cancel: Cancel = text_field(default=None)  # asked for, and not yet acted on
    head: Head = json_field(Head, default_factory=Head)

    ended: bool = False
    exit: Exit | None = text_field(default=None)
    verification: Verification | None = text_field(default=None)
    outputs: JsonObject | None = json_field(default=None)
    handoff: Handoff | None = json_field(Handoff, default=None)

    @property
    def succeeded(self) -> bool:
        return self.state == "completed" or (self.handoff is not None and self.handoff.skipped)

    @property
    def participants(self) -> tuple[str, ...]:
        """Whoever started or steered it, and so can't approve its calls."""
        return self.principal, *self.progress.people.involved

    @property
    def tries(self) -> tuple[str, ...]:
        """What any of these runs did counts as this one's."""
        return self.id, *self.earlier_tries

    def child_above(self, run_id: str) -> str | None:
        """Of a run in this one's tree: which child, of this try or an earlier one, it is or is below."""
        for own in self.tries:
            if run_id.startswith(own + CHILD_MARK):
                return CHILD_MARK.join([own, run_id.removeprefix(own).split(CHILD_MARK)[1]])
        return None


rows = Searched(
    Run,
    "remit_runs",
    Index("ix_remit_runs_children", "parent_id", "ended", "item"),
    Index("ix_remit_runs_newest", "parent_id", "created_at", "id"),
    Index("ix_remit_runs_by_spec", "spec", "created_at", "id"),
    Index("ix_remit_runs_by_state", "state", "created_at", "id"),
    Index("ix_remit_runs_live", "ended", "id"),
    watched=("inputs", "edition"),
)
_c = rows.c
get, add, add_new, save = rows.get, rows.add, rows.add_new, rows.save

_BY_WORKFLOW = Prepared(rows.table.select().where(_c.workflow_id == bindparam("workflow")))
_HEAD = Prepared(select(_c.head).where(_c.id == bindparam("run")))
_BELOW = rows.table.alias("below")
_WITHOUT_INPUTS = Prepared(
    select(*(column for column in _c if column.name != "inputs"), literal("{}").label("inputs")).where(
        _c.id == bindparam("run")
    )
)
_INPUTS_ABOVE: Recent[JsonObject] = Recent(64)
_UNFINISHED = Prepared(
    select(_c.id, _c.spec, _c.workflow_id)
    .where(_c.parent_id == bindparam("parent"), _c.ended == False)  # noqa: E712  # `NOT ended` would miss the index
    .order_by(_c.item)
    .limit(bindparam("most"))
)


def in_tree(run: Run, run_id: ColumnElement[str], root_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Selects rows, of any table with these two columns, that belong to any try of the run or to a run below one."""
    if not run.progress.place.has_children:  # so that one item of a large collection needn't look through the others
        return run_id.in_(run.tries)
    if run.parent_id is None:
        return root_id.in_(run.tries)
    line = select(_c.id).where(_c.id.in_(run.tries)).cte(recursive=True, nesting=True)
    line = line.union_all(select(_BELOW.c.id).where(_BELOW.c.parent_id == line.c.id))
    return run_id.in_(select(line.c.id))


def by_workflow(db: Db, workflow_id: str) -> Run | None:
    return next(iter(rows.fetch(db, _BY_WORKFLOW, workflow=workflow_id)), None)


def head_of(db: Db, run_id: str) -> Head:
    return Head.model_validate_json(_HEAD.run(db, {"run": run_id}).fetchall()[0][0])


def ancestors(db: Db, run: Run) -> list[Run]:
    """Nearest first."""
    parent = _as_ancestor(db, run.parent_id) if run.parent_id else None
    return [parent, *ancestors(db, parent)] if parent else []


def _as_ancestor(db: Db, run_id: str) -> Run | None:
    """Every move of every child reads it, and its inputs may hold the list of them all.

    Those change only by an amend, or before the entry that starts more children.
    """
    found = next(iter(rows.fetch(db, _WITHOUT_INPUTS, run=run_id)), None)
    if found and (inputs := _INPUTS_ABOVE.get((found.head.hash, found.revision))) is not None:
        found.inputs = dict(inputs)
    elif found := get(db, run_id):
        _INPUTS_ABOVE.put((found.head.hash, found.revision), dict(found.inputs))
    return found


def children(db: Db, parent: Run, position: int, *, void: bool | None = None) -> list[Run]:
    """Of one step, in any try of the parent. Of a child that was tried again, only the latest try."""
    which = (_c.position == position, _c.retried_as.is_(None), true() if void is None else _c.void == void)
    return rows.where(db, _c.parent_id.in_(parent.tries), *which, order=[_c.round, _c.item])


def void_children(db: Db, parent: Run, position: int) -> None:
    db.execute(rows.table.update().where(_c.parent_id.in_(parent.tries), _c.position == position).values(void=True))


def some_children(db: Db, parent: Run, most: int) -> list[Run]:
    """Those that did not complete come first."""
    order = [_c.state == "completed", _c.position, _c.round, _c.item]
    return rows.where(db, _c.parent_id.in_(parent.tries), order=[_c.void, *order], limit=most)


class ChildLine(NamedTuple):
    id: str
    position: int
    state: State
    exit: Exit | None
    abstention: Handoff | None


def child_lines(db: Db, parent: Run) -> list[ChildLine]:
    """Of those that count, in their order, without the cost of reading each whole."""
    columns = (_c.id, _c.position, _c.state, _c.exit, case((_c.exit == "abstain", _c.handoff)))
    counts = true() if parent.retried_as else ~_c.void & _c.retried_as.is_(None)
    found = select(*columns).where(_c.parent_id.in_(parent.tries), counts).order_by(_c.round, _c.item)
    return [ChildLine(*row) for row in db.execute(found)]


def unfinished_children(db: Db, parent_id: str, most: int) -> list[tuple[str, str, str]]:
    """The id, spec and workflow id of the first few."""
    return list(_UNFINISHED.run(db, {"parent": parent_id, "most": most}))


def count_children(db: Db, parent: Run) -> dict[tuple[int, str], int]:
    """By step position and state. One that was set aside is `void` if it had completed, and otherwise left out."""
    grouped = (_c.position, _c.state, _c.void)
    found = select(*grouped, func.count()).where(_c.parent_id.in_(parent.tries)).group_by(*grouped)
    counts: Counter[tuple[int, str]] = Counter()
    for position, state, void, count in db.execute(found):
        if not void or parent.retried_as:  # a later try's doing is no part of this one's story
            counts[position, state] += count
        elif state == "completed":
            counts[position, "void"] += count
    return counts


def unstarted_children(db: Db, parent_id: str) -> list[str]:
    return list(db.scalars(select(_c.id).where(_c.parent_id == parent_id, ~_c.ended, _c.execution.is_(None))))


def cancel_below(db: Db, run: Run) -> list[str]:
    """Asks every unfinished run below to stop, and returns those that have a workflow to wake."""
    asked = db.execute(
        rows.table.update()
        .where(in_tree(run, _c.id, _c.root_id), _c.id != run.id, ~_c.ended)
        .values(cancel=func.coalesce(_c.cancel, "stop"))
        .returning(_c.id, _c.execution)
    )
    return [run_id for run_id, execution in asked if execution]


def awaiting_resume(db: Db) -> list[str]:
    waiting = db.execute(select(_c.id, _c.move).where(_c.state == "escalated"))
    return [run_id for run_id, move in waiting if move.suspended or move.do == "propose"]  # a call that is aside may


def latest_try(db: Db, run: Run) -> Run:
    later = get(db, run.retried_as) if run.retried_as else None
    return latest_try(db, later) if later else run


def tree(db: Db, run: Run) -> list[Run]:
    return rows.where(db, in_tree(run, _c.id, _c.root_id))


def ids_beginning(db: Db, prefix: str) -> list[str]:
    return list(db.scalars(select(_c.id).where(_c.id.startswith(prefix, autoescape=True), _c.parent_id.is_(None))))


def live_after(db: Db, run_id: str, limit: int) -> list[Run]:
    return rows.where(db, _c.ended == False, _c.id > run_id, order=[_c.id], limit=limit)  # noqa: E712  # as above


def newest(
    db: Db,
    *,
    spec: str | None = None,
    states: Sequence[str] = (),
    with_children: bool = False,
    needs: Sequence[Need] = (),
    since: float = 0,
    before: Run | None = None,
    limit: int | None = None,
) -> list[Run]:
    conditions: list[ColumnElement[bool]] = [] if with_children else [_c.parent_id.is_(None)]
    if spec:
        conditions.append(_c.spec == spec)
    if states:
        conditions.append(_c.state.in_(states))
    if since:
        conditions.append(_c.created_at >= since)
    if before:
        conditions.append(tuple_(_c.created_at, _c.id) < (before.created_at, before.id))
    return rows.where(
        db, *rows.matching(db, needs)(*conditions), order=[_c.created_at.desc(), _c.id.desc()], limit=limit
    )
