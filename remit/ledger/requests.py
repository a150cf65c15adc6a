"""Requests to people. One changes only under its run's lock, so it closes once."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Index, Text, cast, func, select, tuple_
from sqlmodel import Field, SQLModel

from remit.ledger import operations
from remit.ledger.rows import Db, json_field, text_field
from remit.ledger.runs import Run, in_tree
from remit.ledger.terms import Need, Searched
from remit.model.base import Json, JsonObject
from remit.model.batch import BatchItem
from remit.model.conditions import Facts
from remit.model.contract import Approver, Result
from remit.model.people import Verb, Vote

Kind = Literal["approval", "question", "unknown-outcome", "judgement", "escalation", "task", "review"]
RISKS = {"low": 0, "medium": 1, "high": 2}
RISK_NAMES = {rank: name for name, rank in RISKS.items()}


class Request(SQLModel):
    id: str = Field(primary_key=True)
    run_id: str = Field(index=True)
    root_id: str = Field(index=True)
    spec: str
    kind: Kind = text_field()
    role: str | None = None  # who is awaited; None: the requester or an operator
    risk: int = 1
    opened_at: float
    deadline: float | None = None

    text: str  # Remit's own words
    claim: str | None = None  # the executor's
    verbs: tuple[Verb, ...] = json_field(tuple[Verb, ...])
    input: str | None = None  # that the answer fills in
    operation_id: str | None = Field(default=None, index=True)
    tool: str | None = None
    # Of the call. For a task, the declaration of each result that it gives; for a batch, each item's calls.
    args: Json = json_field(default=None)
    reversible: bool | None = None
    digest: str | None = None
    because: tuple[str, ...] = json_field(tuple[str, ...], default=())
    facts: Facts = json_field(Facts, default_factory=dict)
    approvers: tuple[Approver, ...] = json_field(tuple[Approver, ...], default=())
    votes: tuple[Vote, ...] = json_field(tuple[Vote, ...], default=())

    status: Literal["open", "decided", "expired", "void"] = text_field(default="open")
    closed_at: float | None = None
    verb: Verb | None = text_field(default=None)
    decided_by: str | None = None
    answer: str | None = None
    edited_args: JsonObject | None = json_field(default=None)  # for a task, the results that were given

    @property
    def asks(self) -> tuple[Result, ...]:
        """Only while it is open, since an erasure may take them later."""
        is_asking = self.kind == "task" and self.status == "open"
        return tuple(map(Result.model_validate, self.args or ())) if is_asking else ()

    @property
    def is_shared_task(self) -> bool:
        return self.kind == "task" and bool(self.approvers)

    @property
    def is_batch(self) -> bool:
        return self.kind == "approval" and self.operation_id is None

    @property
    def is_for_named_people(self) -> bool:
        """Whom the run's facts name, for as long as it is open. Those of a batch come from its items' facts."""
        return self.status == "open" and not self.is_batch and any(seat.people is not None for seat in self.approvers)

    @property
    def seats(self) -> tuple[Approver, ...]:
        return self.approvers or ((Approver(role=self.role),) if self.role else ())

    @property
    def struck(self) -> dict[int, str]:
        """By item's number: who struck it out."""
        return {number: person for vote in self.votes for number, person in vote.struck.items()}

    @property
    def items(self) -> tuple[BatchItem, ...]:
        """Of a batch. One that was erased has no calls."""
        listed, struck = self.args.items() if self.is_batch and isinstance(self.args, dict) else (), self.struck
        found = sorted((int(number), calls if isinstance(calls, list) else ()) for number, calls in listed)
        return tuple(BatchItem(number=number, calls=calls, struck_by=struck.get(number)) for number, calls in found)


class Position(NamedTuple):
    """In the inbox."""

    risk: int
    opened_at: float
    id: str


rows = Searched(
    Request,
    "remit_requests",
    Index("ix_remit_requests_inbox", "status", "risk", "opened_at"),
    Index("ix_remit_requests_queues", "status", "kind", "role"),
)
_c = rows.c
get, add, save = rows.get, rows.add, rows.save
_OPEN = _c.status == "open"
_AWAITED = _c.kind != "review"  # no run waits for a review


def of_run(db: Db, run_id: str) -> list[Request]:
    return rows.where(db, _c.run_id == run_id, order=[_c.opened_at])


def open_below(db: Db, run: Run, limit: int | None = None) -> list[Request]:
    below = in_tree(run, _c.run_id, _c.root_id)
    return rows.where(db, below, _c.closed_at.is_(None), _AWAITED, order=[] if limit else [_c.opened_at], limit=limit)


def outcomes_in_doubt(db: Db, run: Run, tool: str) -> list[Request]:
    """The open requests about whether a call of the tool happened, in the run's tree."""
    # Few operations are in doubt at once, while any number of requests may be open.
    op = operations.rows.c
    doubted = (op.outcome == "unknown", op.tool == tool, op.error.is_not(None))
    found = db.execute(select(op.id, in_tree(run, op.run_id, op.root_id)).where(*doubted)).all()
    return [asked for operation_id, is_below in found if is_below and (asked := open_about(db, operation_id))]


def open_about(db: Db, operation_id: str) -> Request | None:
    return rows.first(db, _c.operation_id == operation_id, _c.kind == "unknown-outcome", _c.closed_at.is_(None))


def inbox(
    db: Db, limit: int | None = None, after: Request | Position | None = None, needs: Sequence[Need] = ()
) -> list[Request]:
    """Riskiest first, then oldest."""
    found: list[Request] = []
    narrowed = rows.matching(db, needs)
    for risk in sorted(RISKS.values(), reverse=True):  # one at a time, so that the index gives the order
        room = None if limit is None else limit - len(found)
        if room == 0 or (after and risk > after.risk):
            continue
        later = [tuple_(_c.opened_at, _c.id) > (after.opened_at, after.id)] if after and risk == after.risk else []
        found += rows.where(db, *narrowed(_OPEN, _c.risk == risk, *later), order=[_c.opened_at, _c.id], limit=room)
    return found


def count_open(db: Db, role: str) -> int:
    """A task for several roles counts for each, until it is done."""
    shared = select(_c.approvers).where(_OPEN, _c.kind == "task", _c.role != role, cast(_c.approvers, Text) != "[]")
    besides = sum(any(one.role == role for one in approvers) for approvers in db.scalars(shared))
    awaited = _c.kind.in_(set(get_args(Kind)) - {"review"})  # listed, so that only this role's are read
    return besides + (db.scalar(select(func.count()).where(_OPEN, awaited, _c.role == role)) or 0)
