"""An executor's proposals in order, each with what it was told. Those not yet taken are the run's queue."""

from collections.abc import Callable, Sequence

from sqlalchemy import Index, bindparam, func, select
from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows, json_field
from remit.model.decisions import Proposal
from remit.model.turns import Feedback, Turn


class StoredTurn(SQLModel):
    run_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    batch: int
    key: str | None = None  # tells a repeated submission from a new one
    proposal: Proposal = json_field(Proposal)
    feedback: Feedback | None = json_field(Feedback, default=None)

    def turn(self) -> Turn:
        return Turn(number=self.number, batch=self.batch, proposal=self.proposal, feedback=self.feedback)


rows = Rows(StoredTurn, "remit_turns", Index("ix_remit_turns_by_key", "run_id", "key", "number"))
_c = rows.c
_OF_RUN = _c.run_id == bindparam("run")
_COUNT = Prepared(select(func.max(_c.number)).where(_OF_RUN))
_AFTER = Prepared(rows.table.select().where(_OF_RUN, _c.number > bindparam("after")).order_by(_c.number))
_DROP = Prepared(rows.table.update().where(_OF_RUN, _c.feedback.is_(None)), ["feedback"])
_WITH_KEY = Prepared(rows.table.select().where(_OF_RUN, _c.key == bindparam("key")).order_by(_c.number.desc()).limit(1))


def get(db: Db, run_id: str, number: int) -> Turn | None:
    found = rows.get(db, run_id, number)
    return found.turn() if found else None


def count(db: Db, run_id: str) -> int:
    return _COUNT.run(db, {"run": run_id}).fetchall()[0][0] or 0


def enqueue(db: Db, run_id: str, proposals: Sequence[Proposal], key: str | None = None) -> int:
    """Returns the number of the first."""
    first = count(db, run_id) + 1
    numbered = enumerate(proposals, first)
    rows.add(db, *(StoredTurn(run_id=run_id, number=n, batch=first, key=key, proposal=p) for n, p in numbered))
    return first


def latest_with_key(db: Db, run_id: str, key: str) -> Turn | None:
    return next((found.turn() for found in rows.fetch(db, _WITH_KEY, run=run_id, key=key)), None)


def rekey(db: Db, run_id: str, key_of: Callable[[Proposal], str]) -> None:
    for found in rows.where(db, _c.run_id == run_id, _c.key.is_not(None)):
        found.key = key_of(found.proposal)
        rows.save(db, found, ["key"])


def tell(db: Db, run_id: str, number: int, feedback: Feedback) -> None:
    rows.save(db, StoredTurn.model_construct(run_id=run_id, number=number, batch=0, feedback=feedback), ["feedback"])


def drop_unanswered(db: Db, run_id: str, feedback: Feedback) -> None:
    _DROP.run(db, {"run": run_id, "feedback": feedback.model_dump_json()})


def after(db: Db, run_id: str, number: int) -> list[Turn]:
    return [found.turn() for found in rows.fetch(db, _AFTER, run=run_id, after=number)]
