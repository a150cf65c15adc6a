"""The record: for each run, a hash chain of entries whose head is signed."""

import hashlib
import json
import time
from collections.abc import Sequence

from sqlalchemy import Text
from sqlmodel import Field, SQLModel

from remit.ledger import meta
from remit.ledger.rows import Db, Rows
from remit.ledger.signing import Signer
from remit.model.base import Json, JsonObject, Value

# The chain for what belongs to no run, such as a suspension. No run can have this id.
PROJECT = "(project)"


class Head(Value):
    length: int = 0
    hash: str = ""
    signature: str = ""


class Entry(SQLModel):
    run_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    at: float
    kind: str
    body: str = Field(sa_type=Text)  # canonical JSON
    hash: str


class EntryRow(Entry, table=True):
    __tablename__ = "remit_entries"


_rows = Rows(Entry, EntryRow)


def canonical(value: Json) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


def entry_hash(previous: str, run_id: str, number: int, at: float, kind: str, body: str) -> str:
    return hashlib.sha256((canonical([previous, run_id, number, at, kind]) + body).encode()).hexdigest()


def head_message(run_id: str, length: int, last_hash: str) -> bytes:
    return canonical(["remit-record-1", run_id, length, last_hash]).encode()


def append(db: Db, signer: Signer, run_id: str, head: Head, events: Sequence[tuple[str, JsonObject]]) -> Head:
    """The caller holds the lock on `head`, and stores the new one."""
    if head.length and signer.sign(head_message(run_id, head.length, head.hash)) != head.signature:
        # Signing on in silence would vouch for whatever was done to the chain.
        events = [("unsigned-head", head.model_dump()), *events]
    at, number, last = round(time.time(), 6), head.length, head.hash
    entries = []
    for kind, event in events:
        number += 1
        body = canonical(event)
        last = entry_hash(last, run_id, number, at, kind, body)
        entries.append(Entry(run_id=run_id, number=number, at=at, kind=kind, body=body, hash=last))
    _rows.add(db, *entries)
    return Head(length=number, hash=last, signature=signer.sign(head_message(run_id, number, last)))


def append_to_project(db: Db, signer: Signer, kind: str, body: JsonObject) -> None:
    head = Head.model_validate_json(meta.set_default(db, "record", Head().model_dump_json()))
    meta.put(db, "record", append(db, signer, PROJECT, head, [(kind, body)]).model_dump_json())


def entries(db: Db, run_id: str, *, after: int = 0, limit: int | None = None) -> list[Entry]:
    return _rows.where(db, _rows.c.run_id == run_id, _rows.c.number > after, order=[_rows.c.number], limit=limit)
