"""Notifications not yet delivered, one row to a recipient. They hold no run's data, so erasure has none to find."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Select, select
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, json_field, text_field
from remit.model.notifications import NotificationBody

Channel = Literal["email", "webhook"]


class Notification(SQLModel):
    id: str = Field(primary_key=True)
    channel: Channel = text_field()
    recipient: str  # an address, or a webhook's name
    notice: NotificationBody = json_field(NotificationBody)
    at: float  # when it was first due
    due_at: float | None = Field(index=True)  # None: given up
    attempts: int = 0
    error: str | None = None


rows = Rows(Notification, "remit_outbox")
_c = rows.c
add = rows.add


def waiting(db: Db) -> list[Notification]:
    """Not those that were given up."""
    return rows.where(db, _c.due_at.is_not(None))


def any_due(db: Db, now: float, but: Collection[str]) -> bool:
    return db.scalar(_first_due(now, but)) is not None


def claim(db: Db, now: float, until: float, but: Collection[str]) -> Notification | None:
    """The longest due, leaving out the recipients in `but`. No other worker gets it before `until`."""
    found = db.scalar(_first_due(now, but).with_for_update(skip_locked=True))
    taking = rows.table.update().where(_c.id == found).values(due_at=until, attempts=_c.attempts + 1)
    return next(iter(rows.fetch(db, taking.returning(*_c))), None)


def postpone(db: Db, claimed: Notification, until: float | None, error: str) -> None:
    """Does nothing if the claim ran out and another worker has taken it."""
    ours = rows.table.update().where(_c.id == claimed.id, _c.attempts == claimed.attempts)
    db.execute(ours.values(due_at=until, error=error))


def remove(db: Db, notification_id: str) -> None:
    rows.delete(db, _c.id == notification_id)


def _first_due(now: float, but: Collection[str]) -> Select[str]:
    return select(_c.id).where(_c.due_at <= now, _c.recipient.not_in(but)).order_by(_c.due_at).limit(1)
