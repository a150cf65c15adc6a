"""The kill switch: specs and tools whose effects are stopped."""

from collections.abc import Iterable

from sqlmodel import Field, SQLModel

from remit.ledger import meta
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Db, Rows

EVERYTHING = "everything"


class Suspension(SQLModel):
    scope: str = Field(primary_key=True)  # "spec NAME", "tool NAME" or EVERYTHING
    by: str
    reason: str
    at: float

    def __str__(self) -> str:
        return f"{self.scope} was suspended by {self.by}" + (f": {self.reason}" if self.reason else "")


rows = Rows(Suspension, "remit_suspensions")
get, add_new = rows.get, rows.add_new
_ALL = Prepared(rows.table.select())


def in_force(db: Db) -> list[Suspension]:
    return rows.fetch(db, _ALL)


def covering(db: Db, specs: Iterable[str], tool: str | None = None) -> Suspension | None:
    scopes = _scopes(specs, tool)
    return next((suspension for suspension in in_force(db) if suspension.scope in scopes), None)


def lift(db: Db, scope: str, at: float) -> bool:
    lifted = rows.delete(db, rows.c.scope == scope) > 0
    if lifted:
        meta.put(db, f"resumed {scope}", repr(at))
    return lifted


def last_lifted(db: Db, specs: Iterable[str], tool: str) -> float:
    """When a suspension that covered this call last ended; 0 if none ever did."""
    return max(float(meta.get(db, f"resumed {scope}") or 0) for scope in _scopes(specs, tool))


def _scopes(specs: Iterable[str], tool: str | None) -> set[str]:
    return {EVERYTHING, f"tool {tool}" if tool else EVERYTHING, *(f"spec {spec}" for spec in specs)}
