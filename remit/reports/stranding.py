"""Which open runs the project's files, as they are, would leave unable to go on. It only reads the ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Literal

from remit.errors import UsageError
from remit.expressions import references
from remit.gate import InvalidArguments, in_play, normalise
from remit.gate.changed_schemas import narrowing, without_parameters
from remit.language.vetting import duties, too_few
from remit.ledger import Db, open_work, operations, requests, turns
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.ledger.runs import Run
from remit.model.base import Value
from remit.model.conditions import Expr, Fact
from remit.model.contract import Approver, Contract
from remit.model.decisions import Call
from remit.model.executor import ExecutorRef
from remit.model.tools import ToolSpec
from remit.reports.to_come import Foreseen, ToCome
from remit.runtime.core import authority, changed_tools, organisation
from remit.runtime.core.changed_tools import Use
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import reached
from remit.runtime.core.pinning import why_not_sent
from remit.runtime.core.seats import still_needed
from remit.runtime.lifecycle.executors import load_executor

Line = Sequence[ToCome]  # a run, those above it, and the organisation's rules


class Reason(Value):
    kind: Literal["tool", "fact", "undo", "role", "executor"]
    name: str
    text: str


class Stranded(Value):
    run: str
    spec: str
    version: str
    reasons: tuple[Reason, ...]


class OpenRuns(Value):
    checked: int
    stranded: tuple[Stranded, ...]


def survey(deps: Dependencies, specs: Collection[str] = ()) -> OpenRuns:
    """Of the runs of these specs and those below them, or of all. Roles are the files', published or not."""
    with deps.ledger.reading() as db:
        found = _Survey(deps, db)
        wanted = [run for run in found.runs.values() if not specs or any(one.spec in specs for one in found.line(run))]
        each = ((run, tuple(dict.fromkeys(found.reasons(run)))) for run in wanted)
        stranded = (Stranded(run=run.id, spec=run.spec, version=run.version, reasons=why) for run, why in each if why)
        return OpenRuns(checked=len(wanted), stranded=tuple(stranded))


class _Survey:
    def __init__(self, deps: Dependencies, db: Db) -> None:
        self._deps, self._db, self._settings, self._tools = deps, db, deps.project.settings, deps.tools
        self.runs = {run.id: run for run in open_work.open_runs(db)}
        self._asked: defaultdict[str, list[Request]] = defaultdict(list)
        for request in requests.inbox(db):
            self._asked[request.run_id].append(request)
        self._undoable: defaultdict[str, list[Operation]] = defaultdict(list)
        for effect in open_work.undoable(db):
            self._undoable[effect.root_id].append(effect)
        self._is_touched = cache(self._may_be_touched)
        self._executor_fault = cache(self._why_no_executor)
        self._model_fault = cache(self._why_no_model)
        self._apart_from = cache(self._both_without)

    def line(self, run: Run) -> list[Run]:
        parent = self.runs.get(run.parent_id or "")
        return [run, *(self.line(parent) if parent else ())]

    def reasons(self, run: Run) -> Iterator[Reason]:
        line, people = self.line(run), run.progress.people
        barred = () if people.starter_unknown else run.participants
        yield from self._of_requests(run, barred)
        yield from self._of_undos(run)
        top = line[-1], self._deps.contract(line[-1].edition)
        may_run = all(authority.may_run(self._settings, one, *top) for one in self._deps.family(run.edition))
        rules = organisation.begun_under(self._db, line[-1])
        editions = (*(one.edition for one in line), *(one.edition for one in rules))
        if not may_run or self._is_touched(editions, run.executor, barred):
            binding = (ToCome(one, run.executor, run.principal, run.inputs) for one in rules)
            yield from self._of_line([*map(self._to_come, line), *binding], top, barred, set())

    def _may_be_touched(self, editions: tuple[str, ...], executor: ExecutorRef, barred: tuple[str, ...]) -> bool:
        """Whether anything that such a run could ever need has changed. For most runs this is the whole check."""
        family = self._deps.family(editions[0])
        everything = [*family, *map(self._deps.contract, editions[1:])]
        return (
            any(self._changed(tool) for one in everything for tool in one.tools.values())
            or any(too_few(seats, self._settings, barred) for one in everything for _, _, seats in duties(one))
            or any(self._executor_fault(executor.for_child(one.executor), one.edition) for one in family[1:])
            or any(self._model_fault(name) for one in family for name in self._models(one, executor))
        )

    def _to_come(self, run: Run) -> ToCome:
        progress, script = run.progress, None
        if run.executor.script is not None:
            left = turns.after(self._db, run.id, progress.turns.last)
            script = [turn.proposal for turn in left if isinstance(turn.proposal, Call)]
        is_stopping = bool(run.cancel or progress.failures.cancelled or progress.failures.ending)
        contract = self._deps.contract(run.edition)
        return ToCome(contract, run.executor, run.principal, run.inputs, progress, script, is_stopping)

    def _of_line(
        self, line: Line, top: tuple[Run, Contract], barred: Sequence[str], seen: set[str]
    ) -> Iterator[Reason]:
        own = line[0]
        for call in own.calls:
            if why := self._why_refused(line, call, "call"):
                yield Reason(kind="tool", name=call.tool, text=f"`{call.tool}`, for {call.where}: {why}")
        for level in line:
            ruled = [expr for tool in {call.tool for call in own.calls} for expr in in_play(level.contract, tool)]
            yield from self._of_facts(level, [*ruled, *(own.expressions if level is own else ())])
        yield from self._of_roles(line, top, barred)
        for name in self._models(own.contract, own.executor if own.needs_executor else None):
            if why := self._model_fault(name):
                yield Reason(kind="executor", name=name, text=why)
        for callee, inputs in own.callees():
            if (mark := repr((callee.edition, inputs, [one.contract.edition for one in line]))) in seen:
                continue
            seen.add(mark)
            child = self._deps.contract(callee.edition)
            defaults = {one.name: one.default for one in child.inputs if one.presence in ("default", "optional")}
            inputs = {name: value for name, value in defaults.items() if name not in callee.inputs} | inputs
            below = ToCome(child, own.executor.for_child(child.executor), own.principal, inputs)
            found = list(self._of_line([below, *line], top, barred, seen))
            if why := self._executor_fault(below.executor, child.edition):
                found.append(Reason(kind="executor", name=below.executor, text=why))
            yield from (
                one.model_copy(update={"text": f"in `{child.name}`, not yet started, {one.text}"}) for one in found
            )

    def _why_refused(self, line: Line, call: Foreseen, use: Use) -> str | None:
        contract = line[0].contract
        pinned = contract.tools[call.tool]
        if not self._changed(pinned):
            return None
        if reason := changed_tools.why_unfit(self._tools, pinned, use):
            return reason
        now, contracts = self._tools.specs[call.tool], (one.contract for one in line)
        chosen = pinned.parameters.get("properties", {}) if call.unknown is None else call.unknown
        unguarded = changed_tools.why_unguarded(now, pinned, contracts, self._deps.project.readings)
        if reason := unguarded or narrowing(now, pinned, chosen):
            return reason
        # An agent's call is tried with all that is optional left out.
        unknown = frozenset(pinned.parameters.get("required", ())) if call.unknown is None else call.unknown
        now, known = self._apart_from(contract.edition, call.tool, unknown)
        try:
            args = normalise(known, call.args)
        except InvalidArguments:
            return None  # the gate denies it, whichever tool is there
        try:
            args = args if unknown else self._tools.convert(pinned, args)
        except InvalidArguments as error:
            return str(error)
        return changed_tools.why_misread(now, known, use, args)

    def _of_facts(self, level: ToCome, expressions: Sequence[Expr]) -> Iterator[Reason]:
        for fact in reached(level.contract, expressions):
            if self._changed(level.contract.tools[fact.tool]):
                why = self._why_refused([level], level.foresee(fact.tool, fact.args, ""), "fact")
                if why := why or self._lost_field(level.contract, fact, expressions):
                    yield Reason(kind="fact", name=fact.name, text=f"`{fact.tool}`, for the fact `{fact.name}`: {why}")

    def _lost_field(self, contract: Contract, fact: Fact, expressions: Sequence[Expr]) -> str | None:
        tools = contract.tools[fact.tool], self._tools.specs[fact.tool]
        was, now = ((tool.returns or {}).get("properties", {}).keys() for tool in tools)
        paths = (path for expr in expressions for path in references(expr.source))
        lost = {path[1] for path in paths if path[0] == fact.name and path[1:]} & (was - now if now else set())
        return f"its result no longer has `{min(lost)}`" if lost else None

    def _of_undos(self, run: Run) -> Iterator[Reason]:
        """A top run may undo all that stands in its tree."""
        if run.parent_id is not None:
            return
        for effect in operations.standing_below(self._db, run) if run.earlier_tries else self._undoable[run.id]:
            pinned = self._deps.contract(effect.edition).tools[effect.tool]
            if effect.reversible and self._changed(pinned):
                undo = effect.model_copy(update={"kind": "undo", "outcome": None})
                if why := why_not_sent(self._deps, undo):
                    yield Reason(kind="undo", name=effect.tool, text=f"`{effect.tool}`, to undo what stands: {why}")

    def _of_requests(self, run: Run, barred: Sequence[str]) -> Iterator[Reason]:
        for request in self._asked[run.id]:
            votes = self._deps.staff.standing(request.approvers, request.votes)
            empty = still_needed(request.approvers, votes)
            seats = [seat.model_copy(update={"count": empty.count(seat)}) for seat in dict.fromkeys(empty)]
            seats = seats if request.approvers else [Approver(role=request.role)]
            apart = {"approval": barred, "judgement": run.progress.people.involved}.get(request.kind, ())
            if lack := too_few(seats, self._settings, [*apart, *(vote.person for vote in votes)]):
                yield _unstaffed(seats, f"nobody could decide its open {request.kind}: {lack}")

    def _of_roles(self, line: Line, top: tuple[Run, Contract], barred: Sequence[str]) -> Iterator[Reason]:
        own = line[0]
        if own.calls and not authority.may_run(self._settings, own.contract, *top):
            roles = " or ".join(own.contract.started_by)
            yield Reason(kind="role", name=roles, text=f"{own.principal} started it, and is no longer in {roles}")
        goals = () if own.is_stopping else own.contract.goals
        rest = own.contract.model_copy(update={"steps": tuple(own.steps.values()), "rules": (), "goals": goals})
        for _, duty, seats in duties(rest):
            if lack := too_few(seats, self._settings):
                yield _unstaffed(seats, f"nobody could {duty.replace('this', 'a later')}: {lack}")
        is_asked = own.progress.turns.pending is not None and own.progress.turns.pending.gated
        named = {role for level in line for role in level.contract.people}
        for call in own.calls[is_asked:]:  # the request for a call that has been gated is looked at itself
            rules = [rule for level in line for rule in level.rules_that_may_ask(call)]
            always = [rule.approver for rule in rules if rule.approver and rule.kind != "may" and not rule.when]
            for seats in ([rule.approver, *always] for rule in rules if rule.approver):
                if lack := too_few([seat for seat in seats if seat.role not in named], self._settings, barred):
                    yield _unstaffed(seats, f"nobody could approve `{call.tool}`, for {call.where}: {lack}")

    def _changed(self, pinned: ToolSpec) -> bool:
        tool = self._tools.get(pinned.name)
        return tool is None or not changed_tools.is_unchanged(tool.spec, pinned)

    def _both_without(self, edition: str, tool: str, names: frozenset[str]) -> tuple[ToolSpec, ToolSpec]:
        pinned = self._deps.contract(edition).tools[tool]
        return without_parameters(self._tools.specs[tool], names), without_parameters(pinned, names)

    def _models(self, contract: Contract, executor: ExecutorRef | None) -> list[str]:
        is_judged = any(goal.condition is None and goal.judge is None for goal in contract.goals)
        return list(filter(None, [executor.model if executor else None, self._settings.judge if is_judged else None]))

    def _why_no_model(self, name: str) -> str | None:
        try:
            self._deps.model(name).check()
        except UsageError as error:
            return error.message
        return None

    def _why_no_executor(self, executor: ExecutorRef, edition: str) -> str | None:
        """For a child. A run that has been started has its script in the ledger."""
        try:
            load_executor(self._deps, executor, self._deps.contract(edition))
        except UsageError as error:
            return error.message
        return None


def _unstaffed(seats: Sequence[Approver], text: str) -> Reason:
    return Reason(kind="role", name=" and ".join(dict.fromkeys(filter(None, (seat.role for seat in seats)))), text=text)
