"""What `steps[N]` is for each finished step, and the results that it gave."""

from collections.abc import Collection

from sqlalchemy import exists, func
from sqlmodel import Field, SQLModel

from remit.ledger import runs
from remit.ledger.rows import Db, Rows, json_field
from remit.ledger.runs import Run
from remit.model.base import Json
from remit.model.results import Given


class StepResult(SQLModel):
    run_id: str = Field(primary_key=True)
    position: int = Field(primary_key=True)  # negated for the results, which are read without the rest
    value: Json = json_field(shared=True)


rows = Rows(StepResult, "remit_step_results")


def put(db: Db, run_id: str, position: int, value: Json) -> None:
    rows.put(db, StepResult(run_id=run_id, position=position, value=value))


def of_run(db: Db, run_id: str) -> dict[int, Json]:
    return {result.position: result.value for result in rows.where(db, rows.c.run_id == run_id, rows.c.position > 0)}


def put_given(db: Db, run_id: str, position: int, given: Given) -> None:
    put(db, run_id, -position, given.model_dump(mode="json"))


def given(db: Db, run_id: str) -> dict[int, Given]:
    """By position, in order. One that an erasure has taken is left out."""
    found = rows.where(db, rows.c.run_id == run_id, rows.c.position < 0, order=[rows.c.position.desc()])
    return {-one.position: Given.model_validate(one.value) for one in found if isinstance(one.value, dict)}


def children_with_results(db: Db, parent: Run, most: int) -> list[Run]:
    run = runs.rows.c
    has_any = exists().where(rows.c.run_id == run.id, rows.c.position < 0)
    return runs.rows.where(
        db, run.parent_id == parent.id, ~run.void, has_any, order=[run.position, run.item], limit=most
    )


def copy(db: Db, run_id: str, to: str) -> None:
    for result in rows.where(db, rows.c.run_id == run_id):
        put(db, to, result.position, result.value)


def delete(db: Db, run_id: str, positions: Collection[int]) -> None:
    rows.delete(db, rows.c.run_id == run_id, func.abs(rows.c.position).in_(positions))
