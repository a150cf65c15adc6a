"""Every way in which a contract can commit the organisation to something."""

from collections.abc import Sequence
from typing import TypeVar

from remit.language.words import spell_duration
from remit.model.base import Value
from remit.model.conditions import Sentence
from remit.model.contract import Approver, CallLimit, Contract, Rule
from remit.model.steps import Work
from remit.model.tools import ToolSpec

S = TypeVar("S", bound=Sentence)


class Surface(Value):
    spec: str
    actor: str
    object: str
    operation: str
    precondition: tuple[str, ...]
    approval: tuple[str, ...]
    reversibility: str
    atomicity: str
    receipt: str
    recovery: str


def always_needs_approval(contract: Contract, tool: str) -> bool:
    rules = [rule for rule in contract.rules if tool in rule.tools]
    permits = [rule for rule in rules if rule.kind == "may"]
    asked = any(rule.kind == "must ask" and not rule.when for rule in rules)
    return asked or (tool not in contract.closing_tools and all(rule.approver for rule in permits))


def surfaces(family: Sequence[Contract], organisation: Contract | None = None) -> list[Surface]:
    return [_surface(member, tool, family, organisation) for member in family for tool in member.effects]


def _surface(contract: Contract, tool: ToolSpec, family: Sequence[Contract], organisation: Contract | None) -> Surface:
    rules = [rule for rule in contract.rules if tool.name in rule.tools]
    closing = [goal for goal in contract.goals if goal.closing and goal.closing.tool == tool.name]
    actors = [f"the executor ({contract.executor or 'steps, unless a run names another'})"] if rules else []
    calls = (call for step in contract.steps if step.cleanup and isinstance(step, Work) for call in step.calls or ())
    if any(call.tool == tool.name for call in calls):
        actors.append("Remit itself at every exit, whatever the preconditions and even under a suspension")
    limits = list(contract.limits)
    if organisation is not None:
        rules += [_named(rule, organisation) for rule in organisation.rules if tool.name in rule.tools]
        limits += [_named(limit, organisation) for limit in organisation.limits]
    conditions = [
        *(rule.text for rule in rules if rule.kind != "must ask"),
        *(f"Every other goal is verified, before: {goal.text}" for goal in closing),
        *(one.text for one in (*contract.preconditions, *contract.invariants)),
        *(limit.text for limit in limits if limit.tool == tool.name),
    ]
    asking: list[Rule | CallLimit] = [*rules, *(limit for limit in limits if limit.tool == tool.name)]
    if contract is not family[0]:
        conditions.append("The restrictions and approvals of each spec above it.")
    arguments = ", ".join(tool.parameters.get("properties", ())) or "no argument"
    fields = ", ".join((tool.returns or {}).get("properties", ()))
    return Surface(
        spec=contract.name,
        actor=" or ".join(actors + (["Remit itself"] if closing else [])),
        object=f"`{tool.resource}`" if tool.resource else f"undeclared; it takes {arguments}",
        operation=tool.name,
        precondition=tuple(conditions),
        approval=tuple(f"{_who(rule.approver)}: {rule.text}" for rule in asking if rule.approver) or ("none",),
        reversibility="irreversible" if tool.irreversible else "can be undone, by a new effect",
        atomicity="one call, in no transaction with others; "
        + ("its object is" if tool.resource else "the facts that decide it are")
        + " leased until the outcome is known",
        receipt="the tool's result, on the run's record" + (f": {fields}" if fields else ""),
        recovery=_recovery(tool),
    )


def _named(sentence: S, organisation: Contract) -> S:
    return sentence.model_copy(update={"text": f"{sentence.text} (in {organisation.file})"})


def _who(approver: Approver) -> str:
    return f"{approver.count} of {approver.role}" if approver.role else "the requester"


def _recovery(tool: ToolSpec) -> str:
    recovery = tool.recovery
    way = "resent with the same id" if recovery.idempotent else "looked up" if recovery.lookup else "put to a person"
    return f"an unknown outcome (an error, or no answer in {spell_duration(recovery.timeout)}) is {way}"
