"""Alembic migrations. `python -m remit.ledger.migrations NUMBER MESSAGE` drafts the next one."""
