"""Which steps a run passes over: those that another alternative, an `If` above them or a `Finish` rules out."""

from collections.abc import Callable, Sequence, Set

from remit.expressions import Scope
from remit.ledger import runs
from remit.model import events
from remit.model.conditions import Condition, Expr, Facts
from remit.model.contract import Contract
from remit.model.steps import Block, Finish, callees_of
from remit.runtime.core.attempt import expressions_of
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.steps import empty_result, end_step

SETTLED = {"principal", "results"}


def pass_over(tx: RunTransaction) -> None:
    place = tx.progress.place
    while place.assigned_until is None and place.position < len(tx.contract.steps) and _is_ruled_out(tx):
        skip(tx, {})


def skip(tx: RunTransaction, facts: Facts) -> None:
    position = tx.progress.place.position + 1
    step = tx.contract.steps[position - 1]
    record_step(tx, facts, skipped=True)
    if callees_of(step):
        runs.void_children(tx.db, tx.run, position)
    end_step(tx, "skipped", empty_result(step, "skipped"))


def record_step(tx: RunTransaction, facts: Facts, *, skipped: bool) -> None:
    position = tx.progress.place.position + 1
    text, label = tx.contract.steps[position - 1].text, tx.contract.outline.label(position)
    nested = {} if label == str(position) else {"label": label}
    tx.record(events.StepBegan(position=position, text=text, skipped=skipped, facts=facts, **nested))


def still_open(contract: Contract, position: int) -> list[int]:
    """The alternatives that the reading for this step may have to choose among."""
    outline = contract.outline
    return [*(at for at in outline.choice(position) if at > position), *outline.fallbacks(position)]


def guards_of(contract: Contract, positions: Sequence[int]) -> list[Expr]:
    return expressions_of(contract.steps[at - 1].guard for at in positions)


def settled_rivals(contract: Contract, position: int) -> list[Condition]:
    """The conditions of the earlier branches that only inputs and results decide, and so no effect can have ended.

    One may have come to hold if this branch was kept after an amend.
    """
    guards = filter(None, (contract.steps[at - 1].guard for at in contract.outline.choice(position) if at < position))
    return [one for one in guards if all(not expr.facts and set(expr.uses) <= SETTLED for expr in one.expressions)]


def has_fallback(contract: Contract, position: int, scope: Scope) -> bool:
    """Whether an `Otherwise` takes the place of this step's running out."""
    guards = (contract.steps[at - 1].guard for at in contract.outline.fallbacks(position))
    outcomes = (guard is None or scope.holds(guard) for guard in guards)
    return next((outcome for outcome in outcomes if outcome is not False), None) is True


def reopen(
    tx: RunTransaction, void: Set[int], rechosen: Set[int], has_effects: Callable[[int], bool], *, keep: bool
) -> set[int]:
    """Adds to the void steps those that were passed over on their account, and takes back the choices that may go.

    A way that has had an effect stands, unless a person has had the choice made for new values.
    """
    place, outline, found = tx.progress.place, tx.contract.outline, set(void)
    for position, state in sorted(place.step_states_to(outline.work).items()):
        if state == "skipped" and not found.isdisjoint(outline.deciders(position)):
            found.add(position)
        if position in found - rechosen and any(map(has_effects, _let_through(tx, position))):
            found.remove(position)
    for first, taken in list(place.chosen.items()):
        if taken in found and ((taken in rechosen and not keep) or not any(map(has_effects, outline.extent(taken)))):
            place.choose(first, None)
    return found


def _let_through(tx: RunTransaction, position: int) -> Sequence[int]:
    """The steps under a `Block` that was taken, or after a `Finish` that was not."""
    steps, outline, state = tx.contract.steps, tx.contract.outline, tx.progress.place.step_states[position]
    extent = outline.extent(position)
    if state == "done" and isinstance(steps[position - 1], Block):
        return extent
    is_passed = state == "skipped" and any(isinstance(steps[at - 1], Finish) for at in extent)
    return range(extent.stop, outline.work + 1) if is_passed else ()


def _is_ruled_out(tx: RunTransaction) -> bool:
    place, outline = tx.progress.place, tx.contract.outline
    position, states = place.position + 1, place.step_states
    if position > outline.work and not tx.progress.cleanup.is_running:
        return False
    choice, above, wait = outline.choice(position), outline.enclosing(position), outline.waited_on(position)
    return (
        (above is not None and states.get(above) != "done")
        or (wait is not None and states.get(wait) != "exhausted")
        or any(states.get(at) in ("done", "failed") for at in outline.finishes_before(position))
        or any(states.get(at) != "skipped" for at in choice if at < position)
        or place.chosen.get(choice[0], position) != position
    )
