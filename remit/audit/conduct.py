"""Whether what an intact record says was done follows from the contracts, the facts and the people."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import NamedTuple

from remit.audit.batches import Batches
from remit.audit.chain import Chain
from remit.audit.findings import Audit, Finding
from remit.audit.integrity import Editions
from remit.audit.versions import check_migration, line_at
from remit.gate import REVISION, Ground, decide_on
from remit.gate.arguments import as_read
from remit.gate.decision import INVALID
from remit.ledger.run_ids import top_of
from remit.model import events
from remit.model.base import Json, digest
from remit.model.decisions import Call, Decision, Proposal
from remit.runtime.core.people import is_among, same_person
from remit.runtime.core.seats import still_needed
from remit.runtime.handlers.extra_approvers import recorded_approvers

RULING = ("tool", "args", "decision", "forbidden", "approvers")  # the wording of reasons may change between releases


def check_tree(audit: Audit, present: Mapping[str, Chain | None], editions: Editions) -> None:
    """`present` has each run that is there, with its chain if that is intact."""
    calls, batches = cache(_calls_of), cache(partial(Batches, present))
    for chain in filter(None, present.values()):
        conduct = _Conduct(audit, chain, present, editions, calls, batches)
        for number, _, event in chain.events:
            try:
                problems = list(conduct.check(number, event))
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                problems = [f"it is not a well-formed `{event.KIND}` entry ({type(error).__name__})"]
            for problem in problems:
                audit.find(chain.run_id, number, problem)


def is_as_proposed(decided: events.Decided) -> bool:
    """Not where the arguments were no JSON, so that only a likeness of them was recorded."""
    gate = decided.gate
    invalid = gate.decision == "deny" and any(reason.startswith(INVALID) for reason in gate.because)
    return not (invalid and gate.args != decided.call.args)


class _Calls(NamedTuple):
    """By operation."""

    sent: dict[str, str]  # its tool
    committed: set[str]
    args: dict[str, Json]  # where none was erased


def _calls_of(chain: Chain) -> _Calls:
    return _Calls(
        {sent.operation: sent.tool for _, _, sent in chain.of(events.Intent)},
        {taken.operation for _, _, taken in chain.of(events.ReceiptTaken) if taken.outcome == "committed"},
        {
            one.operation: one.gate.args
            for number, _, one in chain.of(events.Decided)
            if not chain.resolved[number].gone
        },
    )


def _difference(recorded: Decision, again: Decision) -> str | None:
    if again.decision != recorded.decision:
        return f"it records `{recorded.decision}`, but on its grounds the gate says `{again.decision}`"
    other = [name for name in RULING if getattr(again, name) != getattr(recorded, name)]
    return f"on its grounds the gate gives other {' and '.join(other)}" if other and again.decision != "deny" else None


class _Conduct:
    admitted: events.Admitted  # unset before that entry, where no decision is well-formed

    def __init__(
        self,
        audit: Audit,
        chain: Chain,
        tree: Mapping[str, Chain | None],
        editions: Editions,
        calls: Callable[[Chain], _Calls],
        batches: Callable[[], Batches],
    ) -> None:
        self.batches = batches
        self.audit, self.chain, self.tree, self.editions, self.calls = audit, chain, tree, editions, calls
        self.proposal: Proposal | None = None  # the last one, unless some of it was erased
        self.allowed: dict[str, bool] = {}  # by operation, as last decided
        self.sent: set[str] = set()
        self.tools: dict[str, str] = {}  # by operation
        self.asked: dict[str, str] = {}  # approval request -> operation
        self.yeses: defaultdict[str, set[str]] = defaultdict(set)  # by operation
        self.edits: list[events.PersonDecided] = []  # each is one yes, to a call that is yet to be allowed
        self.verified = False
        self.revision = 1  # of the gate: the highest that a decision has named so far

    def check(self, number: int, event: events.Event) -> Iterator[str]:
        match event:
            case events.Admitted():
                self.admitted = event
                if self.editions(event.edition) is None:
                    yield f"its contract {event.edition[:12]} was changed or deleted"
            case events.Migrated():
                self.yeses.clear()
                self.allowed, self.edits = {}, []
                yield from check_migration(self.tree, self.chain, number, event, self.editions)
            case events.Requested(kind="approval", operation_id=str(operation)):
                self.asked[event.id] = operation
            case events.PersonDecided(verb="approve") if event.request in self.asked:
                if event.edited is None:
                    self.yeses[self.asked[event.request]].add(event.person.name)
                else:
                    self.edits.append(event)
            case events.ApprovalWithdrawn() if event.request in self.asked:
                self.yeses[self.asked[event.request]].discard(event.person.name)
            case events.Decided():
                yield from self._note_revision(event.revision)
                yield from self._recompute(number, event)
                yield from self._authority(number, event)
            case events.Proposed():
                self.proposal = None if self.chain.resolved[number].gone else event.proposal
            case events.Kept():
                yield from self._kept(number, event)
            case events.UndoBegan():
                yield from self._undo(event)
            case events.Intent():
                self.sent.add(event.operation)
                if not self.allowed.get(event.operation):
                    yield f"{event.tool} was sent without an allow"
            case events.ReceiptTaken() if event.operation not in self.sent:
                yield f"{event.tool} has a receipt, and no intent before it"
            case events.ResultsGiven() if not self.chain.resolved[number].gone:
                yield from self._sources(event)
            case events.ChildrenCreated():
                yield from (f"its child {run} was deleted" for run in event.runs if run not in self.tree)
            case events.Gathered():
                yield from self._gathered(event)
            case events.GoalsVerified():
                self.verified = True
            case events.Exited(state="completed") if not self.verified:
                contract = self.editions(self.chain.edition_at(number) or "")
                if contract is None or contract.goals or event.verification == "verified":
                    yield "the run completed without a verification"

    def _note_revision(self, named: Json) -> Iterator[str]:
        """A decision that names a revision which it can't have had is held to today's rules."""
        if type(named) is not int or named < 1:
            yield "it names no possible revision of the gate"
            self.revision = max(self.revision, REVISION)
            return
        if named < self.revision:
            yield f"it names revision {named} of the gate, after a decision by revision {self.revision}"
        elif named > REVISION:
            yield f"it names revision {named} of the gate, and this release has {REVISION}: verify with a later one"
        self.revision = max(self.revision, named)

    def _recompute(self, number: int, decided: events.Decided) -> Iterator[str]:
        recorded, top = decided.grounds, self._top_admission()
        line = line_at(self.tree, self.chain.run_id, number)
        contracts = [self.editions(ground.edition) for ground in recorded]
        strays = any(own not in (None, ground.edition) for own, ground in zip(line, recorded, strict=False))
        rules = contracts[len(line) :]
        if strays or len(recorded) < len(line) or any(one and not one.is_rules for one in rules):
            yield "it was not decided under the contracts of the run and its ancestors"
        if None in contracts[1 : len(line)]:
            yield "the contract of one of its ancestors was changed or deleted"
        if top and top.rules not in (None, *(ground.edition for ground in recorded[len(line) :])):
            yield "it was not decided under the organisation's rules that its top run began under"
        if None in rules:
            yield "the organisation's rules that it was decided under were changed or deleted"
        if None in contracts or self.chain.resolved[number].gone or not is_as_proposed(decided):
            self.audit.not_recomputable += 1
            return
        self.audit.recomputed += 1
        grounds = [Ground(one, g.facts, g.context) for one, g in zip(contracts, recorded, strict=True) if one]
        difference = _difference(decided.gate, decide_on(decided.call, grounds))
        if difference and self.revision < REVISION:
            self.audit.earlier_rules.append(Finding(self.chain.run_id, number, difference))
        elif difference:
            yield difference

    def _top_admission(self) -> events.Admitted | None:
        """Where its record is at hand."""
        top = self.tree.get(top_of(self.chain.run_id))
        first = top.events[0].event if top else None
        return first if isinstance(first, events.Admitted) else None

    def _authority(self, number: int, decided: events.Decided) -> Iterator[str]:
        operation, gate, votes = decided.operation, decided.gate, decided.votes
        self.tools[operation] = gate.tool
        if decided.batch:
            own = None if self.chain.resolved[number].gone else self.editions(decided.grounds[0].edition)
            yield from self.batches().problems(self.chain.run_id, decided, own.tools[gate.tool] if own else None)
            self.yeses[operation].update(decided.batch.votes)
        for vote in (vote for vote in votes if vote.person not in self.yeses[operation]):
            if edit := next((edit for edit in self.edits if self._is_edit_to(edit, vote.person, number, gate)), None):
                self.yeses[operation].add(vote.person)
                self.edits.remove(edit)
        self.allowed[operation] = decided.decision == "allow" or decided.observed
        if decided.observed:
            contract = self.editions(self.admitted.edition)
            if contract and not self.admitted.executor.observes(contract.tool(gate.tool)):
                yield "it is marked as only observed, though its run or its tool is enforced"
        if decided.decision != "allow":
            return
        if gate.decision == "deny" or decided.obstacle is not None:
            yield "it allows a call that was denied"
        elif gate.decision == "escalate" or decided.ahead_of:
            for index, vote in enumerate(votes):
                if vote.person not in self.yeses[operation]:
                    yield f"it counts {vote.person}, who did not approve this call"
                elif any(same_person(vote.person, earlier.person) for earlier in votes[:index]):
                    yield f"it counts {vote.person} twice"
                elif vote.requester != same_person(vote.person, self.admitted.principal):
                    yield f"it is wrong about whether {vote.person} started the run"
                elif is_among(self.admitted.principal, vote.stands_in_for):
                    yield f"it counts {vote.person} in the place of whoever started the run"
            if missing := still_needed(recorded_approvers(decided), votes):
                yield f"it allows a call without the approval of {missing[0].role or 'the requester'}"

    def _is_edit_to(self, edit: events.PersonDecided, person: str, number: int, gate: Decision) -> bool:
        is_same = self.chain.resolved[number].gone or edit.edited == gate.args
        return is_same and edit.person.name == person and self.tools.get(self.asked[edit.request]) == gate.tool

    def _undo(self, undo: events.UndoBegan) -> Iterator[str]:
        """Permitting an effect permits its undo."""
        self.allowed[undo.operation] = True
        doer = self.tree.get(undo.of_run)
        if doer is not None and undo.undoes not in self.calls(doer).sent:
            yield f"it undoes an effect that run {doer.run_id} never sent"

    def _kept(self, number: int, kept: events.Kept) -> Iterator[str]:
        if kept.of_run not in (self.chain.run_id, *self.admitted.earlier_tries):
            yield f"it keeps an effect of run {kept.of_run}, which is no try of its own"
        if (doer := self.tree.get(kept.of_run)) is None:
            return
        calls, contract = self.calls(doer), self.editions(self.chain.edition_at(number) or "")
        if calls.sent.get(kept.operation) != kept.tool or kept.operation not in calls.committed:
            yield f"it keeps an effect that run {doer.run_id} never made"
        elif contract and isinstance(self.proposal, Call) and kept.operation in calls.args:
            tool = contract.tools[kept.tool]
            given = kept.args if tool.converts else self.proposal.args  # only the tool's own code can convert them
            proposed, made = (digest(as_read(tool, args)) for args in (given, calls.args[kept.operation]))
            if self.proposal.tool != kept.tool or (proposed != made and not kept.chosen):
                yield "it keeps an effect that is not the call which was proposed"

    def _sources(self, given: events.ResultsGiven) -> Iterator[str]:
        calls, contract = self.calls(self.chain), self.editions(self.admitted.edition)
        for name in (one.name for one in (contract.results if contract else ()) if one.sourced):
            if given.results.get(name) is not None and not given.sources.get(name):
                yield f"the result `{name}` has no sources"
        for operation in {one for sources in given.sources.values() for one in sources}:
            if operation not in self.sent or operation not in calls.committed:
                yield f"the source {operation} is no read that the run had made"

    def _gathered(self, gathered: events.Gathered) -> Iterator[str]:
        for run_id, (_, head) in gathered.runs.items():
            child = self.tree.get(run_id)
            if child is not None and all(entry.hash != head for entry in child.entries):
                yield f"the record of its child {run_id} is not the one that it gathered"
