"""How much room a contract leaves its executor, in ten respects that are judged apart."""

from collections.abc import Sequence
from typing import Literal

from remit.language.words import spell_duration, spell_number
from remit.model.base import Value
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.model.steps import Work, callees_of

Extent = Literal["none", "bounded", "open"]
Measure = tuple[Extent, list[str]]


class Latitude(Value):
    name: str
    extent: Extent
    because: tuple[str, ...]


def latitudes(family: Sequence[Contract]) -> list[Latitude]:
    """Of the first contract. Each spec below it has a docket of its own."""
    contract = family[0]
    measures = {
        "goal": _goal(contract),
        "evidence": _evidence(contract),
        "planning": _planning(contract),
        "tools": _tools(family),
        "parameters": _parameters(contract),
        "state": _state(contract),
        "communication": _communication(contract),
        "resources": _resources(contract),
        "time": _time(contract),
        "delegation": _delegation(family),
    }
    return [Latitude(name=name, extent=extent, because=tuple(why)) for name, (extent, why) in measures.items()]


def _goal(contract: Contract) -> Measure:
    judged = [goal for goal in contract.goals if goal.condition is None]
    unseen = contract.budgets.accept_provisional and any(goal.judge is None for goal in judged)
    checked = f"{len(contract.goals) - len(judged)} of {len(contract.goals)} goals are checked by an expression."
    return "open" if unseen else "bounded" if judged else "none", [checked, *(goal.text for goal in judged)]


def _evidence(contract: Contract) -> Measure:
    shown = [name for name, fact in contract.facts.items() if not fact.private]
    hidden = [name for name, fact in contract.facts.items() if fact.private]
    reads = [name for name in contract.permitted if contract.tools[name].kind == "read"]
    why = [f"It is shown the facts: {', '.join(shown) or 'none'}."]
    why += [f"It never sees: {', '.join(hidden)}."] if hidden else []
    return "bounded" if reads else "none", [*why, f"It may also read: {', '.join(reads) or 'nothing'}."]


def _planning(contract: Contract) -> Measure:
    work = [step for step in contract.steps if isinstance(step, Work)]
    if contract.steps and not work:
        return "none", ["Every step is Remit's own."]
    if (contract.executor or STEPS_EXECUTOR).follows_steps and all(step.calls is not None for step in work):
        return "none", ["The `steps` executor makes fixed calls in order, unless a run names another executor."]
    own = len(contract.steps) - len(work)
    why = [f"The executor orders its own calls; {len(work)} steps guide it, and {own} are Remit's own."]
    return "bounded" if own else "open", why


def _tools(family: Sequence[Contract]) -> Measure:
    contract, permitted = family[0], family[0].permitted
    barred = [rule.text for rule in contract.rules if rule.kind == "may not"]
    why = [f"It may call: {', '.join(permitted) or 'nothing'}. Any other tool is denied.", *barred]
    below = [f"Below it, `{one.name}` may call: {', '.join(one.permitted)}." for one in family[1:] if one.permitted]
    return "bounded" if permitted or below else "none", why + below


def _parameters(contract: Contract) -> Measure:
    permits = [rule for rule in contract.rules if rule.kind == "may"]
    loose = [rule for rule in permits if not any("args" in expr.uses for expr in rule.when) and not rule.approver]
    free = {tool for rule in loose for tool in rule.tools}
    why = [
        f"{name}: " + ("any arguments that fit its schema." if name in free else "held by a condition or an approval.")
        for name in contract.permitted
    ]
    is_open = any(contract.tools[name].kind == "effect" for name in free)
    return "open" if is_open else "bounded" if permits else "none", why or ["It makes no call."]


def _state(contract: Contract) -> Measure:
    effects = contract.effects
    why = [
        f"{tool.name} changes {'any fact' if tool.changes is None else ', '.join(tool.changes) or 'no fact'}"
        + (", and can't be undone." if tool.irreversible else ".")
        for tool in effects
    ]
    extent: Extent = "open" if any(tool.changes is None for tool in effects) else "bounded" if effects else "none"
    return extent, [*why, "It remembers nothing from one run to the next."]


def _communication(contract: Contract) -> Measure:
    """No tool declares that it sends a message, so an effect that can't be taken back is taken to be able to."""
    outward = [tool.name for tool in contract.effects if tool.irreversible]
    roles = {approver.role or "the requester" for _, approver in contract.approvals}
    roles |= {role for step in contract.steps if step.kind == "ask" for role in step.seats}
    why = ["It can put a question to a person, through Remit."]
    why += [f"Remit asks: {', '.join(sorted(roles))}."] if roles else []
    why += [f"What can't be taken back, and so may reach others: {', '.join(outward)}."] if outward else []
    return "bounded" if outward else "none", why


def _resources(contract: Contract) -> Measure:
    budgets = contract.budgets
    limited = {limit.tool for limit in contract.limits}
    unlimited = [tool.name for tool in contract.effects if tool.name not in limited]
    spend = f"${spell_number(budgets.dollars)} of model spend"
    why = [f"At most {budgets.proposals:,} proposals, {budgets.tokens:,} tokens and {spend} in a run."]
    why += [limit.text for limit in contract.limits]
    why += [f"Only the budget of proposals limits: {', '.join(unlimited)}."] if unlimited else []
    return "bounded", why


def _time(contract: Contract) -> Measure:
    budgets = contract.budgets
    why = [budgets.stated[name].text for name in ("seconds", "finish_by") if name in budgets.stated]
    why = why or [f"A run ends within {spell_duration(budgets.seconds)}, by default."]
    why += [budgets.stated["due_within"].text] if budgets.due_within else []
    why += [f"It starts by itself, at `{contract.schedule.cron}`."] if contract.schedule else []
    why += [f"No run starts after {contract.expires}." if contract.expires else "Its authority never expires."]
    return "bounded" if contract.expires else "open", why


def _delegation(family: Sequence[Contract]) -> Measure:
    steps = [step.text for step in family[0].steps if callees_of(step)]
    if not steps:
        return "none", ["It runs no other spec, and an executor can't start one."]
    below = ", ".join(f"{member.name} {member.version[:12]}" for member in family[1:])
    return "bounded", [*steps, f"Only Remit starts them, at these versions: {below}."]
