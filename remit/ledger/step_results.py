"""What `steps[N]` is for each finished step."""

from collections.abc import Collection

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, Rows, json_field
from remit.model.base import Json


class StepResult(SQLModel):
    run_id: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    value: Json = json_field(shared=True)


rows = Rows(StepResult, "remit_step_results")


def put(db: Db, run_id: str, position: int, value: Json) -> None:
    rows.put(db, StepResult(run_id=run_id, position=position, value=value))


def of_run(db: Db, run_id: str) -> dict[int, Json]:
    return {result.position: result.value for result in rows.where(db, rows.c.run_id == run_id)}


def copy(db: Db, run_id: str, to: str) -> None:
    for position, value in of_run(db, run_id).items():
        put(db, to, position, value)


def delete(db: Db, run_id: str, positions: Collection[int]) -> None:
    rows.delete(db, rows.c.run_id == run_id, rows.c.position.in_(positions))
