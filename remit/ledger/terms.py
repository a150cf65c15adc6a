"""The search index: the terms by which a run, an open request or an incident is found.

A write only marks its row as due. The terms are worked out later, so that no move waits for them.
"""

import secrets
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, CompoundSelect, Index, Text, and_, exists, func, or_, select, union_all
from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows

T = TypeVar("T", bound=SQLModel)
DUE = ":due:"
FEW = 1000  # matches, which are quicker to sort than to look for in order


class Term(SQLModel):
    kind: str = Field(primary_key=True)
    # In bytes' order, so that a prefix is a range.
    term: str = Field(primary_key=True, sa_type=Text().with_variant(Text(collation="C"), "postgresql"))
    id: str = Field(primary_key=True)


class Pattern(NamedTuple):
    text: str
    is_prefix: bool = False

    def fits(self, term: str) -> bool:
        return term.startswith(self.text) if self.is_prefix else term == self.text


Need = Sequence[Pattern]  # any one of them
IS_DUE = Pattern(DUE, is_prefix=True)
rows = Rows(Term, "remit_terms", Index("ix_remit_terms_of_row", "kind", "id", "term"), sqlite_with_rowid=False)
_c = rows.c


class Searched(Rows[T]):
    """A table that is in the index. Its terms are made from the columns in `watched`, or else from any."""

    def __init__(self, value: type[T], name: str, *indexes: Index, watched: Collection[str] | None = None) -> None:
        super().__init__(value, name, *indexes)
        self.kind, self._watched = value.__name__.lower(), set(watched or value.model_fields)

    def add(self, db: Db, *values: T) -> None:
        super().add(db, *values)
        mark_due(db, self.kind, [vars(value)["id"] for value in values])

    def add_new(self, db: Db, value: T) -> bool:
        if is_new := super().add_new(db, value):
            mark_due(db, self.kind, [vars(value)["id"]])
        return is_new

    def save(self, db: Db, value: T, columns: Sequence[str] | None = None) -> None:
        super().save(db, value, columns)
        if not columns or not self._watched.isdisjoint(columns):
            mark_due(db, self.kind, [vars(value)["id"]])

    def matching(self, db: Db, needs: Sequence[Need]) -> Callable[..., list[ColumnElement[bool]]]:
        """Adds to a query's conditions that each need is met, in the form that is quick for this many matches."""
        has = [or_(*(exists().where(self._is(one), _c.id == self.c.id) for one in need)) for need in needs]
        counts = [self._count(db, need) for need in needs]
        if min(counts, default=FEW) >= FEW:
            return lambda *conditions: [*conditions, *has]
        rarest = self.c.id.in_(self._ids(needs[counts.index(min(counts))]))
        # The rest is one opaque test, or the database would walk the table by another index.
        return lambda *conditions: [rarest, and_(*conditions, *has).self_group().is_(True)]

    def _ids(self, need: Need) -> CompoundSelect[str]:
        return union_all(*(select(_c.id).where(self._is(one)).correlate(None) for one in need))

    def _is(self, pattern: Pattern) -> ColumnElement[bool]:
        return and_(_c.kind == self.kind, _fits(pattern))

    def _count(self, db: Db, need: Need) -> int:
        return db.scalar(select(func.count()).select_from(self._ids(need).limit(FEW).subquery())) or 0


def _fits(pattern: Pattern) -> ColumnElement[bool]:
    if pattern.is_prefix:
        return and_(_c.term >= pattern.text, _c.term < pattern.text + "\U0010ffff")
    return _c.term == pattern.text


def mark_due(db: Db, kind: str, ids: Collection[str]) -> None:
    """Each mark is its own, so one that is made while the row is being read for the index is still there afterwards."""
    mark = DUE + secrets.token_hex(4)
    rows.add(db, *(Term.model_construct(kind=kind, term=mark, id=one) for one in ids))


def due(db: Db, kind: str, limit: int) -> list[Term]:
    return rows.where(db, _c.kind == kind, _fits(IS_DUE), limit=limit)


def replace(db: Db, marks: Sequence[Term], terms: Mapping[str, Collection[str]]) -> None:
    """`terms`, by id, were worked out after the marks were read. If a mark has gone, later ones are in place."""
    for mark in marks:
        own = (_c.kind == mark.kind, _c.id == mark.id)
        if rows.delete(db, *own, _c.term == mark.term):
            rows.delete(db, *own, ~_fits(IS_DUE))
            rows.add(db, *(Term.model_construct(kind=mark.kind, term=term, id=mark.id) for term in terms[mark.id]))


def forget(db: Db, kind: str, ids: Collection[str]) -> None:
    """Until they are worked out again."""
    for one in ids:
        rows.delete(db, _c.kind == kind, _c.id == one)
    mark_due(db, kind, ids)
