"""Drafts a migration from the difference between the tables in code and those that the migrations make."""

import sys

from alembic import command
from sqlalchemy import create_engine

from remit.ledger.schema import alembic_config

if __name__ == "__main__":
    number, message = sys.argv[1:]
    with create_engine("sqlite://").begin() as db:
        command.upgrade(alembic_config(db), "head")
        command.revision(alembic_config(db), message, autogenerate=True, rev_id=number)
