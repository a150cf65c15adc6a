"""Working out which calls the items of a `For each` will need approved, before any of them starts.

This only decides what is listed. Each call is still gated when its turn comes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count, takewhile

from remit.expressions import Failure
from remit.gate import arguments_from
from remit.ledger import operations, runs
from remit.ledger.requests import RISKS
from remit.ledger.runs import CHILD_MARK
from remit.model.batch import ListedCall
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.decisions import Call
from remit.model.steps import CallTemplate, Finish, ForEach, Step, Work, callees_of, expressions_in
from remit.runtime.core.attempt import FactSnapshot, MoveAttempt, expressions_of
from remit.runtime.core.transaction import Lineage
from remit.runtime.handlers.extra_approvers import approvers_needed
from remit.runtime.handlers.foreseen_ruling import foreseen_ruling
from remit.runtime.lifecycle.admission import new_run
from remit.runtime.lifecycle.batches import MOST_LISTED, Foreseen, call_digest
from remit.runtime.lifecycle.items import StepFailed, Wanted, keys_of, pair, wanted_by


def foresee(attempt: MoveAttempt) -> list[Foreseen]:
    """Of the present step, and of those straight after it that are approved together too."""
    contract, progress = attempt.contract, attempt.progress
    present = progress.place.position + 1
    step = contract.steps[present - 1]

    def joins(position: int) -> bool:
        other = contract.steps[position - 1]
        is_beside = (other.depth, other.cleanup) == (step.depth, step.cleanup) and not other.otherwise
        return isinstance(other, ForEach) and other.together and (position == present or is_beside)

    if progress.batch.decided == present:
        return []
    positions = takewhile(joins, range(present, len(contract.steps) + 1))
    listing, found = _Listing(attempt), list[Foreseen]()
    for position in (at for at in positions if at == present or not progress.place.is_finished(at)):
        found += listing.of_step(position)
    return found


class _Listing:
    def __init__(self, attempt: MoveAttempt) -> None:
        self._attempt = attempt
        self._lineage: Lineage = [(attempt.run, attempt.contract), *attempt.ancestors]
        self._charged: defaultdict[str, Decimal] = defaultdict(Decimal)
        self._runs, self._items, self._listed = count(1), count(1), 0
        with attempt.deps.ledger.glancing() as db:
            made = operations.standing_below(db, attempt.run) if attempt.progress.place.has_children else []
        specs = ((attempt.deps.contract(one.edition).tool(one.tool), one.args) for one in made)
        self._made = Counter(call_digest(tool, args) for tool, args in specs)

    def of_step(self, position: int) -> Iterator[Foreseen]:
        attempt, step = self._attempt, self._attempt.contract.steps[position - 1]
        snapshot = self._read(self._lineage, expressions_in(step))
        if step.guard and snapshot.scope.holds(step.guard) is not True:
            return
        wanted = self._wanted(step, snapshot)
        with attempt.deps.ledger.glancing() as db:
            earlier = pair(step, wanted, runs.children(db, attempt.run, position))
        for key, one, old in zip(keys_of(step, position, wanted), wanted, earlier, strict=True):
            is_done = old is not None and old.succeeded and position not in attempt.progress.redo.steps
            number = next(self._items)
            if not (is_done or attempt.progress.batch.struck_by(key)) and self._listed <= MOST_LISTED:
                yield from (call._replace(item=number) for call in self._of_child(self._lineage, (key,), one))

    def _of_child(self, above: Lineage, path: tuple[str, ...], wanted: Wanted) -> Iterator[Foreseen]:
        parent, contract = above[0][0], wanted.contract
        run_id = f"{parent.id}{CHILD_MARK}0.{next(self._runs)}"  # no step has this position
        run = new_run(contract, run_id, "", wanted.inputs, parent.principal, parent.executor)
        run.root_id = parent.root_id
        line = [(run, contract), *above]
        needed = [*contract.preconditions, *contract.entry_assumptions]
        entry = self._read(line, expressions_of(needed))
        if any(entry.scope.holds(condition) is False for condition in needed):
            return
        for position, step, snapshot in self._steps_taken(line):
            for template in step.calls or () if isinstance(step, Work) else ():
                yield from self._of_call(line, path, template, snapshot, closing=False)
            below = self._wanted(step, snapshot)
            for key, one in zip(keys_of(step, position, below), below, strict=True):
                yield from self._of_child(line, (*path, key), one)
        for closing in filter(None, (goal.closing for goal in contract.goals)):
            yield from self._of_call(line, path, closing, self._read(line, list(closing.args.values())), closing=True)

    def _steps_taken(self, line: Lineage) -> Iterator[tuple[int, Step, FactSnapshot]]:
        """As the facts are now. One whose `If` can't be worked out yet may be taken, so it counts."""
        contract: Contract = line[0][1]
        outline, possible, certain, is_finished = contract.outline, set[int](), set[int](), False
        for position, step in enumerate(contract.steps, 1):
            block = outline.enclosing(position)
            is_ruled_out = (block and block not in possible) or not certain.isdisjoint(outline.choice(position))
            if is_ruled_out or outline.waited_on(position) or (is_finished and not step.cleanup):
                continue
            snapshot = self._read(line, expressions_in(step))
            if (holds := step.guard is None or snapshot.scope.holds(step.guard)) is False:
                continue
            is_sure = (
                holds is True and possible.isdisjoint(outline.choice(position)) and (not block or block in certain)
            )
            possible.add(position)
            certain.update([position] * is_sure)
            is_finished |= is_sure and isinstance(step, Finish)
            yield position, step, snapshot

    def _of_call(
        self, line: Lineage, path: tuple[str, ...], template: CallTemplate, snapshot: FactSnapshot, *, closing: bool
    ) -> Iterator[Foreseen]:
        contract = line[0][1]
        tool = contract.tools[template.tool]
        args = arguments_from(template.args, tool, snapshot.scope)
        if any(isinstance(value, Failure) for value in args.values()):
            return
        prepared = self._attempt.deps.tools.prepare(tool, Call(tool=tool.name, args=args))
        if prepared.args is None:
            return
        if self._made[digest := call_digest(tool, prepared.args)] > 0:  # by an earlier try
            self._made[digest] -= 1
            return
        decision, _, amounts = foreseen_ruling(self._attempt, line, prepared, self._charged, closing=closing)
        for meter, amount in amounts.items() if decision.decision != "deny" else ():
            self._charged[meter] += amount
        if decision.decision == "escalate":
            self._listed += 1
            listed = ListedCall(
                tool=tool.name, args=decision.args, because=decision.because, reversible=not tool.irreversible
            )
            seats = approvers_needed(decision.approvers, None, line[-1][0].progress.people.starter_unknown)
            yield Foreseen(path, digest, listed, seats, max(RISKS[one.risk] for _, one in line))

    def _wanted(self, step: Step, snapshot: FactSnapshot) -> list[Wanted]:
        try:
            return wanted_by(self._attempt.deps, step, snapshot.scope)[0] if callees_of(step) else []
        except StepFailed:  # the step itself fails on this, if it is still so when its turn comes
            return []

    def _read(self, line: Lineage, expressions: Sequence[Expr]) -> FactSnapshot:
        return self._attempt.read_facts(expressions, through=line[0], insist=False)
