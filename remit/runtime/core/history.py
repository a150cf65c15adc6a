"""The calls that stand, of a run, the runs below it and its earlier tries, in the order of sending.

A long list is remembered, and brought up to date from the ledger at each reading, since other processes write too.
A call that has not changed is the same object each time, by which the gate and the record know their work on it.
"""

from bisect import bisect_left
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from remit.gate.arguments import as_read
from remit.ledger import Db, changes, operations
from remit.ledger.changes import Change
from remit.ledger.operations import Made
from remit.ledger.run_ids import top_of
from remit.ledger.runs import Run
from remit.model.base import JsonObject, digest
from remit.model.recent import Recent, shared_start
from remit.model.tools import ToolSpec

SHORT = 16  # calls, below which they are read afresh
MOST_CHANGES = 5000  # to ask for by name


class Known(NamedTuple):
    """Never changed once made, so threads can share it."""

    seen: dict[str, Change | None]  # by tree
    made: list[Made]
    calls: tuple[JsonObject, ...]
    places: dict[str, tuple[float, int, str]]  # by operation; it only grows, and may hold ones that no longer stand


class ByArguments(NamedTuple):
    tool: ToolSpec
    made: list[Made]
    found: dict[str, list[Made]]  # may hold ones that no longer stand


_KNOWN: Recent[Known] = Recent(64)
_BY_ARGUMENTS: Recent[ByArguments] = Recent(64)


def of_run(db: Db, run: Run) -> tuple[JsonObject, ...]:
    """Successful reads and standing effects: each one's tool, args and result. Treat them as read-only."""
    return _current(db, run, None).calls


def same_effects(db: Db, run: Run, tool: ToolSpec, args: JsonObject) -> list[str]:
    """The operations that made this very call and stand, newest first."""
    made = _current(db, run, tool.name).made
    key = (id(tool), id(made[0])) if len(made) >= SHORT else None
    last = _BY_ARGUMENTS.get(key) or ByArguments(tool, [], {})
    for one in made[shared_start(last.made, made) :]:
        last.found.setdefault(digest(as_read(tool, one.call["args"])), []).append(one)
    if key is not None:
        _BY_ARGUMENTS.put(key, last._replace(made=made))
    places = {one.place for one in last.found.get(digest(as_read(tool, args)), ())}
    return [place[-1] for place in sorted(places, reverse=True) if _position(made, place) is not None]


def _current(db: Db, run: Run, tool: str | None) -> Known:
    key: Hashable = (run.workflow_id, run.progress.place.has_children, tool)
    known = _KNOWN.get(key)
    known = (known and _updated(db, run, tool, known)) or _read(db, run, tool)
    return _KNOWN.put(key, known) if len(known.made) >= SHORT else known


def _read(db: Db, run: Run, tool: str | None) -> Known:
    # The changes come first: one that is made between the two readings is then read twice, rather than never.
    seen = {top: changes.latest(db, top) for top in map(top_of, run.tries)}
    made = sorted(operations.made(db, run, effects_of=tool), key=_place)
    return Known(seen, made, tuple([one.call for one in made]), {one.id: one.place for one in made})


def _updated(db: Db, run: Run, tool: str | None, known: Known) -> Known | None:
    """None if it must be read afresh."""
    seen, changed = dict(known.seen), set[str]()
    for top in seen:
        if (news := changes.since(db, top, seen[top])) is None:
            return None
        seen[top] = news[-1] if news else seen[top]
        changed.update(change.operation_id for change in news)
    if not changed or len(changed) > MOST_CHANGES:
        return None if changed else known
    made, calls = list(known.made), list(known.calls)
    for place in filter(None, map(known.places.get, changed)):
        if (at := _position(made, place)) is not None:
            del made[at], calls[at]
    for one in operations.made(db, run, effects_of=tool, among=changed):
        known.places[one.id] = one.place
        at = bisect_left(made, one.place, key=_place)
        made.insert(at, one)
        calls.insert(at, one.call)
    return Known(seen, made, tuple(calls), known.places)


def _position(made: Sequence[Made], place: tuple[float, int, str]) -> int | None:
    at = bisect_left(made, place, key=_place)
    return at if at < len(made) and made[at].place == place else None


def _place(one: Made) -> tuple[float, int, str]:
    return one.place
