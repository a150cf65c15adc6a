"""The values that a run's entries name by digest. Each is stored once for the run."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Text, bindparam, select
from sqlmodel import Field, SQLModel

from remit.ledger.parts import Piece
from remit.ledger.rows import Db, Rows

AT_A_TIME = 500


class StoredPiece(SQLModel):
    run_id: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)
    salt: str
    text: str = Field(sa_type=Text)


rows = Rows(StoredPiece, "remit_pieces")
_c = rows.c
_AMONG = (_c.run_id == bindparam("run"), _c.digest.in_(bindparam("digests", expanding=True)))
_KNOWN = select(_c.digest).where(*_AMONG)
_FETCH = select(_c.digest, _c.salt, _c.text).where(*_AMONG)


def keep(db: Db, run_id: str, pieces: Mapping[str, Piece]) -> None:
    """The caller holds the lock on the run's head."""
    for digests in _batches(pieces):
        new = set(digests).difference(db.scalars(_KNOWN, {"run": run_id, "digests": digests}))
        rows.add(db, *(StoredPiece(run_id=run_id, digest=digest, **pieces[digest]._asdict()) for digest in new))


def fetch(db: Db, run_id: str, wanted: Iterable[str]) -> dict[str, Piece]:
    found = (row for digests in _batches(wanted) for row in db.execute(_FETCH, {"run": run_id, "digests": digests}))
    return {digest: Piece(salt, text) for digest, salt, text in found}


def of_run(db: Db, run_id: str) -> dict[str, Piece]:
    found = db.execute(select(_c.digest, _c.salt, _c.text).where(_c.run_id == run_id))
    return {digest: Piece(salt, text) for digest, salt, text in found}


def delete(db: Db, run_id: str, unwanted: Iterable[str]) -> None:
    for digests in _batches(unwanted):
        db.execute(rows.table.delete().where(*_AMONG), {"run": run_id, "digests": digests})


def _batches(digests: Iterable[str]) -> Iterator[list[str]]:
    listed = list(digests)
    return (listed[at : at + AT_A_TIME] for at in range(0, len(listed), AT_A_TIME))
