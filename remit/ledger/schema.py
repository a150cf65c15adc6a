"""Keeping a database's tables at this release's version."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import inspect, text

from remit.errors import RemitError
from remit.ledger.rows import Db

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "remit_schema"
REVISIONS = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def is_current(db: Db) -> bool:
    """Answered without Alembic, which is slow to import."""
    if not inspect(db).has_table(VERSION_TABLE):
        return False
    found = db.scalar(text(f"select version_num from {VERSION_TABLE}"))
    if found is not None and found not in REVISIONS:
        raise RemitError(f"the ledger has schema {found}, from a later release of Remit", help="upgrade Remit")
    return bool(found == REVISIONS[-1])


def upgrade(db: Db) -> None:
    from alembic import command

    command.upgrade(alembic_config(db), "head")


def alembic_config(db: Db) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
