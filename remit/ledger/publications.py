"""Each time that someone put a version of a spec, or of the settings, forward, and what became of it."""

from typing import Literal

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, json_field, text_field
from remit.model.base import JsonObject

PREFIX = "pub-"
SETTINGS = "(settings)"  # stands where a spec's name would
RULES = "(rules)"  # likewise, so that the organisation's rules have one history whatever their file is called

State = Literal["waiting", "active", "superseded", "retired", "rejected", "void"]
EVER_ACTIVE: tuple[State, ...] = ("active", "superseded", "retired")


class Publication(SQLModel):
    id: str = Field(primary_key=True)
    spec: str
    version: str
    edition: str
    prompt: str | None = None  # the digest of Remit's own instructions, where a model takes part
    settings: JsonObject | None = json_field(default=None)
    base: str | None = None  # the edition that it was compared with
    changes: tuple[str, ...] = json_field(tuple[str, ...], default=())
    author: str
    at: float

    role: str | None = None  # None: it needed no approval
    deadline: float | None = None
    state: State = text_field(default="waiting")
    decided_by: str | None = None
    note: str | None = None  # on how it came to be in this state
    changed_at: float


rows = Rows(Publication, "remit_publications", Index("ix_remit_publications_by_state", "state", "spec"))
_c = rows.c
get, add, save = rows.get, rows.add, rows.save


def in_state(db: Db, state: State, spec: str | None = None) -> list[Publication]:
    """Oldest first."""
    return rows.where(db, _c.state == state, *([] if spec is None else [_c.spec == spec]), order=[_c.at])


def active(db: Db, spec: str) -> Publication | None:
    return next(iter(in_state(db, "active", spec)), None)


def of_spec(db: Db, spec: str) -> list[Publication]:
    """Newest first."""
    return rows.where(db, _c.spec == spec, order=[_c.at.desc()])
