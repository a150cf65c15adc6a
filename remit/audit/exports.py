"""A run's record as one JSON value that can be verified anywhere."""

import codecs
import hashlib
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationError

from remit.audit.chain import Chain, damaged
from remit.audit.conduct import check_tree
from remit.audit.findings import Audit
from remit.audit.integrity import checked_editions, intact
from remit.audit.marks import marks_of
from remit.audit.values import Reference, Values
from remit.errors import RemitError, UsageError
from remit.ledger import Ledger, auditing, runs
from remit.ledger.parts import Piece, canonical
from remit.ledger.record import Entry, Head
from remit.ledger.run_ids import top_of
from remit.ledger.runs import CHILD_MARK
from remit.ledger.signing import HEX_KEY, is_signed
from remit.model.base import Json, JsonObject, Value, read_json
from remit.runtime.core.transaction import find_run

FORMAT = "remit-export-1"
LARGEST_EXPORT = 1_000_000_000  # bytes
UNREADABLE = (ValueError, LookupError, TypeError, RecursionError)


class Strict(Value):
    model_config = ConfigDict(strict=True)


class ExportedEntry(Strict):
    number: int
    at: float
    kind: str
    body: JsonObject
    hash: str


class ExportedHead(Strict):
    length: int
    hash: str
    signature: str


class ExportedValue(Strict):
    salt: str
    value: Json


class ExportedRun(Strict):
    id: str
    head: ExportedHead
    entries: list[ExportedEntry]
    values: dict[str, ExportedValue]
    redacted: list[str]

    def pieces(self) -> dict[str, Piece]:
        return {digest: Piece(found.salt, canonical(found.value)) for digest, found in self.values.items()}

    def chain(self, shared: Values | None = None) -> Chain:
        """`shared` has the values of the whole export."""
        entries = [
            Entry(run_id=self.id, number=e.number, at=e.at, kind=e.kind, body=canonical(e.body), hash=e.hash)
            for e in self.entries
        ]
        return Chain(self.id, Head(**dict(self.head)), entries, self.pieces() if shared is None else shared)


class Export(Strict):
    format: Literal["remit-export-1"]
    ledger: str
    run: str
    exported_at: float
    public_key: Annotated[str, Field(pattern=f"^{HEX_KEY.pattern}$")]
    contracts: dict[str, JsonObject]
    runs: list[ExportedRun]
    signature: str  # of all the rest


def export_run(ledger: Ledger, run_id: str, *, redact: bool = True, at: float | None = None) -> JsonObject:
    with ledger.reading() as db:
        auditing.hold_still(db)
        try:
            run = find_run(db, run_id)
            marks, tree = marks_of(db, run.root_id)
            below = tuple(one + CHILD_MARK for one in run.tries)
            chains = [chain for chain in tree if (chain.run_id + CHILD_MARK).startswith(below)]
            if redact and runs.head_of(db, run.root_id).seed:  # a try from before the marks can't be redacted
                chains = [chain for chain in chains if runs.head_of(db, top_of(chain.run_id)).seed]
            editions = sorted({edition for chain in chains for edition in chain.editions})
            contracts = {edition: json.loads(auditing.contract_text(db, edition) or "") for edition in editions}
            hidden = marks.hidden(chains).values() if redact and marks.declared else ()
            inside = {chain.run_id for chain in chains}
            elsewhere = (body for chain in tree if chain.run_id not in inside for body in chain.bodies("erased"))
            left_out = set().union(*hidden, *(body["digests"] for body in elsewhere))
            seen: set[Reference] = set()
            exported = [_exported(chain, left_out, seen) for chain in chains]
        except UNREADABLE as error:
            raise damaged(run_id) from error
    export = {
        "format": FORMAT,
        "ledger": ledger.id,
        "run": run_id,
        "exported_at": time.time() if at is None else at,
        "public_key": ledger.signer.public_key,
        "contracts": contracts,
        "runs": exported,
    }
    return export | {"signature": ledger.signer.sign(_message(export))}


def read_export(file: Path) -> Export:
    way_out = "give a file that `remit audit export RUN` wrote, unchanged and in UTF-8"
    try:
        with file.open("rb") as stream:
            content = stream.read(LARGEST_EXPORT + 1)
    except OSError as error:
        raise UsageError(f"{file} can't be read: {error.strerror}") from error
    if len(content) > LARGEST_EXPORT:
        raise UsageError(f"{file} is larger than {LARGEST_EXPORT:,} bytes", help="export its child runs one by one")
    try:
        parsed = read_json(content.removeprefix(codecs.BOM_UTF8))
        canonical(parsed)  # refuses a number that JSON can't keep exact
        return Export.model_validate(parsed)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"])[:200] or "the top"
        raise RemitError(f"{file} is not a sound export: at {place}: {first['msg']}", help=way_out) from error
    except (ValueError, RecursionError) as error:
        raise RemitError(f"{file} is not a sound export: {error}", help=way_out) from error


def verify_export(export: Export, keys: Sequence[str]) -> Audit:
    audit = Audit(runs=len(export.runs))
    shared = Values()
    for digest, piece in (one for run in export.runs for one in run.pieces().items()):
        if digest not in shared or piece.digest != digest:  # a sound copy must not hide one that was changed
            shared[digest] = piece
    chains: dict[str, Chain | None] = {}
    for run in export.runs:
        chains[run.id] = None
        try:
            chains[run.id] = run.chain(shared)
        except UNREADABLE:
            audit.find(run.id, None, "its entries can't be read")
    tree = intact(audit, chains, keys, [digest for run in export.runs for digest in run.redacted])
    if export.run not in tree:
        audit.find(export.run, None, "the run was deleted from its own export")
    check_tree(audit, tree, checked_editions(lambda edition: canonical(export.contracts.get(edition))))

    whole = export.model_dump(exclude={"signature"})
    if export.public_key not in keys:
        audit.find(export.run, None, f"the export names another key: {export.public_key}")
    elif audit.ok and not is_signed(_message(whole), export.signature, [export.public_key]):
        audit.find(export.run, None, "the export was changed outside its entries: its own signature does not hold")
    return audit


def _exported(chain: Chain, left_out: set[str], seen: set[Reference]) -> JsonObject:
    """With the values that no run before it names."""
    named = sorted({digest for _, _, digest in chain.references(seen, stop_at=left_out)})
    kept = ((digest, chain.pieces[digest]) for digest in named if digest in chain.pieces and digest not in left_out)
    return {
        "id": chain.run_id,
        "head": chain.head.model_dump(exclude={"seed"}),
        "entries": [entry.model_dump(exclude={"run_id"}) | {"body": json.loads(entry.body)} for entry in chain.entries],
        "values": {digest: {"salt": piece.salt, "value": json.loads(piece.text)} for digest, piece in kept},
        "redacted": [digest for digest in named if digest in left_out],
    }


def _message(export: JsonObject) -> bytes:
    return canonical([FORMAT, hashlib.sha256(canonical(export).encode()).hexdigest()]).encode()
