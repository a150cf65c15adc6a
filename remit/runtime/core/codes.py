"""Codes that prove who a Temporal client speaks for. Temporal's history keeps them, so each is good for one thing."""

import re
from collections.abc import Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from remit.ledger import Db
from remit.ledger.parts import canonical
from remit.model.base import Json
from remit.runtime.core.dependencies import Dependencies

# The prefixes let a secret scanner know one.
DECISION, START = "remitcode_", "remitstart_"
SEALED = "((?:[0-9a-f]{2})+)"


def seal(deps: Dependencies, db: Db, parts: Sequence[str], purpose: Json) -> str:
    """The parts, each one line of text, in a form that only this ledger can read, and only for this purpose."""
    return _cipher(deps, db).encrypt("\n".join(parts).encode(), [canonical(purpose).encode()]).hex()


def unseal(deps: Dependencies, db: Db, sealed: str, purpose: Json) -> list[str] | None:
    try:
        return _cipher(deps, db).decrypt(bytes.fromhex(sealed), [canonical(purpose).encode()]).decode().split("\n")
    except InvalidTag:
        return None


def without_codes(text: str) -> str:
    return re.sub(rf"({DECISION}|{START})\w+", "(a code)", text)


def _cipher(deps: Dependencies, db: Db) -> AESSIV:
    """Keyed from the signing key, so that whoever can only read or write the database can't make a code."""
    deps.ledger.signer.prepare(db)
    return AESSIV(deps.ledger.signer.derive(f"codes of {deps.ledger.id}"))
