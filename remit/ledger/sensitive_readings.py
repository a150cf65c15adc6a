"""Every value that a sensitive fact had in a run. A reading for a briefing or a step's arguments is in no entry,
and its copies could not be recognised without it."""

import hashlib
import json
from collections.abc import Iterable

from sqlalchemy import ColumnElement, select

from remit.ledger import meta
from remit.ledger.database import Ledger
from remit.ledger.parts import canonical
from remit.ledger.rows import Db
from remit.model.base import Json

_TABLE = meta.rows.table


def keep(ledger: Ledger, root_id: str, values: Iterable[Json]) -> None:
    texts = {_prefix(root_id) + hashlib.sha256(text.encode()).hexdigest(): text for text in map(canonical, values)}
    if not texts:
        return
    with ledger.reading() as db:
        known = set(db.scalars(select(_TABLE.c.key).where(_TABLE.c.key.in_(texts))))
    if new := sorted(texts.keys() - known):
        with ledger.writing() as db:
            for key in new:
                meta.set_default(db, key, texts[key])


def of_tree(db: Db, root_id: str) -> list[Json]:
    return [json.loads(text) for text in db.scalars(select(_TABLE.c.value).where(_of_tree(root_id)))]


def delete(db: Db, root_id: str) -> None:
    db.execute(_TABLE.delete().where(_of_tree(root_id)))


def _of_tree(root_id: str) -> ColumnElement[bool]:
    """A range, which uses the index. The keys are all digits and small letters, so every collation agrees."""
    return _TABLE.c.key.between(_prefix(root_id) + "0" * 64, _prefix(root_id) + "f" * 64)


def _prefix(root_id: str) -> str:
    return "reading" + hashlib.sha256(root_id.encode()).hexdigest()[:32]
