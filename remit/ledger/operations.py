"""Each call that was gated, and what became of it. An effect's row is its intent."""

import json
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Index, and_, bindparam, func, select, true
from sqlmodel import Field

from remit.ledger import changes
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Columns, Db, Rows, json_field, text_field
from remit.ledger.runs import Run, in_tree
from remit.model.base import Json, JsonObject, Value


class Attempt(Value):
    """One that has been claimed, and has not reported its end."""

    number: int
    sender: str
    until: float  # its sender moves this on for as long as the call runs


class Operation(Columns):
    id: str = Field(primary_key=True)
    run_id: str
    root_id: str = Field(index=True)
    serial: int
    turn: int | None = None
    step: int | None = None  # the first of those that it may be for; 0: after the last; None: a release that didn't say
    edition: str  # of the contract that pins its tool
    kind: Literal["read", "effect", "undo"] = text_field()
    undoes: str | None = None
    tool: str
    args: Json = json_field()
    reversible: bool = False
    created_at: float

    decision: Literal["allow", "deny", "escalate"] = text_field()
    because: tuple[str, ...] = json_field(tuple[str, ...])
    approved_by: tuple[str, ...] = json_field(tuple[str, ...], default=())
    resource: str | None = None
    charged: bool = False
    allowed_until: float | None = None

    attempts: int = 0
    resends: int = 0  # that Remit has set out to make, sent or not
    shadowed: bool = False  # an attempt before the last may have landed, or still may
    lookup_error: str | None = None
    claimed_tick: int | None = None
    sender: str | None = None  # the process that made the last attempt
    sent_at: float | None = None
    ended_at: float | None = None  # when that attempt was known to be over
    running: tuple[Attempt, ...] = json_field(tuple[Attempt, ...], default=())

    # "unknown" from the moment that an attempt is claimed; None while nothing can have happened.
    outcome: Literal["unknown", "committed", "refused", "undone"] | None = text_field(default=None)
    error: str | None = None
    settled_at: float | None = None  # when it got its present outcome
    result: Json = json_field(default=None)
    overtook_undo: bool = False  # an attempt landed after its undo was sent, so it stands until a person sees to it


class Made(NamedTuple):
    """A read that succeeded, or an effect that stands."""

    place: tuple[float, int, str]  # in the order of sending; it ends with the operation's id
    call: JsonObject

    @property
    def id(self) -> str:
        return self.place[-1]


rows = Rows(
    Operation,
    "remit_operations",
    Index("ix_remit_operations_of_run", "run_id", "serial", unique=True),
    Index("ix_remit_operations_by_outcome", "outcome", "sent_at"),
    Index("ix_remit_operations_by_turn", "run_id", "turn", "serial"),
)
_c = rows.c
get, add = rows.get, rows.add
_WITHOUT_RESULTS = select(*(column for column in _c if column.name != "result"))
_EFFECTS = _WITHOUT_RESULTS.where(_c.kind != "read", _c.outcome != "refused").order_by(_c.sent_at, _c.serial)
_COUNTS = (
    _c.kind != "undo",
    _c.outcome.in_(["committed", "unknown", "undone"]) | (_c.outcome.is_(None) & _c.allowed_until.is_not(None)),
)
_OWN_EFFECTS = Prepared(_EFFECTS.where(_c.run_id == bindparam("run")))
_LATEST_EFFECTS = Prepared(
    select(_c.serial, _c.tool, _c.args)
    .where(_c.run_id == bindparam("run"), _c.outcome == "committed", _c.kind == "effect")
    .order_by(_c.serial.desc())
    .limit(bindparam("most"))
)
_OF_TURN = Prepared(
    rows.table.select().where(_c.run_id == bindparam("run"), _c.turn == bindparam("turn")).order_by(_c.serial.desc())
)


def save(db: Db, operation: Operation, columns: Sequence[str] | None = None) -> None:
    rows.save(db, operation, columns)
    if operation.outcome in ("committed", "undone") and (columns is None or {"outcome", "result"} & set(columns)):
        changes.note(db, operation.root_id, operation.id)


def prolong(db: Db, operation_id: str, attempt: int, until: float) -> None:
    operation = get(db, operation_id)
    assert operation is not None
    later = (one.model_copy(update={"until": until}) if one.number == attempt else one for one in operation.running)
    operation.running = tuple(later)
    save(db, operation, ["running"])


def of_run(db: Db, run_id: str) -> list[Operation]:
    """Without their results, which can be large."""
    return rows.fetch(db, _WITHOUT_RESULTS.where(_c.run_id == run_id).order_by(_c.serial))


def of_turn(db: Db, run_id: str, turn: int) -> Operation | None:
    return next(iter(rows.fetch(db, _OF_TURN, run=run_id, turn=turn)), None)


def made(db: Db, run: Run, *, effects_of: str | None = None, among: Collection[str] | None = None) -> list[Made]:
    """By the run and every run below it, in no order. A tool's effects come without their results."""
    shown = [_c.tool, _c.args] if effects_of else [_c.tool, _c.args, _c.result]
    kinds = (_c.kind == "effect", _c.tool == effects_of) if effects_of else (_c.kind != "undo",)
    wanted = and_(in_tree(run, _c.run_id, _c.root_id), _c.outcome == "committed", *kinds)
    # Among a few, the rest is a column, so that no database picks a worse index for it than that of the ids.
    found = select(_c.sent_at, _c.serial, _c.id, wanted, *shown).where(wanted if among is None else _c.id.in_(among))
    names = [column.name for column in shown]
    return [
        Made((sent_at or 0, serial, operation_id), dict(zip(names, call, strict=True)))
        for sent_at, serial, operation_id, is_wanted, *call in db.execute(found)
        if is_wanted
    ]


def latest_effects(db: Db, run: Run, limit: int) -> tuple[JsonObject, ...]:
    found = [row for one in run.tries for row in _LATEST_EFFECTS.run(db, {"run": one, "most": limit})]
    return tuple({"tool": tool, "args": json.loads(args)} for _, tool, args in sorted(found)[-limit:])


def effects_below(db: Db, run: Run) -> list[Operation]:
    """Effects and undos that happened or may have, of the run and every run below it, oldest first, without results."""
    if not (run.progress.place.has_children or run.earlier_tries):
        return rows.fetch(db, _OWN_EFFECTS, run=run.id)
    return rows.fetch(db, _EFFECTS.where(in_tree(run, _c.run_id, _c.root_id)))


def standing_below(db: Db, run: Run) -> list[Operation]:
    """The effects among those that stand, or may."""
    return [one for one in effects_below(db, run) if one.kind == "effect" and one.outcome != "undone"]


def sorts_sent_since(db: Db, run: Run, at: float, *, but: str | None) -> list[Operation]:
    """One of each tool, among the effects and undos below the run that happened or may have."""
    sent = (in_tree(run, _c.run_id, _c.root_id), _c.kind != "read", _c.outcome != "refused", _c.sent_at >= at)
    one_each = select(func.min(_c.id)).where(*sent, _c.id != but).group_by(_c.edition, _c.tool, _c.kind)
    return rows.fetch(db, _WITHOUT_RESULTS.where(_c.id.in_(list(db.scalars(one_each)))))


def has_effect_since(db: Db, run: Run, at: float) -> bool:
    made = (in_tree(run, _c.run_id, _c.root_id), _c.kind == "effect", _c.outcome == "committed", _c.sent_at >= at)
    return db.scalar(select(_c.id).where(*made).limit(1)) is not None


def undo_was_sent(db: Db, effect: Operation) -> bool:
    sent = (_c.outcome.in_(("unknown", "committed")), _c.sent_at >= effect.created_at)  # perhaps by a later try
    return bool(rows.where(db, *sent, _c.undoes == effect.id, limit=1))


def next_to_undo(db: Db, run: Run) -> Operation | None:
    """One that is in doubt, if there is any; otherwise the newest that stands and can be undone."""
    below = in_tree(run, _c.run_id, _c.root_id)
    stands = (_c.reversible, _c.outcome == "committed", ~_c.overtook_undo)
    doubtful = rows.first(db, below, _c.kind != "read", _c.outcome == "unknown")
    return doubtful or rows.first(db, below, *stands, order=[_c.sent_at.desc(), _c.serial.desc()])


def any_sent_since(db: Db, at: float) -> bool:
    outcomes = (_c.outcome.is_(None), *(_c.outcome == one for one in ("committed", "unknown", "refused", "undone")))
    # One query for each, so that each is answered from the index.
    return any(db.scalar(select(_c.id).where(outcome, _c.sent_at >= at).limit(1)) for outcome in outcomes)


def in_doubt(db: Db, *, sent_after: float, limit: int) -> list[Operation]:
    return rows.where(
        db, _c.outcome == "unknown", _c.kind != "read", _c.sent_at > sent_after, order=[_c.sent_at], limit=limit
    )


def counted(db: Db, tool: str, below: Run | None = None) -> list[Operation]:
    """The tool's calls that count towards a limit: made, in doubt, or allowed and about to be sent. Without results."""
    whose = true() if below is None else in_tree(below, _c.run_id, _c.root_id)
    return rows.fetch(db, _WITHOUT_RESULTS.where(whose, _c.tool == tool, *_COUNTS))


def counted_in_trees(db: Db, root_ids: Collection[str]) -> list[Operation]:
    """The same, of every tool."""
    return rows.fetch(db, _WITHOUT_RESULTS.where(_c.root_id.in_(root_ids), *_COUNTS))
