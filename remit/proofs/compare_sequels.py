"""What follows from a restriction. It is harmless only if the run does not go on differently without the work."""

from collections.abc import Iterator, Sequence

from remit.expressions import parse
from remit.expressions.tree import Call, Literal, Loop, Name, Node, nodes_in
from remit.model.conditions import Expr
from remit.model.contract import Contract, values_in
from remit.model.failure import response_to
from remit.model.steps import ForEach, Parallel, Repeat, Work
from remit.proofs.compare_responses import GOING_ON
from remit.proofs.difference import Finding
from remit.proofs.wording import quoted
from remit.proofs.world import reached

HISTORY = Name("history")


def findings(
    found: Sequence[Finding], family: Sequence[Contract], above: Sequence[Contract], old_family: Sequence[Contract]
) -> Iterator[Finding]:
    """`found` is what changed in the first of `family`. `old_family` is the whole process that it was part of."""
    new = family[0]
    yield from _no_longer_reserved(new, above, old_family)
    restrictions = [each for each in found if each.restricts]
    if not restrictions:
        return
    of_steps = [each for each in restrictions if each.way != "stronger" and not each.spares_steps]
    # The specs whose runs may now do less: this one, those above it, and those whose calls it restricts.
    affected = {new.name, *(each.name for each in above)}
    affected |= {member.name for member in family if any(each.tool for each in of_steps)}
    for contract in [*above, *(family if of_steps else [])]:
        if how := _goes_on(contract, affected):
            who = "it" if contract is new else f"`{contract.name}`"
            yield Finding("unknown", f"a step may now fail or end with less done, and {who} {how}")
    tools = {each.tool for each in restrictions if each.tool}
    # A child that fails early leaves calls unmade while its siblings go on.
    if any(isinstance(step, ForEach | Parallel) for contract in above for step in contract.steps):
        tools |= {tool.name for tool in new.effects}
    if tools:
        yield from _resting_on(tools, old_family)


def _no_longer_reserved(new: Contract, above: Sequence[Contract], old_family: Sequence[Contract]) -> Iterator[Finding]:
    """An agent may not call a tool ahead of a sign-off or a wait if a later child permits it."""
    dropped = {tool for old in old_family if old.name == new.name for tool in old.permitted} - set(new.permitted)
    for contract in (each for each in above if any(isinstance(step, Work) for step in each.steps)):
        for tool in sorted(dropped.intersection(contract.permitted)):
            yield Finding(
                "unknown", f"`{tool}` is no longer permitted, so `{contract.name}` may call it ahead of its turn"
            )


def _goes_on(contract: Contract, affected: set[str]) -> str | None:
    action = response_to(contract.failure, "failed step").action
    if action in GOING_ON and any(not isinstance(step, Work) or step.guard for step in contract.steps):
        return f"responds to a failed step with `{action}`"
    if any(isinstance(step, Repeat) and step.callee.spec in affected for step in contract.steps):
        return "may then run another round, whose limits start afresh"
    closing = tuple(goal for goal in contract.goals if goal.closing)
    if _uses((contract.steps, contract.rules, closing), "steps"):
        return "acts on `steps[N]`"
    return None


def _resting_on(tools: set[str], family: Sequence[Contract]) -> Iterator[Finding]:
    """What held a run back because a call had been made does not, once that call is denied."""
    changes = {
        name for member in family for tool in member.effects if tool.name in tools for name in tool.changes or ()
    }
    for member in family:
        for rule in member.rules:
            restricts = rule.kind != "may"
            on_history = not all(_follows_history(expr, rising=not restricts) for expr in rule.when)
            on_facts = restricts and not tools.issuperset(rule.tools)
            if on_history or (on_facts and any(fact.name in changes for fact in reached(member, rule.when))):
                yield Finding("unknown", f"{quoted(rule)} rests on earlier calls, which may now not be made")
        others = (member.preconditions, member.invariants, member.steps, member.facts, member.predictions)
        if _uses(others, "history"):
            yield Finding("unknown", f"`{member.name}` acts on `history`, which may now lack some calls")


def _uses(parts: object, name: str) -> bool:
    return any(isinstance(part, Expr) and name in part.uses for part in values_in(parts))


def _follows_history(expr: Expr, *, rising: bool) -> bool:
    return "history" not in expr.uses or _is_monotone(parse(expr.source), rising=rising)


def _is_monotone(node: Node, *, rising: bool) -> bool:
    """Whether more calls in `history` can only make it true or, if not `rising`, only make it false."""
    match node:
        case _ if HISTORY not in nodes_in(node):
            return True
        case Call("&&" | "||", operands):
            return all(_is_monotone(operand, rising=rising) for operand in operands)
        case Call("!", (operand,)):
            return _is_monotone(operand, rising=not rising)
        case Loop("exists" | "all" as kind, over, _, body) if HISTORY not in nodes_in(body):
            return _grows(over) and rising == (kind == "exists")
        case Call("comes_from" | "in", (value, *sources)) if HISTORY not in nodes_in(value):
            return rising and all(map(_grows, sources))
        case Call(">" | ">=" | "<" | "<=" as sign, (Call("size", (items,)), Literal())):
            return _grows(items) and rising == sign.startswith(">")
    return False


def _grows(node: Node) -> bool:
    """Whether it only gains items as `history` does."""
    if isinstance(node, Loop) and node.kind in ("filter", "map") and HISTORY not in nodes_in(node.body):
        return _grows(node.over)
    return node == HISTORY or HISTORY not in nodes_in(node)
