"""Where each step of a run and each of its items stands, and who is awaited."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from remit.analysis.graph_svg import Standing
from remit.audit.redaction import redacted
from remit.ledger import Db, record, runs
from remit.ledger.runs import Run
from remit.model.base import Json
from remit.runtime.core.privacy import Screen
from remit.runtime.views import RequestView, RunView

AGENTS_TASK = re.compile(r": waiting for (an? \w+ agent) to do the work$")
STATES = {"completed": "done", "failed": "failed", "pending": "not begun"}


class LeftOut(NamedTuple):
    number: int
    item: Json  # None where it may be private
    reason: str


class Progress(NamedTuple):
    steps: dict[int, Standing]  # by position; 0 is the start, and -1 the end
    left_out: dict[int, list[LeftOut]]
    awaited: dict[str, list[str]]  # by child


def progress_of(db: Db, run: Run, view: RunView, screen: Screen) -> Progress:
    awaited: defaultdict[str, list[str]] = defaultdict(list)
    for request in view.waiting:
        awaited[run.child_above(request.run) or ""] += _awaited(request, run.principal)
    items: defaultdict[int, list[Standing]] = defaultdict(list)
    people: defaultdict[int, list[str]] = defaultdict(list)
    for child in runs.child_lines(db, run):
        own = tuple(dict.fromkeys(awaited.get(child.id, ())))
        items[child.position].append(Standing("waiting" if own and not child.exit else _state(child), own))
        people[child.position] += own
    left_out = dict(_left_out(db, run, screen))
    running = [step.position for step in view.steps if step.state == "running"]
    has_entered = any(step.state != "pending" for step in view.steps) or run.progress.checks.entered
    # An executor that chooses its calls has several steps in hand at once.
    in_hand = running[-1:] if run.executor.follows_steps else running
    for position in in_hand or [-1 if has_entered else 0]:
        people[position] += awaited.get("", [])

    states = {step.position: step.state for step in view.steps}
    states |= {0: "done" if has_entered else "failed" if run.ended else "running", -1: "pending"}
    states |= {-1: "done"} if run.state == "completed" else {}
    states |= {at: "cancelled" for at, state in states.items() if state == "failed" and run.exit == "cancelled"}
    steps = {
        at: Standing(
            "waiting" if people[at] and not run.ended else state,
            tuple(dict.fromkeys(people[at])),
            (*items[at], *[Standing("left out")] * len(left_out.get(at, ()))),
        )
        for at, state in states.items()
    }
    return Progress(steps, left_out, {child: list(dict.fromkeys(names)) for child, names in awaited.items()})


def _awaited(request: RequestView, principal: str) -> list[str]:
    if request.kind == "task" and (agent := AGENTS_TASK.search(request.text)):  # its role only looks after it
        return [agent[1]]
    if request.role is None:
        is_theirs = request.kind in ("question", "task") or bool(request.approvers)
        return [principal if is_theirs else "an operator"]
    named = {seat.role: seat.people for seat in request.approvers if seat.people}
    return [name for role in request.awaited or [request.role] for name in named.get(role, [role])]


def _state(child: runs.ChildLine) -> str:
    if child.abstention and child.abstention.skipped:
        return "skipped"
    return "cancelled" if child.exit == "cancelled" else STATES.get(child.state, "running")


def _left_out(db: Db, run: Run, screen: Screen) -> Iterator[tuple[int, list[LeftOut]]]:
    """Of the latest time that each step made its children."""
    pending: list[LeftOut] = []
    entries = record.entries(db, run.id, kinds=["left-out", "children"]) if run.progress.place.step_states else []
    for entry in redacted(db, entries) if any(one.kind == "left-out" for one in entries) else ():
        body = json.loads(entry.body)
        for one in body.get("items", ()) if isinstance(body.get("items"), list) else ():
            item = None if screen.flow.sources else one.get("inputs", one.get("item"))
            pending.append(LeftOut(one["number"], item, body["reason"]))
        yield body["position"], pending
        pending = [] if entry.kind == "children" else pending
