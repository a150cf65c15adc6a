"""Single values that belong to the whole ledger."""

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows


class Setting(SQLModel):
    key: str = Field(primary_key=True)
    value: str


rows = Rows(Setting, "remit_meta")


def get(db: Db, key: str, *, lock: bool = False) -> str | None:
    found = rows.get(db, key, lock=lock)
    return found.value if found else None


def put(db: Db, key: str, value: str) -> None:
    rows.put(db, Setting(key=key, value=value))


def set_default(db: Db, key: str, value: str) -> str:
    rows.add_new(db, Setting(key=key, value=value))
    return get(db, key, lock=True) or value
