"""Statements that every move runs, compiled once and sent straight to the driver.

SQLAlchemy's own execution costs about six times as much as the query itself, and a run makes over a hundred.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ClauseElement, Connection, exc


class Prepared:
    """Values go in and come out as the driver has them, with no conversion by column type."""

    def __init__(self, statement: ClauseElement, columns: Sequence[str] | None = None) -> None:
        self._statement = statement
        self._columns = None if columns is None else list(columns)
        self._compiled: dict[str, tuple[str, dict[str, Any]]] = {}

    def run(self, db: Connection, *each: Mapping[str, Any]) -> Any:
        """Once for each set of parameters. Returns the driver's cursor."""
        dialect = db.dialect
        if dialect.name not in self._compiled:
            compiled = self._statement.compile(dialect=dialect, column_keys=self._columns)
            self._compiled[dialect.name] = (compiled.string, dict(compiled.params or {}))
        sql, constants = self._compiled[dialect.name]
        try:
            cursor = db.connection.cursor()
            for parameters in each or ({},):
                cursor.execute(sql, {**constants, **parameters})
        except dialect.loaded_dbapi.Error as error:
            if dialect.is_disconnect(error, db.connection, None):
                db.invalidate(error)  # or the pool would try to roll it back, and log that failure
            raise exc.DBAPIError.instance(sql, None, error, dialect.loaded_dbapi.Error, dialect=dialect) from error
        return cursor
