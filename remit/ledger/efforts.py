"""What is known of the time that people spent: when they opened a request, or what they say that it took."""

from typing import Literal

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, text_field


class Effort(SQLModel):
    id: str = Field(primary_key=True)
    kind: Literal["opened", "handling", "authoring"] = text_field()
    subject: str  # a request's id; for authoring, a spec's name
    version: str | None = None  # for authoring
    person: str
    at: float = Field(index=True)
    seconds: float = 0


rows = Rows(Effort, "remit_efforts")
put = rows.put


def note_opened(db: Db, request_id: str, person: str, at: float) -> None:
    """Only a person's first look counts."""
    rows.add_new(
        db, Effort(id=f"opened {request_id} {person}", kind="opened", subject=request_id, person=person, at=at)
    )


def since(db: Db, at: float) -> list[Effort]:
    return rows.where(db, rows.c.at >= at, order=[rows.c.at])
