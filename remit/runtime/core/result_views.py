"""Results as people see them: who gave each, and the reads behind it."""

from datetime import UTC, datetime

from remit.ledger import Db, operations, step_results
from remit.ledger.runs import Run
from remit.model.base import Json, Value
from remit.runtime.core import results

MOST_SOURCES = 20  # that are shown for one result: the latest
MOST_CHILDREN = 10  # whose results are shown with their parent's request


class SourceView(Value):
    operation: str
    tool: str
    args: Json
    result: Json
    at: datetime


class ResultView(Value):
    """A claim. Remit has checked its type and that its sources were read, and not that it is true."""

    name: str
    value: Json
    run: str
    by: tuple[str, ...]
    by_agent: bool
    sources: tuple[SourceView, ...]
    more_sources: int  # that only the record shows


def results_of(db: Db, run: Run) -> tuple[ResultView, ...]:
    return tuple(
        ResultView(
            name=name,
            value=given.results[name],
            run=run.id,
            by=given.by,
            by_agent=given.by_agent,
            sources=tuple(filter(None, (_source(db, one) for one in given.sources.get(name, ())[-MOST_SOURCES:]))),
            more_sources=len(given.sources.get(name, ())[:-MOST_SOURCES]),
        )
        for name, given in results.standing(db, run).items()
    )


def results_before(db: Db, run: Run) -> tuple[ResultView, ...]:
    """For a person whom the run asks: its children's, and then its own."""
    children = step_results.children_with_results(db, run, MOST_CHILDREN) if run.progress.place.has_children else []
    return tuple(view for one in (*children, run) for view in results_of(db, one))


def _source(db: Db, operation_id: str) -> SourceView | None:
    """None where an erasure has taken its id."""
    read = operations.get(db, operation_id)
    if read is None:
        return None
    at = datetime.fromtimestamp(read.settled_at or read.created_at, UTC)
    return SourceView(operation=read.id, tool=read.tool, args=read.args, result=read.result, at=at)
