"""What `steps[N]` is for each finished step."""

from sqlmodel import Field, SQLModel

from remit.ledger.rows import Db, LedgerTable, Rows, json_field
from remit.model.base import Json


class StepResult(SQLModel):
    run_id: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    value: Json = json_field()


class StepResultRow(StepResult, LedgerTable, table=True):
    __tablename__ = "remit_step_results"


_rows = Rows(StepResult, StepResultRow)


def put(db: Db, run_id: str, position: int, value: Json) -> None:
    _rows.put(db, StepResult(run_id=run_id, position=position, value=value))


def of_run(db: Db, run_id: str) -> dict[int, Json]:
    return {result.position: result.value for result in _rows.where(db, _rows.c.run_id == run_id)}
