"""What Temporal's history keeps but must not read or forge: codes that prove who a client speaks for, and receipts."""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from remit.ledger import Db
from remit.ledger.parts import canonical
from remit.model.base import Json
from remit.model.moves import Receipt
from remit.runtime.core.dependencies import Dependencies

# The prefixes let a secret scanner know one.
DECISION, START = "remitcode_", "remitstart_"
SEALED = "((?:[0-9a-f]{2})+)"


def seal(deps: Dependencies, db: Db, parts: Sequence[str], purpose: Json) -> str:
    """The parts, each one line of text, in a form that only this ledger can read, and only for this purpose."""
    deps.ledger.signer.prepare(db)
    return _cipher(deps, "codes").encrypt("\n".join(parts).encode(), [canonical(purpose).encode()]).hex()


def unseal(deps: Dependencies, db: Db, sealed: str, purpose: Json) -> list[str] | None:
    deps.ledger.signer.prepare(db)
    try:
        return _cipher(deps, "codes").decrypt(bytes.fromhex(sealed), [canonical(purpose).encode()]).decode().split("\n")
    except InvalidTag:
        return None


def without_codes(text: str) -> str:
    return re.sub(rf"({DECISION}|{START})\w+", "(a code)", text)


def encrypt_receipt(deps: Dependencies, receipt: Receipt, run_id: str, tick: int) -> str:
    """It needs no database, since it is for when the ledger is down."""
    purpose = [canonical([run_id, tick]).encode()]
    return b64encode(_cipher(deps, "receipts").encrypt(receipt.model_dump_json().encode(), purpose)).decode()


def decrypt_receipt(deps: Dependencies, encrypted: str, run_id: str, tick: int) -> Receipt | None:
    try:
        text = _cipher(deps, "receipts").decrypt(b64decode(encrypted), [canonical([run_id, tick]).encode()])
    except (InvalidTag, ValueError):
        return None
    return Receipt.model_validate_json(text)


def _cipher(deps: Dependencies, use: str) -> AESSIV:
    """Keyed from the signing key, so that whoever can only read or write the database can't make a code."""
    return AESSIV(deps.ledger.signer.derive(f"{use} of {deps.ledger.id}"))
