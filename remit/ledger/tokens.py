"""Secrets that stand for a person or for one run. Only their hashes are kept."""

from typing import Literal

from sqlalchemy import or_
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, text_field

# A bearer token goes in a header, a link is exchanged once for a session, and a session lives in a cookie.
Use = Literal["bearer", "link", "session"]


class Token(SQLModel):
    id: str = Field(primary_key=True)  # not secret
    hash: str = Field(unique=True)
    use: Use = text_field(default="bearer")
    person: str | None = None
    run: str | None = Field(default=None, index=True)
    operator: bool = False
    label: str = ""
    parent_id: str | None = Field(default=None, index=True)  # the token that a session was opened with
    created_at: float
    expires_at: float = Field(index=True)
    revoked_at: float | None = None
    confirmation: str | None = None  # sealed; of a session that an identity provider vouches for

    @property
    def rests_on_provider(self) -> bool:
        """Other sessions come from a personal token or an operator's link."""
        return self.use == "session" and self.parent_id is None and not self.operator

    def is_live(self, now: float) -> bool:
        return self.revoked_at is None and now < self.expires_at


rows = Rows(Token, "remit_tokens")
_c = rows.c
get, add = rows.get, rows.add


def by_hash(db: Db, hashed: str) -> Token | None:
    return rows.first(db, _c.hash == hashed)


def personal(db: Db) -> list[Token]:
    """People's bearer tokens, newest first."""
    return rows.where(db, _c.use == "bearer", _c.person.is_not(None), order=[_c.created_at.desc()])


def revoke(db: Db, token_id: str, now: float) -> bool:
    """With its sessions. True only for the call that revoked it."""
    family = or_(_c.id == token_id, _c.parent_id == token_id)
    change = rows.table.update().where(family, _c.revoked_at.is_(None)).values(revoked_at=now)
    return token_id in db.scalars(change.returning(_c.id)).all()


def confirm(db: Db, token_id: str, confirmation: str) -> None:
    db.execute(rows.table.update().where(_c.id == token_id).values(confirmation=confirmation))


def any_revoked(db: Db, person: str, since: float, until: float) -> bool:
    """Of their bearer tokens and sessions."""
    return bool(rows.where(db, _c.person == person, _c.use != "link", _c.revoked_at.between(since, until), limit=1))


def forget_expired_sign_ins(db: Db, now: float) -> None:
    rows.delete(db, _c.expires_at < now, _c.use != "bearer")
