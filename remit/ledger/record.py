"""The record: for each run, a hash chain of entries whose head is signed."""

import hashlib
import json
import time
from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import Text
from sqlmodel import Field

from remit.ledger import meta, new_heads, pieces
from remit.ledger.parsing import parse_event
from remit.ledger.parts import MARK, Packer, canonical, unpack
from remit.ledger.rows import Columns, Db, Rows
from remit.ledger.signing import Signer
from remit.model.base import JsonObject, Value
from remit.model.events import ChainName, Decided, Event, UnsignedHead

# The chain for what belongs to no run, such as a suspension. No run can have this id.
PROJECT = "(project)"

E = TypeVar("E", bound=Event, covariant=True)


class Head(Value):
    length: int = 0
    hash: str = ""
    signature: str = ""
    seed: str = ""  # of the salts, where the tree is sealed; never exported, and replaced by an erasure


class Entry(Columns):
    run_id: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    at: float
    kind: str
    body: str = Field(sa_type=Text)  # canonical JSON
    hash: str

    @property
    def chain(self) -> ChainName:
        return "project" if self.run_id == PROJECT else "run"

    def event(self) -> Event:
        """Of an entry from `entries`, redacted or not. Raises MalformedEntry."""
        return parse_event(self.chain, self.kind, json.loads(self.body))


class Recorded(NamedTuple, Generic[E]):
    number: int
    at: float
    event: E


rows = Rows(Entry, "remit_entries")


def entry_hash(previous: str, run_id: str, number: int, at: float, kind: str, body: str) -> str:
    return hashlib.sha256((canonical([previous, run_id, number, at, kind]) + body).encode()).hexdigest()


def head_message(run_id: str, length: int, last_hash: str) -> bytes:
    return canonical(["remit-record-1", run_id, length, last_hash]).encode()


def append(db: Db, signer: Signer, run_id: str, head: Head, events: Sequence[Event]) -> Head:
    """The caller holds the lock on `head`, and stores the new one."""
    signer.prepare(db)
    if head.length and signer.sign(head_message(run_id, head.length, head.hash)) != head.signature:
        # Signing on in silence would vouch for whatever was done to the chain.
        events = [UnsignedHead(**head.model_dump(exclude={"seed"})), *events]
    at, number, last = round(time.time(), 6), head.length, head.hash
    entries, packer = [], Packer(head.seed)
    for event in events:
        number += 1
        kind, body = event.KIND, packer.pack(_body_of(event))
        last = entry_hash(last, run_id, number, at, kind, body)
        entries.append(Entry(run_id=run_id, number=number, at=at, kind=kind, body=body, hash=last))
    rows.add(db, *entries)
    pieces.keep(db, run_id, [entry.body for entry in entries], packer.find)
    new_heads.add(db, run_id, number, last)
    return Head(length=number, hash=last, signature=signer.sign(head_message(run_id, number, last)), seed=head.seed)


def _body_of(event: Event) -> JsonObject:
    """A decision's contexts hold JSON already, and may be long. Uncopied, the packer knows what it has seen before."""
    if not isinstance(event, Decided):
        return event.as_json()
    nothing: JsonObject = {"inputs": {}, "history": (), "steps": {}}
    bare = [one.model_copy(update={"context": one.context.model_copy(update=nothing)}) for one in event.grounds]
    body = event.model_copy(update={"grounds": bare}).as_json()
    for ground, written in zip(event.grounds, body["grounds"], strict=True):
        context = ground.context
        steps = {str(position): result for position, result in context.steps.items()}
        written["context"] |= {"inputs": context.inputs, "history": list(context.history), "steps": steps}
    return body


def append_to_project(db: Db, signer: Signer, event: Event) -> None:
    head = Head.model_validate_json(meta.set_default(db, "record", Head().model_dump_json()))
    meta.put(db, "record", append(db, signer, PROJECT, head, [event]).model_dump_json())


def project_head(db: Db) -> Head:
    return Head.model_validate_json(meta.get(db, "record") or "{}")


def events_of(db: Db, run_id: str, kind: type[E]) -> list[E]:
    return [event for entry in entries(db, run_id, kinds=[kind.KIND]) if isinstance(event := entry.event(), kind)]


def entries(
    db: Db, run_id: str, *, after: int = 0, limit: int | None = None, kinds: Collection[str] | None = None
) -> list[Entry]:
    """Ready to read: each body is whole, with "[erased]" for what was erased."""
    found = raw_entries(db, run_id, after=after, limit=limit, kinds=kinds)
    packed = [entry for entry in found if MARK in entry.body]
    known = pieces.named_by(db, run_id, [entry.body for entry in packed])
    for entry in packed:
        entry.body = unpack(entry.body, known.get)
    return found


def raw_entries(
    db: Db, run_id: str, *, after: int = 0, limit: int | None = None, kinds: Collection[str] | None = None
) -> list[Entry]:
    """As they were hashed: large and sealed values are references."""
    c = rows.c
    of_kind = [] if kinds is None else [c.kind.in_(kinds)]
    return rows.where(db, c.run_id == run_id, c.number > after, *of_kind, order=[c.number], limit=limit)
