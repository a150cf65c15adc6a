"""What the ledger keeps of archived runs: a signed marker for each, and the calls that limits count."""

import hashlib
from collections.abc import Sequence
from datetime import UTC, datetime

from sqlalchemy import Text, bindparam, select
from sqlmodel import Field

from remit.errors import IdTaken, RemitError, RunArchived
from remit.ledger.parts import ERASED, canonical
from remit.ledger.prepared import Prepared
from remit.ledger.rows import Columns, Db, Rows, json_field
from remit.ledger.signing import Signer, is_signed
from remit.model.base import Json, Value
from remit.model.moves import Exit, State, Verification

FORMAT = "remit-archived-1"


class Summary(Value):
    """It holds none of the run's data."""

    at: float  # when it was archived
    file: str
    sha256: str  # of the file
    length: int  # of the run's record
    hash: str  # of its last entry
    state: State
    exit: Exit | None
    verification: Verification | None
    retried_as: str | None
    execution: str | None  # Temporal's
    is_sealed: bool  # it had marked values
    is_written_off: bool  # it failed with no effect, and nobody was waiting to retry it


class Marker(Columns):
    run_id: str = Field(primary_key=True)
    workflow_id: str = Field(index=True)
    tree_id: str = Field(index=True)  # the first try of its top run
    body: str = Field(sa_type=Text)  # its summary, as canonical JSON
    signature: str

    @property
    def summary(self) -> Summary:
        try:
            return Summary.model_validate_json(self.body)
        except ValueError as error:
            message = f"the note that `{self.run_id}` was archived is damaged"
            raise RemitError(message, help="`remit audit verify` says more") from error

    @property
    def message(self) -> bytes:
        body = hashlib.sha256(self.body.encode()).hexdigest()
        return canonical([FORMAT, self.run_id, self.workflow_id, self.tree_id, body]).encode()

    def error(self) -> RunArchived:
        """For whoever asks for the run."""
        found = self.summary
        return RunArchived(
            f"the run `{self.run_id}` {found.state}, and was archived on "
            f"{datetime.fromtimestamp(found.at, UTC):%Y-%m-%d} to {found.file}",
            help=f"that file holds its record, and `remit audit verify FILE` checks it; its SHA-256 is {found.sha256}",
        )

    def is_signed(self, keys: Sequence[str]) -> bool:
        return is_signed(self.message, self.signature, keys)


class Call(Columns):
    """A limit that is written later counts the calls before it, by any of their arguments."""

    id: str = Field(primary_key=True)  # the operation's
    tree_id: str = Field(index=True)
    tool: str = Field(index=True)
    edition: str
    sent_at: float | None
    args: Json = json_field()
    marked: tuple[str, ...] = json_field(tuple[str, ...])  # the arguments that an erasure takes


rows = Rows(Marker, "remit_archived_runs")
calls = Rows(Call, "remit_archived_calls")
_c = rows.c
get = rows.get
_NAMED = Prepared(
    rows.table.select().where((_c.run_id == bindparam("run")) | (_c.workflow_id == bindparam("workflow")))
)


def add(db: Db, signer: Signer, run_id: str, workflow_id: str, tree_id: str, summary: Summary) -> None:
    body = canonical(summary.model_dump(mode="json"))
    marker = Marker(run_id=run_id, workflow_id=workflow_id, tree_id=tree_id, body=body, signature="")
    marker.signature = signer.sign(marker.message)
    rows.add(db, marker)


def check_ids_are_free(db: Db, run_id: str, workflow_id: str) -> None:
    if found := rows.fetch(db, _NAMED, run=run_id, workflow=workflow_id):
        raise IdTaken(
            f"the run `{found[0].run_id}` has ended and was archived, so it is not run again",
            help=f"choose another id for other work; `remit show {found[0].run_id}` says where it went",
        )


def of_tree(db: Db, tree_id: str) -> list[Marker]:
    return rows.where(db, _c.tree_id == tree_id, order=[_c.run_id])


def latest_try(db: Db, run_id: str) -> Marker | None:
    marker = get(db, run_id)
    later = marker.summary.retried_as if marker else None
    return latest_try(db, later) if later else marker


def tree_ids(db: Db, prefix: str = "") -> set[str]:
    return set(db.scalars(select(_c.tree_id).where(_c.tree_id.startswith(prefix, autoescape=True))))


def erase_marked(db: Db, tree_id: str) -> int:
    """How many arguments went."""
    count = 0
    for call in (call for call in calls.where(db, calls.c.tree_id == tree_id) if call.marked):
        count += len(call.marked)
        is_all = len(call.marked) == len(call.args)  # then their names may be marked values too
        call.args, call.marked = ERASED if is_all else call.args | dict.fromkeys(call.marked, ERASED), ()
        calls.save(db, call, ["args", "marked"])
    return count


def calls_of(db: Db, tool: str) -> list[Call]:
    return calls.where(db, calls.c.tool == tool)
