"""A checkpoint in a file, to be kept out of reach of whoever can write to the ledger."""

import codecs
import json
from collections.abc import Sequence
from pathlib import Path

from remit.audit.checkpoints import Checkpoints
from remit.audit.findings import Audit
from remit.errors import RemitError, UsageError
from remit.ledger import Ledger, checkpoints, files
from remit.ledger.checkpoints import Checkpoint, Contents
from remit.ledger.parts import canonical
from remit.model.base import read_json

LARGEST_FILE = 10_000_000  # bytes


def read_checkpoint(file: Path) -> Checkpoint:
    try:
        with file.open("rb") as stream:
            found = read_json(stream.read(LARGEST_FILE).removeprefix(codecs.BOM_UTF8))
        signature = found.pop("signature")
        return Checkpoint(number=Contents.model_validate(found).number, body=canonical(found), signature=signature)
    except OSError as error:
        raise UsageError(f"{file} can't be read: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        way_out = "name a file that `remit audit checkpoint FILE` wrote, still in UTF-8; it writes over no other file"
        raise UsageError(f"{file} holds no checkpoint", help=way_out) from error


def keep_checkpoint(ledger: Ledger, file: Path, old_keys: Sequence[str] = ()) -> Contents:
    """Writes the latest. It replaces only one that it follows from, since any other is evidence."""
    kept = read_checkpoint(file) if file.exists() else None
    checkpoints.add_due(ledger)
    with ledger.reading() as db:
        if (latest := checkpoints.latest(db)) is None and kept is None:
            raise UsageError("the record is empty, so there is no checkpoint yet", help="start a run first")
        keys, audit = [ledger.signer.public_key, *old_keys], Audit()
        if kept and not (Checkpoints(audit, db, keys, first=kept.number).has(kept) and audit.ok):
            raise RemitError(
                f"{file} was left as it is: the ledger does not follow from its checkpoint {kept.number}",
                help="`remit audit verify --checkpoint FILE` says why. After a recovery, give another file. "
                "After a change of key, give the old one with --public-key",
            )
    if latest is None or (contents := latest.contents(keys)) is None:
        raise RemitError("the latest checkpoint is not signed by the key", help="`remit audit verify` says more")
    text = json.dumps(json.loads(latest.body) | {"signature": latest.signature}) + "\n"
    try:
        files.write_whole(file, text.encode(), replace=True)
    except OSError as error:
        raise UsageError(f"{file} can't be written: {error.strerror}") from error
    return contents
