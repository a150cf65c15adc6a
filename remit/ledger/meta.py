"""Single values that belong to the whole ledger."""

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, LedgerTable, Rows


class Setting(SQLModel):
    key: str = Field(primary_key=True)
    value: str


class SettingRow(Setting, LedgerTable, table=True):
    __tablename__ = "remit_meta"


_rows = Rows(Setting, SettingRow)


def get(db: Db, key: str, *, lock: bool = False) -> str | None:
    found = _rows.get(db, key, lock=lock)
    return found.value if found else None


def put(db: Db, key: str, value: str) -> None:
    _rows.put(db, Setting(key=key, value=value))


def set_default(db: Db, key: str, value: str) -> str:
    _rows.add_new(db, Setting(key=key, value=value))
    return get(db, key, lock=True) or value
