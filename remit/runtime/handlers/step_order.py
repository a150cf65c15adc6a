"""Keeping an agent from making a later step's call before the sign-off or wait that comes first."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from remit.expressions import Failure
from remit.gate import arguments_from, with_defaults
from remit.gate.naming import with_people
from remit.ledger import operations
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Approver, Contract
from remit.model.decisions import Call
from remit.model.events import SignOff
from remit.model.failure import RunFailure
from remit.model.steps import AskRole, CallTemplate, Repeat, Step, Timer, Wait, Work, callees_of
from remit.model.tools import ToolSpec
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt
from remit.runtime.core.transaction import RunTransaction
from remit.runtime.lifecycle.named_people import expressions_for


@dataclass(frozen=True)
class Checkpoint:
    """The next sign-off or wait, as it bears on one tool that a step behind it calls, or may call."""

    position: int
    text: str
    is_certain: bool  # otherwise a step behind it is guidance, which may mean any tool
    seats: tuple[str, ...]  # the role of each person who signs off
    own_calls: tuple[CallTemplate, ...]  # of the tool, in the steps that the agent has now
    people: tuple[Expr, ...]  # for those of the seats that come from facts

    @property
    def expressions(self) -> list[Expr]:
        return [*self.people, *(value for template in self.own_calls for value in template.args.values())]

    def sign_off(self, snapshot: FactSnapshot) -> SignOff:
        named = (
            (role, with_people(Approver(role=role), snapshot.contract, snapshot.scope)[0].people) for role in self.seats
        )
        people = {role: names for role, names in named if names is not None}
        return SignOff(position=self.position, role=next(iter(self.seats), None), also=self.seats[1:], people=people)

    @property
    def denial(self) -> RunFailure:
        reason = f"a later step makes this call, and step {self.position} comes first: `{self.text}`"
        given = (", ".join(f"{name} = {_spelt(value)}" for name, value in own.args.items()) for own in self.own_calls)
        allowed = f" Until then, only your own steps' calls of it are allowed, once each: {'; '.join(given)}."
        return RunFailure(cause="denied action", reason=reason + (allowed if self.own_calls else ""))

    @property
    def question(self) -> str:
        return f"It may belong to a later step, and step {self.position} has not been passed yet: {self.text}"


def next_checkpoint(attempt: MoveAttempt, tool: str) -> Checkpoint | None:
    contract, progress = attempt.contract, attempt.progress
    if progress.turns.pending is None or progress.turns.pending.turn is None or progress.place.assigned_until is None:
        return None  # Remit's own calls come in order

    ahead = (
        at for at in range(progress.place.assigned_until, len(contract.steps)) if not progress.place.is_finished(at + 1)
    )
    index = next((index for index in ahead if _holds_back(attempt, contract.steps[index])), None)
    if index is None:
        return None
    later = contract.steps[index:]
    named = {*(call.tool for call in _calls(later)), *contract.closing_tools}
    named.update(name for step in later for child in _below(attempt, step) for name in child.permitted)
    guided = [place for place, step in enumerate(later) if isinstance(step, Work) and step.calls is None]
    if tool not in named and not guided:
        return None
    seats = next((step.seats for step in later[: max(guided, default=0)] if isinstance(step, AskRole)), ())
    own = (
        call
        for call in _calls(contract.steps[progress.place.position : progress.place.assigned_until])
        if call.tool == tool
    )
    return Checkpoint(
        index + 1, later[0].text, tool in named, seats, tuple(own), tuple(expressions_for(contract, seats))
    )


def is_due(
    tx: RunTransaction, checkpoint: Checkpoint, tool: ToolSpec, args: JsonObject, snapshot: FactSnapshot
) -> bool:
    """Whether it is a call that one of the agent's present steps makes, and that it has not yet made."""
    made = sum(
        (effect.run_id, effect.tool, effect.outcome) == (tx.run.id, tool.name, "committed")
        for effect in operations.effects_below(tx.db, tx.run)
        if effect.serial > tx.progress.place.assigned_after
    )
    return made < len(checkpoint.own_calls) and any(
        _matches(tx, own, tool, args, snapshot) for own in checkpoint.own_calls
    )


def _matches(
    tx: RunTransaction, template: CallTemplate, tool: ToolSpec, args: JsonObject, snapshot: FactSnapshot
) -> bool:
    wanted = arguments_from(template.args, tool, snapshot.scope)
    if any(isinstance(value, Failure) for value in wanted.values()):
        return False
    own = tx.deps.tools.prepare(tool, Call(tool=tool.name, args=args | wanted)).args
    return own is not None and with_defaults(tool, own) == with_defaults(tool, args)


def _spelt(value: Expr) -> str:
    """As the spec has it. Its value may be a private fact's."""
    return json.dumps(value.bound[value.source]) if value.source in value.bound else value.source


def _below(attempt: MoveAttempt, step: Step) -> list[Contract]:
    return [child for callee in callees_of(step) for child in attempt.deps.family(callee.edition)]


def _holds_back(attempt: MoveAttempt, step: Step) -> bool:
    steps = [step, *(own for child in _below(attempt, step) for own in child.steps)]
    return any(isinstance(one, AskRole | Wait | Timer | Repeat) for one in steps)


def _calls(steps: Sequence[Step]) -> list[CallTemplate]:
    return [call for step in steps if isinstance(step, Work) for call in step.calls or ()]
