"""Whether a restriction may send a run down another branch, by what a denied call no longer changes or by a delay."""

from collections import Counter
from collections.abc import Iterator, Sequence

from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.executor import STEPS_EXECUTOR
from remit.model.steps import Block, Finish, ForEach, Parallel, Repeat, Wait, Work, callees_of
from remit.proofs.branch_ends import may_end
from remit.proofs.difference import Finding
from remit.proofs.family import Family
from remit.proofs.paths import leads_to
from remit.proofs.wording import quoted
from remit.proofs.world import Reach, reached


def findings(found: Sequence[Finding], process: Sequence[Contract]) -> Iterator[Finding]:
    """`process` is the old version's top spec, and then those below it."""
    if any(each.delays and each.restricts for each in found):
        for member in process:
            for position, step in enumerate(member.steps, 1):
                if _branches(member, position) and any("now" in expr.uses for expr in _deciding(member, position)):
                    yield Finding("unknown", f"a run may now reach {quoted(step)} later, and so go another way")
    members = {member.name: member for member in process}
    family = Family(process[0], members, {})
    for name in sorted({each.tool for each in found if each.tool}):
        callers = [member for member in process if any(tool.name == name for tool in member.effects)]
        reach = family.reach_of_tools(caller.tools[name] for caller in callers)
        # A step whose own call is denied fails, while an agent may go on without the call.
        goes_on = any(not (caller.executor or STEPS_EXECUTOR).follows_steps for caller in callers)
        for member, position in _after_calls(name, process[0], members, set(), is_made=False):
            if (goes_on or _branches(member, position)) and _reads(member, position, reach):
                said = quoted(member.steps[position - 1])
                yield Finding("unknown", f"{said} may go another way, since a call of `{name}` may now not be made")


def of_guards(old: Contract, new: Contract, above: Sequence[Contract]) -> Iterator[Finding]:
    """A branch's first effect rests on its `If`, unless a step before it may be there to make that false."""
    if Counter(_guards_ended(new, above)) - Counter(_guards_ended(old, above)):
        yield Finding("unknown", "a step may now keep the `If` above it from being read again before an effect")


def _guards_ended(contract: Contract, above: Sequence[Contract]) -> Iterator[tuple[str, str]]:
    for owner in (contract, *above):
        for position, block in enumerate(owner.steps, 1):
            if isinstance(block, Block) and block.guard:
                under = [owner.steps[at - 1] for at in owner.outline.extent(position)]
                steps = under if owner is contract else contract.steps if any(map(callees_of, under)) else ()
                ending = (step for step in steps if may_end(owner, block.guard, contract, step))
                yield from ((owner.name, step.kind) for step in ending)


def _branches(contract: Contract, position: int) -> bool:
    """Whether it decides on other steps than itself."""
    outline = contract.outline
    has_others = len(outline.choice(position)) > 1 or outline.fallbacks(position)
    return bool(has_others) or isinstance(contract.steps[position - 1], Block | Finish)


def _deciding(contract: Contract, position: int) -> list[Expr]:
    step = contract.steps[position - 1]
    until = step.until if isinstance(step, Wait | Repeat) and contract.outline.fallbacks(position) else None
    return [expr for condition in (step.guard, until) if condition for expr in condition.expressions]


def _reads(contract: Contract, position: int, reach: Reach) -> bool:
    return reach.touches(reached(contract, _deciding(contract, position)))


def _after_calls(
    tool: str, contract: Contract, members: dict[str, Contract], seen: set[tuple[str, bool]], *, is_made: bool
) -> Iterator[tuple[Contract, int]]:
    """The steps, here and below, that a call of the tool may come before. `is_made`: it may, before this spec starts.

    Those of a clean-up are left out, since the old version could reach them without the call too.
    """
    if (contract.name, is_made) in seen:
        return
    seen.add((contract.name, is_made))
    calling: list[int] = []
    for position, step in enumerate(contract.steps, 1):
        children = [members[callee.spec] for callee in callees_of(step) if callee.spec in members]
        calls = any(tool in child.family_effects(members) for child in children)
        calls |= isinstance(step, Work) and _may_call(contract, step, tool)
        is_after = is_made or any(leads_to(contract, at, position) for at in calling)
        if not step.cleanup and (is_after or (calls and isinstance(step, Repeat))):
            yield contract, position
        for child in children:
            alongside = calls and isinstance(step, Repeat | ForEach | Parallel)
            yield from _after_calls(tool, child, members, seen, is_made=is_after or alongside)
        calling += [position] * calls


def _may_call(contract: Contract, step: Work, tool: str) -> bool:
    if (contract.executor or STEPS_EXECUTOR).follows_steps and step.calls is not None:
        return any(call.tool == tool for call in step.calls)
    return tool in contract.permitted
