"""What a restriction does to a clean-up. One that may deny it, ask about it or put it off leaves more standing."""

from collections.abc import Iterator, Mapping, Sequence

from remit.model.contract import Contract
from remit.model.durations import is_longer
from remit.model.steps import AskRole, ForEach, Repeat, Step, Timer, Work, callees_of, expressions_in
from remit.proofs.compare_calls import bearing_on
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding
from remit.proofs.world import reached

Members = Mapping[str, Contract]


def findings(
    found: Sequence[Finding], old: Contract, family: Sequence[Contract], above: Sequence[Contract], members: Members
) -> Iterator[Finding]:
    """`found` is what changed from `old` to the first of `family`."""
    new, restrictions = family[0], [each for each in found if each.restricts]
    if restrictions and any(each.name == new.name for parent in above for each in _run_by_cleanup(parent, members)):
        yield Finding("unknown", "it is run as clean-up, which may now be denied or held up")
        return
    yield from _delays(restrictions, family, above)
    for tool in sorted({tool for member in family for tool in _called_by_cleanup(member, members)}):
        if any(each.tool == tool for each in restrictions) or _is_held_otherwise(tool, old, new):
            yield Finding("unknown", f"a call of `{tool}` in a clean-up may now be denied or held up")
        elif _has_predictions(tool, old, new) and bearing_on(tool, old) != bearing_on(tool, new):
            # The calls were compared under the invariants, which may hide a change to the rules.
            yield Finding(
                "unknown", f"the rules for `{tool}` have changed, and a clean-up may not be held to an invariant"
            )
    needed = [expr for step in new.steps if step.cleanup for expr in expressions_in(step)]
    for fact in reached(new, needed):
        if fact.name in old.facts and meaning(old.facts[fact.name]) != meaning(fact):
            yield Finding("unknown", f"the clean-up reads the fact `{fact.name}`, which has changed")
    was, now = old.budgets, new.budgets
    lives = ((was.approval_seconds, now.approval_seconds), (was.question_seconds, now.question_seconds))
    expires_sooner = any(before != after and not is_longer(after, before) for before, after in lives)
    if expires_sooner and any(_cleanup_asks(member, [*family, *above], members) for member in family):
        yield Finding("unknown", "a request that a clean-up waits on may now expire sooner")


def of_rules(found: Sequence[Finding], bound: Members) -> Iterator[Finding]:
    """`found` is what changed in the organisation's rules, which bind the clean-up of each of these specs."""
    restricted = {each.tool for each in found if each.tool}
    for name, contract in sorted(bound.items()):
        for tool in sorted(restricted & _called_by_cleanup(contract, bound)):
            yield Finding("unknown", f"a call of `{tool}` in the clean-up of `{name}` may now be denied or held up")


def _delays(
    restrictions: Sequence[Finding], family: Sequence[Contract], above: Sequence[Contract]
) -> Iterator[Finding]:
    new = family[0]
    for each in (each for each in restrictions if each.delays):
        if each.position is None:
            is_first = each.tool is not None and _is_only_effect(each.tool, family)
            if any(map(_has_cleanup, above)) or (any(map(_has_cleanup, family)) and not is_first):
                yield Finding("unknown", f"{each.text}, which may put off a clean-up")
            continue
        step, may_stand = new.steps[each.position - 1], any(map(_acts, new.steps[: each.position]))
        if step.cleanup or any(map(_has_cleanup, above)) or (may_stand and _has_cleanup(new)):
            yield Finding("unknown", f"{each.text}, which may put off a clean-up")
        elif isinstance(step, Timer) and (may_stand or above):  # a later step may be what takes it back
            yield Finding("unknown", f"{each.text}, so what was done before it stands for longer")


def _has_cleanup(contract: Contract) -> bool:
    return bool(contract.outline.cleanup)


def _acts(step: Step) -> bool:
    return bool(callees_of(step)) or (isinstance(step, Work) and step.calls != ())


def _is_only_effect(tool: str, family: Sequence[Contract]) -> bool:
    """Whether one call of it is all that the work does, so that nothing stands while that call waits."""
    work = [(member, step) for member in family for step in member.steps if not step.cleanup]
    if any(isinstance(step, Repeat | ForEach) or (isinstance(step, Work) and step.calls is None) for _, step in work):
        return False
    calls = [(member, call.tool) for member, step in work if isinstance(step, Work) for call in step.calls or ()]
    effects = [name for member, name in calls if member.tools[name].kind == "effect"]
    children = [callee.spec for _, step in work for callee in callees_of(step)]
    return effects == [tool] and len(children) == len(set(children)) and all(member.steps for member in family)


def _run_by_cleanup(contract: Contract, members: Members) -> list[Contract]:
    names = (callee.spec for step in contract.steps if step.cleanup for callee in callees_of(step))
    return [below for name in names if name in members for below in members[name].family(members)]


def _called_by_cleanup(contract: Contract, members: Members) -> set[str]:
    own = (step for step in contract.steps if step.cleanup and isinstance(step, Work))
    below = (tool for child in _run_by_cleanup(contract, members) for tool in child.tools)
    return {*(call.tool for step in own for call in step.calls or ()), *below}


def _is_held_otherwise(tool: str, old: Contract, new: Contract) -> bool:
    """By a lease, or by a fact that its rules read and that must now be fresher or agree with another."""
    if tool in old.tools and tool in new.tools and old.tools[tool].resource != new.tools[tool].resource:
        return True
    read = reached(new, (expr for rule in new.rules if tool in rule.tools for expr in rule.when))
    return any(meaning(old.facts.get(fact.name, fact)) != meaning(fact) for fact in read)


def _has_predictions(tool: str, *versions: Contract) -> bool:
    return any(each.invariants and each.predictions.get(tool) for each in versions)


def _cleanup_asks(contract: Contract, rulers: Sequence[Contract], members: Members) -> bool:
    tools, children = _called_by_cleanup(contract, members), _run_by_cleanup(contract, members)
    has_task = any(step.cleanup and isinstance(step, AskRole) for step in contract.steps)
    needs_approval = any(tools.intersection(sentence.tools) for each in rulers for sentence, _ in each.approvals)
    return has_task or needs_approval or any(child.roles_asked - {None} for child in children)
