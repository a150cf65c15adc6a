"""Drafting a spec from the calls that its runs made."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from remit.audit.chain import Chain, values_of_tree
from remit.audit.redaction import Redactor
from remit.authoring.draft import write_new
from remit.authoring.draft_patterns import SeenCall, patterns_of
from remit.authoring.draft_permissions import with_permissions
from remit.errors import UsageError
from remit.gate.arguments import as_read
from remit.ledger import runs
from remit.ledger.runs import Run
from remit.model.base import Json, Value
from remit.model.conditions import Expr, Sentence
from remit.model.contract import Approver, Contract, merged
from remit.model.decisions import Decision
from remit.model.events import CallsMissed, Decided, Intent
from remit.model.tools import ToolSpec
from remit.project.files import DRAFT
from remit.reports.replay import Replay, replay
from remit.runtime.core.facts import arguments_of, reached
from remit.service.caller import Caller

MOST_RUNS = 1000


class DraftedTool(Value):
    tool: str
    calls: int
    most_in_a_run: int
    permission: str
    also: tuple[str, ...]  # a `Must ask` for each further role that has had to approve
    free: tuple[str, ...]  # the arguments that it holds to nothing


class RunsDraft(Value):
    spec: str  # the file
    runs: int
    calls: int
    tools: tuple[DraftedTool, ...]
    removed: tuple[str, ...]  # the prohibitions and limits that would have denied a recorded call
    left_out: dict[str, int]  # calls that it does not permit, by why
    replay: Replay


def from_runs(caller: Caller, spec: str, folder: Path) -> RunsDraft:
    """The spec as its file is, with the narrowest permissions that cover the calls which its newest runs made."""
    caller.check_direct()
    project = caller.deps.project
    project.refuse_rules(spec)
    contract = project.contract(spec)
    with caller.reading() as db:
        found = runs.newest(db, spec=contract.name, with_children=True, limit=MOST_RUNS)
    evidence = _Evidence(caller, contract)
    for run in reversed(found):
        evidence.add(run)
    if not evidence.calls:
        why = "".join(f"; {count:,} were left out, as {why}" for why, count in evidence.left_out.items())
        help = 'let its agent work for a while in a session with `mode="observe"`'
        raise UsageError(f"no run of `{contract.name}` has made a call to draft from{why}", help=help)
    tools = [evidence.drafted(project.tools.specs[name]) for name in evidence.calls]
    restrictions: list[Sentence] = [*(rule for rule in contract.rules if rule.kind == "may not"), *contract.limits]
    broken: list[Sentence] = []
    while True:
        note = list(_note(contract, len(found), tools, broken))
        lines = {one.line for one in (*broken, *(rule for rule in contract.rules if rule.kind == "may"))}
        permissions = [sentence for one in tools for sentence in (one.permission, *one.also)]
        text = with_permissions(contract.text, without=lines, permissions=permissions, note=note)
        family = project.family_of_text(text, contract.name, project.root / contract.file)
        replayed = replay(caller.deps, family, limit=MOST_RUNS)
        reasons = {why for one in replayed.differences if one.now == "deny" and one.was_made for why in one.because}
        more = [one for one in restrictions if one not in broken and any(why.startswith(one.text) for why in reasons)]
        if not more:
            break
        broken += more
    write_new({(path := folder / f"{contract.name}{DRAFT}"): text})
    return RunsDraft(
        spec=str(path),
        runs=len(found),
        calls=sum(one.calls for one in tools),
        tools=tuple(tools),
        removed=tuple(one.text for one in broken),
        left_out=evidence.left_out,
        replay=replayed,
    )


class _Evidence:
    def __init__(self, caller: Caller, contract: Contract) -> None:
        self._caller, self._contract, self._project = caller, contract, caller.deps.project
        self.calls: defaultdict[str, list[SeenCall]] = defaultdict(list)
        self.left_out: Counter[str] = Counter()
        self._read_with: dict[str, set[str]] = {}
        self._asked: defaultdict[str, list[Approver]] = defaultdict(list)  # by tool: whose approval stays
        self._secrets: set[Json] = set()

    def add(self, run: Run) -> None:
        with self._caller.reading() as db:
            chain = Chain.load(db, run.id, run.head, values_of_tree(db, run.root_id))
            marks = Redactor(db).marks(run.id)
        self.left_out["Remit missed them"] += sum(one.event.calls for one in chain.of(CallsMissed))
        made = {sent.event.operation for sent in chain.of(Intent)}
        for number, _, decided in {one.event.operation: one for one in chain.of(Decided)}.values():
            if chain.resolved[number].gone:
                self.left_out["their values were erased"] += decided.operation in made
            elif decided.operation in made and not decided.grounds[0].context.closing:
                args = decided.gate.args if isinstance(decided.gate.args, dict) else {}
                self._add_call(run, decided, {name for name, it in args.items() if marks and marks.datum(it) != it})
        self.left_out = +self.left_out

    def drafted(self, tool: ToolSpec) -> DraftedTool:
        calls = self.calls[tool.name]
        conditions, free = patterns_of(calls, tool.parameters, self._read_with, self._secrets)
        when = " when " + " and ".join(f"`{condition}`" for condition in conditions) if conditions else ""
        asked = merged(self._asked[tool.name] or [self._default_approver()] * tool.irreversible)
        asks = f", with approval from {asked[0].label}" if asked else ""
        asks = ", with confirmation from the requester" if asked and asked[0].role is None else asks
        return DraftedTool(
            tool=tool.name,
            calls=len(calls),
            most_in_a_run=max(Counter(call.run for call in calls).values()),
            permission=f"May call `{tool.name}`{when}{asks}.",
            also=tuple(f"Must ask {one.label} before they call `{tool.name}`." for one in asked[1:]),
            free=tuple(free),
        )

    def _add_call(self, run: Run, decided: Decided, secret: set[str]) -> None:
        tool, ground = self._project.tools.get(decided.gate.tool), decided.grounds[0]
        args = as_read(tool.spec.in_zone(self._contract.timezone), decided.gate.args) if tool else None
        if tool is None or args is None:
            self.left_out["remit.yaml has no such tool" if tool is None else "their arguments were not valid"] += 1
            return
        then, now = self._caller.deps.contract(ground.edition), self._project.readings
        if any(fact.private and fact.tool == tool.spec.name for fact in now.values()):
            self.left_out["their tool reads a private fact"] += 1
            return
        known = (name for name, seen in ground.facts.items() if seen.error is None and name in now)
        facts = {name: ground.facts[name].value for name in known if not now[name].private}
        for name in facts.keys() - self._read_with.keys():
            self._read_with[name] = arguments_of(reached(then, [Expr(source=name, facts=(name,))]))
        inputs = {one.name: ground.context.inputs.get(one.name) for one in self._contract.inputs}
        secret |= set(tool.spec.sensitive)
        self._secrets.update(leaf for name in secret for leaf in _leaves(args.get(name)))
        self.calls[tool.spec.name].append(SeenCall(run.id, args, inputs, facts, frozenset(secret)))
        self._asked[tool.spec.name] += self._approvers_kept(then, decided.gate)

    def _approvers_kept(self, then: Contract, ruled: Decision) -> list[Approver]:
        """All that the spec's permissions name for the tool, unless those same permissions asked nobody."""
        now = [rule for rule in self._contract.rules if rule.kind == "may" and ruled.tool in rule.tools]
        was = [rule for rule in then.rules if rule.kind == "may" and ruled.tool in rule.tools]
        named = [rule.approver for rule in now if rule.approver]
        is_same = [(rule.when, rule.approver) for rule in now] == [(rule.when, rule.approver) for rule in was]
        return [] if is_same and ruled.decision == "allow" else named

    def _default_approver(self) -> Approver:
        staffed = (name for name, role in self._caller.settings.roles.items() if role.members)
        return Approver(role=self._contract.owner or next(staffed, None))


def _note(contract: Contract, runs: int, tools: list[DraftedTool], broken: list[Sentence]) -> Iterator[str]:
    yield f"Drafted from {runs:,} run{'s' * (runs != 1)} of {contract.name}. To adopt it:"
    yield "  1. Read each permission. It covers what was seen, which may be less than you mean, or more."
    yield '  2. An effect that can\'t be undone needs approval, until you write "without approval".'
    yield f'  3. Run "remit replay" on this file, and then save it as {contract.file}.'
    for one in tools:
        free = f" Nothing limits {', '.join(one.free)}." if one.free else ""
        yield f"{one.tool}: {one.calls:,} seen, at most {one.most_in_a_run:,} in one run.{free}"
    for sentence in broken:
        yield f"Taken out, since it would have denied a recorded call: {sentence.text}"


def _leaves(value: Json) -> Iterator[Json]:
    if isinstance(value, dict | list):
        yield from (leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in _leaves(item))
    else:
        yield value
