"""Which calls of a tree came to stand or ceased to, in order. Whoever remembers the rest need read only these."""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import bindparam, select

from remit.ledger import meta
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db

DIGITS = 12
_c = meta.rows.c
# A range uses the index. The keys are all digits and small letters, so every collation agrees.
_BETWEEN = select(_c.key, _c.value).where(_c.key.between(bindparam("first"), bindparam("last")))
_ALL = Prepared(_BETWEEN.order_by(_c.key))
_LATEST = Prepared(_BETWEEN.order_by(_c.key.desc()).limit(1))


class Change(NamedTuple):
    key: str
    value: str  # its operation, and a random word, which a ledger that was put back to a backup won't repeat

    @property
    def operation_id(self) -> str:
        return self.value.partition(" ")[0]


def note(db: Db, root_id: str, operation_id: str) -> None:
    """A writer that has the same number waits for this one, and takes the next. So they commit in their order."""
    last, value = latest(db, root_id), f"{operation_id} {secrets.token_hex(6)}"
    number = int(last.key[-DIGITS:]) + 1 if last else 1
    while not meta.rows.add_new(db, meta.Setting(key=_key(root_id, number), value=value)):
        number += 1


def latest(db: Db, root_id: str) -> Change | None:
    found = _LATEST.run(db, {"first": _key(root_id, 0), "last": _key(root_id, 10**DIGITS - 1)}).fetchall()
    return Change(*found[0]) if found else None


def since(db: Db, root_id: str, seen: Change | None) -> list[Change] | None:
    """None if the ledger no longer has the one that was seen."""
    span = {"first": seen.key if seen else _key(root_id, 0), "last": _key(root_id, 10**DIGITS - 1)}
    found = [Change(*row) for row in _ALL.run(db, span).fetchall()]
    if seen is None:
        return found
    return found[1:] if found[:1] == [seen] else None


def _key(root_id: str, number: int) -> str:
    return f"change{hashlib.sha256(root_id.encode()).hexdigest()[:32]}{number:0{DIGITS}}"
