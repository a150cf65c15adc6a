"""Moves plain values in and out of SQLModel tables, without the cost of an ORM session."""

from collections.abc import Sequence
from types import new_class
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import (
    ColumnElement,
    Connection,
    Dialect,
    Executable,
    Index,
    Insert,
    Table,
    Text,
    TypeDecorator,
    bindparam,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from remit.ledger.prepared import Prepared
from remit.model.recent import Recent

Db: TypeAlias = Connection
T = TypeVar("T", bound=SQLModel)
LONG_TEXT = 2048  # characters


class LedgerTable(SQLModel, registry=registry()):
    """A base of every table. SQLModel's own registry belongs to users' tools, which run in this process too."""


class Columns(SQLModel):
    """The fields of a table's rows, as a plain value. SQLModel's own ways of making and changing one are slow."""

    __init__ = BaseModel.__init__  # no table is ever instantiated
    __setattr__ = object.__setattr__  # type: ignore[assignment]


class JsonText(TypeDecorator[Any]):
    """A typed value stored as JSON text, which both databases keep exactly as written."""

    impl = Text
    cache_ok = True

    def __init__(self, shape: Any, shared: bool = False) -> None:
        super().__init__()
        self.shape, self.shared = shape, shared
        self._parsed: Recent[Any] = Recent(32)
        self.adapter: TypeAdapter[Any] = TypeAdapter(shape)
        self.adapter.rebuild()

    def process_bind_param(self, value: Any, dialect: Dialect | None = None) -> str | None:
        return None if value is None else self.adapter.serializer.to_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect | None = None) -> Any:
        parse = self.adapter.validator.validate_json
        if value is None or not self.shared or len(value) < LONG_TEXT:
            return None if value is None else parse(value)
        return self._parsed.get(value) or self._parsed.put(value, parse(value))


def json_field(shape: Any = Any, *, shared: bool = False, **options: Any) -> Any:
    """A long value that is `shared` is parsed once for all who read the same text, so none may change it in place."""
    return Field(sa_type=JsonText(shape, shared), nullable=True, **options)


def text_field(**options: Any) -> Any:
    """For a Literal, which SQLModel can't map by itself."""
    return Field(sa_type=Text, **options)


def insert_new(db: Db, table: Table) -> Insert:
    """An insert that leaves an existing row alone, and returns a row only if it made one."""
    insert = postgresql.insert if db.dialect.name == "postgresql" else sqlite.insert
    return insert(table).on_conflict_do_nothing().returning(*table.primary_key)


class Rows(Generic[T]):
    """Declares a table with a column for each field of `value`, and builds its common statements once."""

    def __init__(self, value: type[T], name: str, *indexes: Index, **options: object) -> None:
        body = {"__tablename__": name, "__table_args__": (*indexes, options), "__module__": value.__module__}
        new_class(f"{value.__name__}Row", (value, LedgerTable), {"table": True}, lambda own: own.update(body))
        self.value, self.table = value, LedgerTable.metadata.tables[name]
        self.c = self.table.c
        self.keys = [column.name for column in self.table.primary_key]
        self._json = {column.name: column.type for column in self.c if isinstance(column.type, JsonText)}
        self._by_key = [self.c[name] == bindparam(f"key_{name}") for name in self.keys]
        self._get = Prepared(self.table.select().where(*self._by_key))
        self._lock = Prepared(self.table.select().where(*self._by_key).with_for_update())
        self._insert = Prepared(self.table.insert())
        self._insert_new: dict[str, Prepared] = {}
        self._updates: dict[tuple[str, ...], Prepared] = {}

    def get(self, db: Db, *key: object, lock: bool = False) -> T | None:
        found = self.fetch(db, self._lock if lock else self._get, **self._keyed(key))
        return found[0] if found else None

    def fetch(self, db: Db, statement: Executable | Prepared, **parameters: object) -> list[T]:
        validate = self.value.__pydantic_validator__.validate_python
        if not isinstance(statement, Prepared):
            return [validate(dict(row)) for row in db.execute(statement, parameters).mappings()]
        cursor = statement.run(db, parameters)
        names = [column[0] for column in cursor.description]
        return [validate(self._decoded(dict(zip(names, row, strict=True)))) for row in cursor.fetchall()]

    def where(
        self,
        db: Db,
        *conditions: ColumnElement[bool],
        order: Sequence[ColumnElement[Any]] = (),
        limit: int | None = None,
    ) -> list[T]:
        return self.fetch(db, self.table.select().where(*conditions).order_by(*order).limit(limit))

    def first(self, db: Db, *conditions: ColumnElement[bool], order: Sequence[ColumnElement[Any]] = ()) -> T | None:
        return next(iter(self.where(db, *conditions, order=order, limit=1)), None)

    def add(self, db: Db, *values: T) -> None:
        if values:
            self._insert.run(db, *(self._encoded(dict(vars(value))) for value in values))

    def add_new(self, db: Db, value: T) -> bool:
        if db.dialect.name not in self._insert_new:
            self._insert_new[db.dialect.name] = Prepared(insert_new(db, self.table))
        return bool(self._insert_new[db.dialect.name].run(db, self._encoded(dict(vars(value)))).fetchall())

    def save(self, db: Db, value: T, columns: Sequence[str] | None = None) -> None:
        fields = vars(value)
        changed = {name: fields[name] for name in columns or fields if name not in self.keys}
        names = tuple(changed)
        if names not in self._updates:
            self._updates[names] = Prepared(self.table.update().where(*self._by_key), names)
        self._updates[names].run(db, self._encoded(changed) | self._keyed([fields[name] for name in self.keys]))

    def put(self, db: Db, value: T, columns: Sequence[str] | None = None) -> None:
        """Adds it, or else saves it."""
        if not self.add_new(db, value):
            self.save(db, value, columns)

    def delete(self, db: Db, *conditions: ColumnElement[bool]) -> int:
        return db.execute(self.table.delete().where(*conditions)).rowcount

    def _keyed(self, key: Sequence[object]) -> dict[str, object]:
        return {f"key_{name}": part for name, part in zip(self.keys, key, strict=True)}

    def _encoded(self, fields: dict[str, Any]) -> dict[str, Any]:
        for name in self._json.keys() & fields.keys():
            fields[name] = self._json[name].process_bind_param(fields[name])
        return fields

    def _decoded(self, fields: dict[str, Any]) -> dict[str, Any]:
        for name in self._json.keys() & fields.keys():
            fields[name] = self._json[name].process_result_value(fields[name])
        return fields
