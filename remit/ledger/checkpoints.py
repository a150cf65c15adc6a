"""Checkpoints: a signed chain across all records. Each names the one before it, and the heads that changed since."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from typing import Literal

from sqlalchemy import Text, select
from sqlmodel import Field

from remit.ledger import new_heads
from remit.ledger.database import Ledger, lock
from remit.ledger.parts import canonical
from remit.ledger.rows import Columns, Db, Rows
from remit.ledger.signing import is_signed
from remit.model.base import Value

FORMAT = "remit-checkpoint-1"
MOST_HEADS = 5000  # in one checkpoint, and so in one transaction
PAGE = 100


class Contents(Value):
    format: Literal["remit-checkpoint-1"] = "remit-checkpoint-1"
    ledger: str
    number: int
    at: float
    previous: str  # the hash of the one before
    heads: dict[str, tuple[int, str]]  # by run: the length of its record, and its last hash


class Checkpoint(Columns):
    number: int = Field(primary_key=True, sa_column_kwargs={"autoincrement": False})
    body: str = Field(sa_type=Text)  # its contents, as canonical JSON
    signature: str

    @property
    def hash(self) -> str:
        return hashlib.sha256(self.body.encode()).hexdigest()

    @property
    def message(self) -> bytes:
        return canonical([FORMAT, self.number, self.hash]).encode()

    def contents(self, keys: Sequence[str]) -> Contents | None:
        """None unless one of the keys signed it."""
        return Contents.model_validate_json(self.body) if is_signed(self.message, self.signature, keys) else None


rows = Rows(Checkpoint, "remit_checkpoints")
_c = rows.c


def any_made(db: Db) -> bool:
    return db.scalar(select(_c.number).limit(1)) is not None


def latest(db: Db) -> Checkpoint | None:
    return rows.first(db, order=[_c.number.desc()])


def starting_at(db: Db, number: int) -> Iterator[Checkpoint]:
    while page := rows.where(db, _c.number >= number, order=[_c.number], limit=PAGE):
        yield from page
        number = page[-1].number + 1


def add_due(ledger: Ledger) -> None:
    """Writes nothing unless a record has changed. Safe on many workers at once, and no run waits for its lock."""
    with ledger.reading() as db:
        is_due = new_heads.any_waiting(db)
    while is_due:
        with ledger.writing() as db:
            is_due = _add(ledger, db) == MOST_HEADS


def _add(ledger: Ledger, db: Db) -> int:
    lock(db, "checkpoints")
    if taken := new_heads.take(db, MOST_HEADS):
        ledger.signer.prepare(db)
        last = latest(db)
        contents = Contents(
            ledger=ledger.id,
            number=last.number + 1 if last else 1,
            at=round(time.time(), 6),
            previous=last.hash if last else "",
            heads={head.run_id: (head.length, head.hash) for head in taken},
        )
        checkpoint = Checkpoint(number=contents.number, body=canonical(contents.model_dump(mode="json")), signature="")
        checkpoint.signature = ledger.signer.sign(checkpoint.message)
        rows.add(db, checkpoint)
    return len(taken)
