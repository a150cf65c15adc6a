"""Judging past runs under a changed spec, on the facts that were recorded with them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from remit.audit.chain import Chain, values_of_tree
from remit.audit.conduct import is_as_proposed
from remit.audit.redaction import Redactor
from remit.gate import Ground, decide_on
from remit.gate.arguments import as_read
from remit.ledger import Db, auditing, runs
from remit.ledger.record import Recorded
from remit.ledger.runs import CHILD_MARK, Run
from remit.model.base import Json, JsonObject, Value
from remit.model.contract import Approver, Contract
from remit.model.events import Admitted, Decided, Intent, ReceiptTaken
from remit.reports.replay_conditions import Rechecked, Rechecks, at_entry, at_verification
from remit.reports.replay_grounds import Occasion, Usage, reground
from remit.runtime.core.dependencies import Dependencies

Ruling = Literal["allow", "deny", "escalate"]


class Replayed(Value):
    run: str
    entry: int
    tool: str
    args: Json
    was: Ruling  # `allow` for an observed call, since nothing stopped it
    observed: bool = False
    was_made: bool = False
    now: Ruling | Literal["unknown"]
    changed: bool  # in the ruling, or in who is asked
    because: tuple[str, ...] = ()
    approvers: tuple[Approver, ...] = ()
    missing: tuple[str, ...] = ()  # what the spec now needs, and the record doesn't have


class Replay(Value):
    spec: str
    version: str
    runs: int
    more_runs: bool  # older ones were left out
    proposals: int
    same: int
    now_denied: int
    now_allowed: int
    now_asked: int
    unknown: int
    differences: tuple[Replayed, ...]
    preconditions: Rechecks
    goals: Rechecks


def replay(deps: Dependencies, family: Sequence[Contract], *, runs_of: str | None = None, limit: int = 1000) -> Replay:
    """Covers the newest runs of the spec and the runs below them, since its rules bind those too.

    The organisation's rules are those of their file. To replay them is to cover the runs of every spec.
    """
    rules, is_of_all = deps.project.rules(), family[0].is_rules and runs_of is None
    name = runs_of or family[0].name
    current = {} if family[0].is_rules else {contract.name: contract for contract in family} | {name: family[0]}
    with deps.ledger.reading() as db:
        found = runs.newest(db, spec=None if is_of_all else name, with_children=not is_of_all, limit=limit + 1)
    usage, counts, differences = Usage(deps.ledger), Counter[str](), []
    entries: list[Rechecked] = []
    verifications: list[Rechecked] = []
    for run in reversed(found[:limit]):
        with deps.ledger.reading() as db:
            chains = _with_those_below(db, run)
        for chain in chains:
            for admitted in chain.of(Admitted)[:1]:
                old = deps.contract(admitted.event.edition)
                entries += at_entry(chain, deps.contract, current.get(old.name, old))
                verifications += at_verification(chain, deps.contract, current.get(old.name, old))
            made = {sent.event.operation for sent in chain.of(Intent)}
            for entry, history in _proposals(chain):
                replayed = _replay_decision(deps, chain, entry, history, made, current, rules, usage)
                differs = replayed.changed or replayed.now == "unknown"
                counts[replayed.now if differs else "same"] += 1
                differences += [replayed] if differs else []
    with deps.ledger.reading() as db:
        redactor = Redactor(db)
        differences = [_redacted(redactor, replayed) for replayed in differences]
    return Replay(
        spec=family[0].name,
        version=family[0].version,
        runs=len(found[:limit]),
        more_runs=len(found) > limit,
        proposals=counts.total(),
        same=counts["same"],
        now_denied=counts["deny"],
        now_allowed=counts["allow"],
        now_asked=counts["escalate"],
        unknown=counts["unknown"],
        differences=tuple(differences),
        preconditions=Rechecks.of(entries),
        goals=Rechecks.of(verifications),
    )


def since(before: Replay, after: Replay) -> Replay:
    """What `after` alone changes, where some runs were made under a version older than `before`."""
    earlier, later = ({(one.run, one.entry): one for one in each.differences} for each in (before, after))
    found = [one for key, one in later.items() if key not in earlier]
    for key, old in earlier.items():
        # One that `after` does not list goes back to what the record has.
        new = later.get(key) or old.model_copy(update={"now": old.was, "approvers": (), "missing": ()})
        if (old.now, old.approvers) != (new.now, new.approvers) and (key in later or old.changed):
            found.append(new if old.now == "unknown" else new.model_copy(update={"was": old.now}))
    counts = Counter(one.now for one in found)
    changes: dict[str, object] = {
        "now_denied": counts["deny"],
        "now_allowed": counts["allow"],
        "now_asked": counts["escalate"],
    }
    changes |= {"unknown": counts["unknown"], "same": after.proposals - len(found), "differences": tuple(found)}
    for name in ("preconditions", "goals"):
        known = {(one.run, one.now) for one in getattr(before, name).differences}
        changes[name] = Rechecks.of(
            [one for one in getattr(after, name).differences if (one.run, one.now) not in known]
        )
    return after.model_copy(update=changes)


def _redacted(redactor: Redactor, replayed: Replayed) -> Replayed:
    quoting = replayed.model_dump(mode="json", include={"tool", "args", "because"})
    return Replayed(**dict(replayed) | {name: redactor.field(replayed.run, name, it) for name, it in quoting.items()})


def _with_those_below(db: Db, run: Run) -> list[Chain]:
    below = [found for found in auditing.members(db, run.root_id) if found.startswith(run.id + CHILD_MARK)]
    shared = values_of_tree(db, run.root_id)
    return [Chain.load(db, run_id, run.head, shared) for run_id in (run.id, *below)]


def _proposals(chain: Chain) -> Iterator[tuple[Recorded[Decided], tuple[JsonObject, ...]]]:
    """The first decision on each, with the run's history up to there."""
    calls: dict[str, JsonObject] = {}
    history: dict[str, JsonObject] = {}
    for number, at, event in chain.events:
        match event:
            case ReceiptTaken(outcome="committed") if event.operation in calls:
                history.setdefault(event.operation, calls[event.operation] | {"result": event.result})
            case Decided() if event.operation not in calls:  # gating it again after an approval is no new proposal
                calls[event.operation] = {"tool": event.gate.tool, "args": event.gate.args}
                yield Recorded(number, at, event), tuple(history.values())


def _replay_decision(
    deps: Dependencies,
    chain: Chain,
    entry: Recorded[Decided],
    history: tuple[JsonObject, ...],
    made: set[str],
    current: Mapping[str, Contract],
    rules: Contract | None,
    usage: Usage,
) -> Replayed:
    call, was, gone = entry.event.call, entry.event.gate, chain.resolved[entry.number].gone
    was = was.model_copy(update={"decision": "allow", "approvers": ()}) if entry.event.observed else was
    past = {"run": chain.run_id, "entry": entry.number, "tool": was.tool, "args": was.args, "was": was.decision}
    past |= {"observed": entry.event.observed, "was_made": entry.event.operation in made}
    if gone or not is_as_proposed(entry.event):
        lost = "values that were erased" if gone else "the arguments as they were proposed"
        return Replayed(**past, now="unknown", changed=False, missing=(lost,))

    recorded = [Ground(deps.contract(g.edition), g.facts, g.context) for g in entry.event.grounds]
    own = current.get(recorded[0].contract.name, recorded[0].contract)
    occasion = Occasion(call.tool, as_read(own.tools.get(call.tool), call.args), entry.at, usage)
    again = []
    line = [ground for ground in recorded if not ground.contract.is_rules]
    for depth, ground in enumerate(line):
        owner = chain.run_id.rsplit(CHILD_MARK, depth)[0]
        contract = current.get(ground.contract.name, ground.contract)
        again.append(reground(occasion, ground, contract, owner, history if depth == 0 else None))
    if rules is not None:
        seen = recorded[-1]
        if len(line) > 1 and not seen.contract.is_rules:  # the top run's facts are about its own inputs
            seen = Ground(seen.contract, {}, seen.context.model_copy(update={"inputs": line[0].context.inputs}))
        top = chain.run_id.partition(CHILD_MARK)[0]
        again.append(reground(occasion, seen, rules, top, None if len(line) > 1 or own.callees else history))

    now = decide_on(call, [each.ground for each in again])
    missing = [name for each in again for name in each.missing_context]
    # Doubt about a fact never permits, so an allow stands whatever the missing facts were.
    if missing or now.decision != "allow":
        missing += [name for each in again for name in each.missing_facts]
    if missing:
        return Replayed(**past, now="unknown", changed=False, missing=tuple(dict.fromkeys(missing)))
    changed = (now.decision, now.approvers) != (was.decision, was.approvers)
    return Replayed(**past, now=now.decision, changed=changed, because=now.because, approvers=now.approvers)
