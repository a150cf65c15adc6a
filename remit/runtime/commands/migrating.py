"""Moving a waiting run, and the open runs below it, to the version in force. All of them move, or none does."""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from remit.errors import NotAllowed, UsageError
from remit.gate import parse_inputs
from remit.language.vetting import duties, too_few
from remit.ledger import Db, contracts, operations, record, runs
from remit.ledger.runs import Run
from remit.model import events
from remit.model.base import JsonObject
from remit.model.conditions import Condition
from remit.model.contract import Approver, Contract
from remit.model.executor import ExecutorRef
from remit.model.people import Actor
from remit.proofs import compare
from remit.runtime.commands import migration_checks as checks
from remit.runtime.commands.migration_place import carry_over
from remit.runtime.commands.prechecks import BUSY
from remit.runtime.commands.retrying import executor_under
from remit.runtime.core import authority
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, Throttled, expressions_of
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import is_member, same_person
from remit.runtime.core.privacy import flow_of
from remit.runtime.core.published import check_model, family_to_run, why_unauthorised
from remit.runtime.core.transaction import find_run, transaction_in
from remit.runtime.handlers.enter import set_deadline
from remit.runtime.lifecycle import conditions
from remit.runtime.lifecycle.admission import check_children
from remit.runtime.lifecycle.executors import KINDS, checked_executor
from remit.runtime.lifecycle.items import differing

WAY_OUT = "let it finish under its own version; or cancel it, and start a new run or try `remit retry`"


@dataclass
class _Planned:
    """One open run as it was seen, and as it would be."""

    run: Run
    old: Contract
    new: Contract
    inputs: JsonObject
    executor: ExecutorRef
    checked: Sequence[Condition] = ()
    snapshot: FactSnapshot | None = None


class Migration:
    """To the version of one spec that is in force when this is made. It can move any number of runs."""

    def __init__(self, deps: Dependencies, spec: str, actor: Actor) -> None:
        self._deps, self._actor = deps, actor
        self._family = family_to_run(deps, spec)
        self.contract = self._family[0]
        deps.project.vet(self._family, deps.settings, deps.rules())
        with deps.ledger.writing() as db:  # the checks find a child's contract by its edition
            contracts.store_family(db, self._family)
        self._widens = cache(self._may_be_wider)

    def move(self, run_id: str) -> list[str]:
        """Returns the runs that were moved, which is none if it is on that version already. Raises NotAllowed."""
        deps = self._deps
        with deps.ledger.reading() as db:
            top = find_run(db, run_id)
            check_is_movable(top)
            if top.version == self.contract.version:
                return []
            self._check_person(top)
            plans = self._plan(db, top)
        for plan in plans:
            self._check_conditions(plan)  # it reads facts, so it holds no lock
        self._widens(top.edition)  # too slow to hold a lock for
        with deps.ledger.writing() as db:
            for plan in plans:
                if _mark(find_run(db, plan.run.id, lock=True)) != _mark(plan.run):
                    raise NotAllowed(f"`{plan.run.id}` moved on while it was being checked", help="try again")
            if refusal := why_unauthorised(deps, db, self.contract):
                raise refusal
            migration_id = secrets.token_hex(6)
            for plan in plans:
                self._apply(db, plan, plans, migration_id)
        return [plan.run.id for plan in plans]

    def _may_be_wider(self, edition: str) -> bool:
        old = self._deps.family(edition)
        before, after = ({member.name: member for member in family[1:]} for family in (old, self._family))
        return compare(old[0], self.contract, before, after).widens

    def _check_person(self, run: Run) -> None:
        """A wider version gives more to whoever started the run, and perhaps to whoever approves its calls."""
        settings, actor = self._deps.settings, self._actor
        owner = self._deps.contract(run.edition).owner
        if not (actor.operator or (owner and is_member(settings, actor.name, owner))):
            if not same_person(actor.name, run.principal):
                raise NotAllowed("only the person who started a run, its spec's owner or an operator may migrate it")
            if self._widens(run.edition):
                raise NotAllowed(
                    f"{actor.name} may not migrate `{run.id}`: the new version may allow more, or ask less",
                    help=f"ask {f'{owner} or ' if owner else ''}an operator to",
                )
        barred = run.participants
        for seats in (seats for member in self._family for seats in _approvals(member)):
            is_needed = too_few(seats, settings, [*barred, actor.name]) and not too_few(seats, settings, barred)
            if is_needed and self._widens(run.edition):
                raise NotAllowed(
                    f"{actor.name} could not approve calls of `{run.id}` after migrating it, and is needed to",
                    help="have someone else migrate it",
                )

    def _plan(self, db: Db, top: Run) -> list[_Planned]:
        """Parents come before their children."""
        deps, tree = self._deps, {run.id: run for run in runs.tree(db, top)}
        if doubted := next((one for one in operations.effects_below(db, top) if one.outcome == "unknown"), None):
            raise _refusal(top, f"a call of {doubted.tool} is under way, or in doubt", "try again once it is settled")
        if not self.contract.standalone:
            raise _refusal(top, f"only a parent starts `{top.spec}` now")
        check_children(deps, top, self.contract)
        _refuse_if(top, checks.why_not_sealed(top, self._family))
        now = {member.name: member for member in self._family}
        planned: dict[str, _Planned] = {}
        for run in sorted(tree.values(), key=lambda one: (one.id.count(runs.CHILD_MARK), one.id)):
            old = deps.contract(run.edition)
            new = self.contract if run.parent_id is None else now.get(run.spec)
            if new is None:
                raise _refusal(run, f"the new version does not run `{run.spec}`")
            if not run.ended:
                _refuse_if(run, checks.why_not_waiting(db, run, time.time()), "try again when it waits")
            if run.retried_as is None:
                _refuse_if(run, checks.why_steps_differ(deps, run, old, new))
            if not run.ended:
                planned[run.id] = self._plan_one(db, run, old, new, planned.get(run.parent_id or ""))
        plans = list(planned.values())
        flows = flow_of(deps, top.edition, top.executor), flow_of(deps, self.contract.edition, plans[0].executor)
        _refuse_if(top, checks.why_less_private(*flows, tree))
        for plan in plans:
            if lost := authority.lost(deps.settings, [(plan.run, plan.new), (top, self.contract)]):
                raise _refusal(plan.run, f"it would have no authority: {lost.reason}")
        return plans

    def _plan_one(self, db: Db, run: Run, old: Contract, new: Contract, parent: _Planned | None) -> _Planned:
        deps = self._deps
        _refuse_if(run, checks.why_cleanup_differs(deps, db, run, old, new) or checks.why_not_counted(db, run, new))
        executor = parent.executor.for_child(new.executor) if parent else executor_under(deps, run, new)
        if executor != run.executor and not (executor.model and run.executor.model):
            raise _refusal(run, f"its executor would be `{executor}` in place of `{run.executor}`")
        kept = {one.name: run.inputs[one.name] for one in new.inputs if one.name in run.inputs}
        try:
            inputs = parse_inputs(new, kept)
            KINDS[executor.kind](deps, executor, new).check()  # a script of its own is in its queue already
            for callee in new.callees if parent is None else ():
                below = deps.family(callee.edition)
                checked_executor(deps, executor.for_child(below[0].executor), below)
        except UsageError as error:
            raise _refusal(run, f"under `{new.name}` as it is now: {error.message}") from error
        if parent is None:
            check_model(deps, new, executor)
        if changed := differing(inputs, kept):
            raise _refusal(run, f"its input `{min(changed)}` would have another value")
        return _Planned(run, old, new, inputs, executor)

    def _check_conditions(self, plan: _Planned) -> None:
        """Those that are new. A run that has yet to pass its entry checks is held to them all there too."""
        old, new = plan.old, plan.new
        plan.checked = [
            *_added(old.preconditions, new.preconditions),
            *_added(old.invariants, new.invariants),
            *(() if new.callees else _added(old.assumptions, new.assumptions)),
        ]
        if not plan.run.head.length:
            plan.checked = []  # a child whose turn has not come
        moved = plan.run.model_copy(update={"edition": new.edition, "inputs": plan.inputs})
        needed = [*expressions_of(plan.checked), *filter(None, [new.budgets.finish_by])]
        try:
            plan.snapshot = MoveAttempt(self._deps, moved).read_facts(needed, insist=False)
        except Throttled:
            raise _refusal(plan.run, BUSY, "try again later") from None
        for condition in plan.checked:
            if fault := conditions.fault(plan.snapshot, condition):
                raise _refusal(plan.run, f"in the new version, {fault}")

    def _apply(self, db: Db, plan: _Planned, plans: Sequence[_Planned], migration_id: str) -> None:
        old, new, snapshot, top = plan.old, plan.new, plan.snapshot, plans[0]
        assert snapshot is not None
        with transaction_in(self._deps, db, plan.run.id) as tx:
            run, clock = tx.run, tx.progress.checks
            run.version, run.edition, run.inputs, run.executor = new.version, new.edition, plan.inputs, plan.executor
            tx.contract = new
            if self._widens(top.run.edition) and not same_person(self._actor.name, run.principal):
                tx.progress.people.involve(self._actor.name)
            if not run.head.length:
                return  # its record will begin under the new version
            below = (one.run for one in plans) if new.callees else ()
            tx.record(
                events.Migrated(
                    id=migration_id,
                    person=self._actor,
                    before=events.Pinned(version=old.version, edition=old.edition),
                    version=new.version,
                    edition=new.edition,
                    executor=run.executor,
                    inputs=run.inputs,
                    runs=[one.id for one in below if one.parent_id == run.id and not one.head.length],
                    facts=snapshot.facts,
                    holds={condition.text: True for condition in plan.checked},
                )
            )
            if clock.deadline is not None and _clock_of(old) != _clock_of(new):
                if new.budgets.states_deadline and not old.budgets.states_deadline:  # only a default clock stops
                    entered = record.raw_entries(db, run.id, kinds=[events.EntryChecked.KIND])[0].at
                    clock.put_off(min(entered - clock.start_clock(tx.now), 0))
                failure = set_deadline(tx, snapshot)
                _refuse_if(run, failure.reason if failure else "its time would be up" * clock.is_overdue(tx.now))
            _refuse_if(run, carry_over(tx, old), "try again when it waits")
            if run.move and run.move.do == "gather":  # its children's effects rest on those that have just held
                added = (at for at, one in enumerate(new.preconditions) if one in plan.checked)
                clock.rely_on(sorted({*clock.held, *added}))


def check_is_movable(run: Run) -> None:
    if run.ended:
        help = f"`remit retry {run.root_id}` goes on under the version in force" if run.state == "failed" else None
        raise NotAllowed(f"the run `{run.id}` has ended", help=help)
    if run.parent_id is not None:
        raise NotAllowed(f"`{run.id}` is part of a larger run, and moves with it", help=f"migrate `{run.root_id}`")


def _approvals(contract: Contract) -> Iterator[list[Approver]]:
    """The seats that whoever has steered a run can't fill."""
    return (seats for _, _, seats in duties(contract.model_copy(update={"owner": None, "steps": (), "failure": ()})))


def _added(old: Sequence[Condition], new: Sequence[Condition]) -> list[Condition]:
    known = [condition.expressions for condition in old]
    return [condition for condition in new if condition.expressions not in known]


def _clock_of(contract: Contract) -> object:
    return contract.budgets.seconds, contract.budgets.finish_by, "seconds" in contract.budgets.stated


def _mark(run: Run) -> object:
    """It differs after anything that bears on the checks, and not because a wait has read its facts again."""
    return run.head.length, run.cancel, run.edition, run.move and run.move.do, run.progress.place


def _refuse_if(run: Run, reason: str | None, help: str = WAY_OUT) -> None:
    if reason:
        raise _refusal(run, reason, help)


def _refusal(run: Run, reason: str, help: str = WAY_OUT) -> NotAllowed:
    where = f"in its child `{run.id}`, " if run.parent_id else ""
    return NotAllowed(f"`{run.root_id}` can't be migrated, and is as it was: {where}{reason}", help=help)
