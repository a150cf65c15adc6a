"""Going on with a failed run, as a new run that takes over what stands."""

from collections.abc import Mapping

from remit.errors import NotAllowed
from remit.gate import parse_inputs
from remit.ledger import Db, contracts, handoffs, operations, record, runs
from remit.ledger.runs import TRY_MARK, Run
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.events import Erased
from remit.model.executor import STEPS_EXECUTOR, ExecutorRef
from remit.model.people import Actor
from remit.runtime.core.authority import may_start
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import is_member, same_person
from remit.runtime.core.published import check_model, family_to_run
from remit.runtime.core.transaction import find_run
from remit.runtime.lifecycle.admission import admit_new, new_run
from remit.runtime.lifecycle.custody import is_with
from remit.runtime.lifecycle.executors import checked_executor
from remit.runtime.lifecycle.items import differing
from remit.runtime.lifecycle.tries import first_difference, take_over


def retry(deps: Dependencies, run_id: str, actor: Actor, given: Mapping[str, Json] | None = None) -> Run:
    """Under the version in force, with the inputs that are `given` corrected.

    If the run has been retried already, and that try has not failed, returns it.
    """
    given = dict(given or {})
    with deps.ledger.reading() as db:
        old = find_run(db, run_id)
        if made := _check(deps, db, old, actor, given):
            return made
    family = family_to_run(deps, old.spec)
    contract, ref = family[0], executor_under(deps, old, family[0])
    check_model(deps, contract, ref)
    executor = checked_executor(deps, ref, family)
    declared = {one.name for one in contract.inputs}
    inputs = parse_inputs(contract, {name: old.inputs[name] for name in old.inputs.keys() & declared} | given)
    new_id = f"{old.tries[-1]}{TRY_MARK}{len(old.tries) + 1}"
    with deps.ledger.writing() as db:
        old = find_run(db, run_id, lock=True)
        if made := _check(deps, db, old, actor, given):
            return made
        _check_steps(deps, db, old, family)
        contracts.store_family(db, family)
        run = new_run(contract, new_id, deps.workflow_id(new_id), inputs, old.principal, ref)
        take_over(deps, db, run, old, by=actor.name)
        if not same_person(actor.name, old.principal):
            run.progress.people.involve(actor.name)
        runs.add(db, run)
        admit_new(deps, db, run, executor, scheduled=old.progress.people.scheduled, retried_by=actor)
        return run


def may_retry(deps: Dependencies, db: Db, run: Run, actor: Actor) -> bool:
    """Its owner and whoever has its handoff may; its starter and an operator, if they may start it."""
    settings, contract, custody = deps.settings, deps.contract(run.edition), handoffs.get(db, run.id)
    if is_member(settings, actor.name, contract.owner or "") or (custody and is_with(settings, custody, actor.name)):
        return True
    return (actor.operator or same_person(actor.name, run.principal)) and may_start(settings, contract, actor.name)


def _check(deps: Dependencies, db: Db, old: Run, actor: Actor, given: JsonObject) -> Run | None:
    if old.parent_id is not None:
        raise NotAllowed(f"`{old.id}` is part of a larger run", help=f"retry `{old.root_id}`")
    if old.state != "failed":
        raise NotAllowed(f"the run `{old.id}` is {old.state}, and only a failed run can be retried")
    if old.executor.is_observed:
        raise NotAllowed(f"the run `{old.id}` was only observed", help="open a session with another id")
    if not may_retry(deps, db, old, actor):
        help = "its spec's owner may, and whoever has its handoff; its starter and an operator, if they may start it"
        raise NotAllowed(f"{actor.name} may not retry `{old.id}`", help=help)
    owner = deps.contract(old.edition).owner
    is_its_own = same_person(actor.name, old.principal) or (owner and is_member(deps.settings, actor.name, owner))
    if given and not (actor.operator or is_its_own):
        raise NotAllowed("only the person who started a run, its spec's owner or an operator may change its inputs")
    if old.retried_as is not None:
        latest = runs.latest_try(db, old)
        if latest.state == "failed":
            raise NotAllowed(f"`{old.id}` was retried as `{latest.id}`, which failed too", help=f"retry `{latest.id}`")
        if differing(latest.inputs, parse_inputs(deps.contract(latest.edition), latest.inputs | given)):
            raise NotAllowed(f"`{old.id}` was retried as `{latest.id}`, with other inputs", help=f"amend `{latest.id}`")
        return latest
    if record.raw_entries(db, old.id, kinds=[Erased.KIND]):
        raise NotAllowed(
            f"`{old.id}` was erased, so Remit can't tell what stands", help="finish the rest with a new run"
        )
    if child := next((one for one in runs.tree(db, old) if not one.ended), None):
        raise NotAllowed(f"its child `{child.id}` has not ended yet", help=f"`remit wait {child.id}` waits for that")
    if doubted := next((one for one in operations.effects_below(db, old) if one.outcome == "unknown"), None):
        raise NotAllowed(
            f"nobody knows yet whether a call of {doubted.tool} by `{doubted.run_id}` happened",
            help="settle its request first; `remit inbox` lists it",
        )
    return None


def executor_under(deps: Dependencies, old: Run, contract: Contract) -> ExecutorRef:
    """One that was chosen for the run stays; the spec's own follows the spec."""
    stated = deps.contract(old.edition).executor
    return contract.executor if contract.executor and stated in (None, old.executor) else old.executor


def _has_other_executor(run: Run, was: Contract, now: Contract) -> bool:
    """The spec's own steps in place of an agent, or the other way round."""
    return was.executor != now.executor and (now.executor or STEPS_EXECUTOR).follows_steps != run.executor.follows_steps


def _check_steps(deps: Dependencies, db: Db, old: Run, family: list[Contract]) -> None:
    now = {member.name: member for member in family}
    for run in runs.tree(db, old):
        was = deps.contract(run.edition)
        is_current = run.retried_as is None and was.name in now and run.edition != now[was.name].edition
        if is_current and not run.succeeded and _has_other_executor(run, was, now[was.name]):
            raise NotAllowed(
                f"`{was.name}` has another kind of executor now, so Remit can't tell which of its calls stand",
                help="put `executor` back as it was, or finish the rest with a new run",
            )
        if is_current and (position := first_difference(run, was, now[was.name])):
            raise NotAllowed(
                f"step {position} of `{was.name}` has changed since the run took it, so Remit can't tell what stands",
                help="put that step back as it was, or finish the rest with a new run",
            )
