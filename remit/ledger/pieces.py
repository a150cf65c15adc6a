"""The values that entries name by digest. Each is stored once for a tree of runs, under the top run.

Earlier releases stored them under each run, so a run's own are read too.
"""

from collections.abc import Iterable, Iterator

from sqlalchemy import Text, bindparam, select
from sqlmodel import Field, SQLModel

from remit.ledger.parts import REFERENCE, Find, Piece, named_within
from remit.ledger.rows import Db, Rows
from remit.ledger.run_ids import top_of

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


def keep(db: Db, run_id: str, bodies: Iterable[str], find: Find) -> None:
    """Stores what the bodies lead to. A piece is stored with all that it names, so the search ends there."""
    keeper, new = top_of(run_id), dict[str, Piece]()
    named = {reference for body in bodies for reference in REFERENCE.findall(body)}
    while named:
        batches = _batches({digest for _, digest in named})
        known = {one for digests in batches for one in db.scalars(_KNOWN, {"run": keeper, "digests": digests})}
        missing = [(form, digest, find(digest)) for form, digest in named if digest not in known and digest not in new]
        named = set()
        for form, digest, piece in missing:
            assert piece is not None
            new[digest] = piece
            named.update(named_within(form, piece))
    for digest in sorted(new):  # another run of the tree may be storing the same ones
        rows.add_new(db, StoredPiece(run_id=keeper, digest=digest, **new[digest]._asdict()))


def named_by(db: Db, run_id: str, bodies: Iterable[str]) -> dict[str, Piece]:
    """All that the run's bodies lead to, and that is still there."""
    found: dict[str, Piece] = {}
    named = {reference for body in bodies for reference in REFERENCE.findall(body)}
    seen = set(named)
    while named:
        for keeper in dict.fromkeys([run_id, top_of(run_id)]):
            for digests in _batches({digest for _, digest in named if digest not in found}):
                stored = db.execute(_FETCH, {"run": keeper, "digests": digests})
                found |= {digest: Piece(salt, text) for digest, salt, text in stored}
        named = {one for form, digest in named if digest in found for one in named_within(form, found[digest])} - seen
        seen |= named
    return found


def stored_under(db: Db, run_id: str) -> dict[str, Piece]:
    found = db.execute(select(_c.digest, _c.salt, _c.text).where(_c.run_id == run_id))
    return {digest: Piece(salt, text) for digest, salt, text in found}


def delete(db: Db, run_id: str, unwanted: Iterable[str]) -> None:
    for digests in _batches(unwanted):
        for keeper in {run_id, top_of(run_id)}:
            db.execute(rows.table.delete().where(*_AMONG), {"run": keeper, "digests": digests})


def _batches(digests: Iterable[str]) -> Iterator[list[str]]:
    listed = list(digests)
    return (listed[at : at + AT_A_TIME] for at in range(0, len(listed), AT_A_TIME))
