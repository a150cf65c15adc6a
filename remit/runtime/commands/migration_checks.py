"""Whether a run can go on under another version from where it stands. Each gives the reason if it can't."""

from collections.abc import Iterator, Mapping, Sequence

from remit.expressions.private_flow import PrivateFlow
from remit.gate import with_defaults
from remit.language.version import version_of
from remit.ledger import Db, operations
from remit.ledger.runs import Run
from remit.model.base import Value
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract, values_in
from remit.model.steps import CallTemplate, Step, Work, callees_of, choosing
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.privacy import member_of
from remit.runtime.core.processes import still_running
from remit.runtime.lifecycle.dependence import Change
from remit.runtime.lifecycle.tries import first_difference

SENDING = ("dispatch", "record", "reconcile", "check")


def why_not_waiting(db: Db, run: Run, now: float) -> str | None:
    progress, move = run.progress, run.move
    assert move is not None
    if progress.cleanup.is_running:
        return "its clean-up has begun"
    if run.cancel or progress.failures.cancelled or progress.failures.ending or progress.place.halted:
        return "it is ending, or is being stopped"
    held = operations.get(db, progress.sending.operation) if progress.sending.operation else None
    if progress.sending.in_doubt or move.do in SENDING or (held and still_running(held, now)):
        return f"{f'a call of {move.tool}' if move.tool else 'an effect'} is under way, or in doubt"
    if progress.aside.calls:
        return "a call of its agent's is not over"
    if run.executor.is_observed:
        return "it is only observed"
    if move.do in ("consult", "judge"):
        return "it is asking a model just now"
    if progress.redo.is_due or run.revision != progress.checks.revision or progress.workflow.reset:
        return "it has yet to settle what stands after an amend, a retry or a reset"
    return None


def why_steps_differ(deps: Dependencies, run: Run, old: Contract, new: Contract) -> str | None:
    """Of any run of the tree: one that has ended may be gone on from later."""
    place = run.progress.place
    taken = list(new.steps)
    for at, (was, now) in enumerate(zip(old.steps, new.steps, strict=False)):
        if isinstance(was, Work) and isinstance(now, Work) and _calls_follow(was.calls, now.calls, old, new):
            taken[at] = now.model_copy(update={"calls": was.calls})
    position = first_difference(run, old, new.model_copy(update={"steps": tuple(taken)}))
    if position is None and not run.ended:
        unfinished = (at for at in sorted(place.step_states) if not place.is_finished(at))
        position = next((at for at in unfinished if not _keeps_its_part(run, at, old, new)), None)
    if position is not None:
        return f"it has got as far as step {old.outline.label(position)}, which is another step now"
    if run.ended:
        return None
    passed_over = [at for at, state in place.step_states_to(old.outline.work).items() if state == "failed"]
    if passed_over and not new.tolerates_failed_steps:
        return f"step {old.outline.label(passed_over[0])} failed, and the new version would not have gone on"
    has_closed = run.progress.goals.closed or (not old.steps and run.progress.spending.proposals)
    if has_closed and new.outline.work > old.outline.work:
        return f"step {new.outline.label(old.outline.work + 1)} is new, and would come before work that it has done"
    if any(goal_at(old, new, index) is None for index in run.progress.goals.closed):
        return "a goal whose closing call it has made has changed"
    finished = {at for at in place.step_states if place.is_finished(at)}
    readers = [part for part in values_in(new) if isinstance(part, Expr) and "steps" in part.uses]
    if not old.reads_steps and Change(deps, new, run.executor, frozenset(), frozenset()).reaches(readers, finished):
        return "the new version reads the result of a step that it has taken, and that was not kept"
    return None


def goal_at(old: Contract, new: Contract, index: int) -> int | None:
    """Where a goal with a closing call is in the new version."""
    was = old.goals[index]
    for at, goal in enumerate(new.goals):
        is_same = was.condition and goal.condition and was.condition.expressions == goal.condition.expressions
        if is_same and was.closing and goal.closing and _follows(was.closing, goal.closing, old, new):
            return at
    return None


def why_cleanup_differs(deps: Dependencies, db: Db, run: Run, old: Contract, new: Contract) -> str | None:
    """What was done was allowed on the understanding that this would follow. More may be added after it."""
    if any(position in run.progress.place.step_states for position in old.outline.cleanup):
        return "its clean-up has begun"
    was, now = old.steps[old.outline.work :], new.steps[new.outline.work :]
    if not was or not operations.standing_below(db, run):
        return None
    tools = {call.tool for step in was if isinstance(step, Work) for call in step.calls or ()}
    tools |= {
        name for step in was for one in callees_of(step) for c in deps.family(one.edition) for name in c.permitted
    }
    if _steps_follow(deps, was, now[: len(was)], old, new) and _bounds(old, tools) == _bounds(new, tools):
        return None
    return "effects of it stand, and the new version drops or changes its clean-up, or the rules for that"


def why_not_counted(db: Db, run: Run, new: Contract) -> str | None:
    """A limit on an argument that the calls so far had under another name would start again from nothing."""
    for limit in new.limits:
        names = set(filter(None, limit.measure))
        for call in operations.counted(db, limit.tool, run) if names else ():
            if lacking := names - with_defaults(new.tools[limit.tool], call.args).keys():
                return f"its calls of {limit.tool} have no `{min(lacking)}` to count towards `{limit.text}`"
    return None


def why_less_private(old: PrivateFlow, new: PrivateFlow, tree: Mapping[str, Run]) -> str | None:
    """What a run shows, of its past too, is screened by the version that it has now."""
    if not old.sources:
        return None
    if shown := old.sources.keys() - new.sources.keys():
        return f"the new version would show what was made from the private fact `{min(shown)}`"
    hides = all(names <= new.calls.get(tool, set()) and tool in new.calls for tool, names in old.calls.items())
    for run in tree.values():
        line = list(_line(run, tree))
        was, now = member_of(old, line), member_of(new, line)
        hides &= was.inputs <= now.inputs and was.outputs <= now.outputs and was.facts <= now.facts
        hides &= old.private_reads(was) <= new.private_reads(now)
    return None if hides else "the new version would show values that were made from a private fact"


def why_not_sealed(run: Run, family: Sequence[Contract]) -> str | None:
    marked = [name for one in family for name, fact in one.facts.items() if fact.sensitive]
    marked += [name for one in family for tool in one.tools.values() for name in tool.sensitive]
    if marked and not run.head.seed:
        return f"`{marked[0]}` is now sensitive, and the run's record was not begun so that values can be erased"
    return None


def _line(run: Run, tree: Mapping[str, Run]) -> Iterator[Run]:
    yield run
    if run.parent_id is not None:
        yield from _line(tree[run.parent_id], tree)


def _keeps_its_part(run: Run, position: int, old: Contract, new: Contract) -> bool:
    """Of a step that is half done: the calls that it has made, and the children that it has started."""
    place, was, now = run.progress.place, old.steps[position - 1], new.steps[position - 1]
    is_present = position == place.position + 1
    made, rounds = (place.call, place.rounds) if is_present else place.parked.get(position, (0, 0, 0))[:2]
    if isinstance(was, Work) and isinstance(now, Work):
        return _calls_follow((was.calls or ())[:made], (now.calls or ())[:made], old, new)
    given = [(choosing(step), [callee.inputs for callee in callees_of(step)]) for step in (was, now)]
    return not rounds or given[0] == given[1]


def _follows(was: CallTemplate | Fact, now: CallTemplate | Fact, old: Contract, new: Contract) -> bool:
    """The same call, but for parameters that its tool has gained or lost."""
    if was.tool != now.tool:
        return False
    had, has = (contract.tools[was.tool].parameters.get("properties", {}).keys() for contract in (old, new))
    return all(was.args.get(name) == now.args.get(name) for name in (was.args.keys() | now.args.keys()) - (had ^ has))


def _calls_follow(
    was: Sequence[CallTemplate] | None, now: Sequence[CallTemplate] | None, old: Contract, new: Contract
) -> bool:
    if was is None or now is None:
        return was is now
    return len(was) == len(now) and all(_follows(*pair, old, new) for pair in zip(was, now, strict=True))


def _steps_follow(deps: Dependencies, was: Sequence[Step], now: Sequence[Step], old: Contract, new: Contract) -> bool:
    if len(was) != len(now):
        return False
    for before, after in zip(was, now, strict=True):
        if _bare(before, "calls", "version", "edition") != _bare(after, "calls", "version", "edition"):
            return False
        if isinstance(before, Work) and isinstance(after, Work):
            is_guidance = before.calls is None
            if not _calls_follow(before.calls, after.calls, old, new) or (is_guidance and before.text != after.text):
                return False
        for pair in zip(callees_of(before), callees_of(after), strict=True):
            if not _spec_follows(deps, *(deps.contract(callee.edition) for callee in pair)):
                return False
    return True


def _spec_follows(deps: Dependencies, old: Contract, new: Contract) -> bool:
    facts = {
        name: fact.model_copy(update={"args": was.args})
        if (was := old.facts.get(name)) and _follows(was, fact, old, new)
        else fact
        for name, fact in new.facts.items()
    }
    rest = new.model_copy(
        update={"steps": old.steps, "tools": old.tools, "predictions": old.predictions, "facts": facts}
    )
    return version_of(rest) == version_of(old) and _steps_follow(deps, old.steps, new.steps, old, new)


def _bounds(contract: Contract, tools: set[str]) -> list[str]:
    rules = [(sorted(tools.intersection(rule.tools)), _bare(rule, "tools")) for rule in contract.rules]
    limits = [_bare(limit) for limit in contract.limits if limit.tool in tools]
    return sorted(map(repr, [*(rule for rule in rules if rule[0]), *limits]))


def _bare(part: object, *also: str) -> object:
    """Without its wording and its place in the file."""
    if isinstance(part, Value):
        return {name: _bare(value, *also) for name, value in part if name not in ("text", "line", *also)}
    return [_bare(item, *also) for item in part] if isinstance(part, tuple) else part
