"""Telling when a call would make again an effect that stands."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise

from remit.gate.arguments import as_read
from remit.ledger import Db, operations, runs
from remit.ledger.operations import Operation
from remit.ledger.runs import Run
from remit.model.base import JsonObject, digest
from remit.model.steps import Repeat, Work
from remit.model.tools import ToolSpec
from remit.runtime.core import history
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.transaction import RunTransaction, find_run

LONGEST_CALL = 300  # characters of its arguments, in a request's text


def _is_same_call(tool: ToolSpec, effect: Operation, args: JsonObject) -> bool:
    return effect.tool == tool.name and digest(as_read(tool, effect.args)) == digest(as_read(tool, args))


def _made_before(deps: Dependencies, db: Db, run: Run, tool: ToolSpec) -> list[Operation]:
    """The tool's effects that stand, or may, from the last time that the run was at its present step."""
    pending, found = run.progress.turns.pending, run.progress.redo.earlier.get(run.progress.place.position + 1, ())
    by_agent = pending is not None and pending.turn is not None
    if by_agent and run.executor.is_session and deps.contract(run.edition).is_conversation:
        return []  # its keys say which calls are the same
    effects = (effect for id in found if (effect := operations.get(db, id)) and effect.tool == tool.name)
    return [one for one in effects if one.outcome in ("committed", "unknown") and (one.turn is not None) == by_agent]


def taken_as_made(deps: Dependencies, db: Db, run: Run, tool: ToolSpec, args: JsonObject) -> Operation | None:
    """The very same call; or, where a person has said to keep a step's own calls, its first of that tool."""
    redo, position = run.progress.redo, run.progress.place.position + 1
    made = [one for one in _made_before(deps, db, run, tool) if one.outcome == "committed"]
    made = [one for one in made if one.id not in redo.taken_back]
    same = [one for one in made if _is_same_call(tool, one, args)]
    own = [one for one in made if one.turn is None and one.id not in redo.replaced.get(position, ())]
    return next(iter(same or (own if position in redo.kept else [])), None)


def cleaned_already(deps: Dependencies, db: Db, owner: Run, tool: ToolSpec, args: JsonObject) -> Operation | None:
    """By an earlier try at this clean-up of `owner`'s: the same call, or the step's own, as an approver edited it."""
    since, place = owner.progress.cleanup.began or 0, owner.progress.place
    made = operations.standing_below(db, owner) if owner.earlier_tries else ()
    earlier = [one for one in made if one.run_id in owner.earlier_tries and since < (one.sent_at or 0)]
    earlier = [one for one in earlier if one.outcome == "committed" and one.tool == tool.name]
    step = deps.contract(owner.edition).steps[place.position]
    own = [one for one in earlier if one.step and deps.contract(one.edition).steps[one.step - 1].text == step.text]
    before = sum(call.tool == tool.name for call in (step.calls or ())[: place.call]) if isinstance(step, Work) else 0
    return next(iter([one for one in earlier if _is_same_call(tool, one, args)] or own[before:]), None)


def would_repeat(tx: RunTransaction, tool: ToolSpec, args: JsonObject) -> Operation | None:
    """An effect that a person must be shown first: this same call, or else the nearest one that it replaces.

    Steps may repeat steps, but not because a step is being run again.
    """
    if tx.cleaning is not None and tx.follows_steps:
        return None  # it is owed again only after more work
    line = [run for run, _ in tx.lineage]
    later = [(child, parent) for child, parent in pairwise(line) if child.round > 1]
    # One that follows no earlier child may still be doing the work of one that was set aside.
    newcomers = [(child, parent) for child, parent in later if not child.progress.redo.follows]
    replaced = _made_before(tx.deps, tx.db, tx.run, tool)
    for child, parent in newcomers:
        set_aside = runs.children(tx.db, parent, child.position, void=True)
        replaced += (one for old in set_aside for one in operations.standing_below(tx.db, old) if one.tool == tool.name)
    same = [one for one in replaced if _is_same_call(tool, one, args)]
    by_agent = tx.progress.turns.pending is not None and tx.progress.turns.pending.turn is not None
    if tool.irreversible and not tx.contract.is_conversation and (by_agent or tx.progress.place.has_children):
        same += (one for one in _same_below(tx, tx.run, tool, args) if by_agent or one.turn is not None)
    for child, parent in later:
        same += (one for one in _same_below(tx, parent, tool, args) if _is_of_earlier_round(tx, one, child, parent))
    if (at := line[-1].progress.redo.left_behind_at) and not _is_in_repeat(tx):  # its item may be another step's now
        same += (one for one in _same_below(tx, line[-1], tool, args) if one.created_at < at)
    if same:
        return same[0]
    return max(reversed(replaced), key=lambda one: sum(pair in args.items() for pair in one.args.items()), default=None)


def what_stands(tool: ToolSpec, effect: Operation, args: JsonObject) -> str:
    at = datetime.fromtimestamp(effect.sent_at or effect.created_at, UTC)
    when = f"on {at:%d %b %Y at %H:%M:%S} UTC, as operation {effect.id}"
    made = "already made" if effect.outcome == "committed" else "may already have made"
    call = "this same call" if _is_same_call(tool, effect, args) else f"the call {spelt(effect)} for this step"
    stands = "That effect stands" + ("." if effect.reversible else ", and can't be undone.")
    return f"Run {effect.run_id} {made} {call} {when}. {stands}"


def spelt(effect: Operation) -> str:
    args = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in effect.args.items())
    return f"{effect.tool}({args[:LONGEST_CALL]}{'...' * (len(args) > LONGEST_CALL)})"


def _same_below(tx: RunTransaction, run: Run, tool: ToolSpec, args: JsonObject) -> Iterator[Operation]:
    return filter(None, (operations.get(tx.db, id) for id in history.same_effects(tx.db, run, tool, args)))


def _is_in_repeat(tx: RunTransaction) -> bool:
    steps = (contract.steps[child.position - 1] for (child, _), (_, contract) in pairwise(tx.lineage))
    return any(isinstance(step, Repeat) for step in steps)


def _is_of_earlier_round(tx: RunTransaction, effect: Operation, child: Run, parent: Run) -> bool:
    """Whether it is the work of an earlier round of the child's step. A `Repeat` means those that came to an end."""
    sibling_id = parent.child_above(effect.run_id)
    if sibling_id is None or sibling_id in child.tries:
        return False
    sibling = runs.latest_try(tx.db, find_run(tx.db, sibling_id))
    if sibling.position != child.position or sibling.id == child.id:
        return False
    if sibling.void or child.progress.redo.follows:
        return sibling.void
    if isinstance(tx.deps.contract(parent.edition).steps[child.position - 1], Repeat):
        return not sibling.succeeded
    return sibling.round < child.round or effect.created_at < child.created_at  # one that is kept takes the new number
