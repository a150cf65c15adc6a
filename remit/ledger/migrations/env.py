"""Alembic's entry point. It runs inside the caller's transaction."""

import pkgutil
from importlib import import_module
from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

import remit.ledger
from remit.ledger.rows import LedgerTable
from remit.ledger.schema import VERSION_TABLE


def as_plain_type(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """A generated migration must not import classes that may change after it is written."""
    if kind == "type" and isinstance(item, TypeDecorator):
        return f"sa.{type(item.impl).__name__}()"
    return False


for module in pkgutil.iter_modules(remit.ledger.__path__):
    import_module(f"remit.ledger.{module.name}")

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=LedgerTable.metadata,
    version_table=VERSION_TABLE,
    render_item=as_plain_type,
    render_as_batch=True,
)
context.run_migrations()
