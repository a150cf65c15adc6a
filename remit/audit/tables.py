"""Whether the tables that people are shown agree with the record."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmodel import SQLModel

from remit.audit.chain import Chain, typed_answer
from remit.audit.findings import Audit
from remit.audit.integrity import Editions
from remit.errors import UsageError
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.ledger.runs import CHILD_MARK, Run
from remit.model import events
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.model.moves import State
from remit.runtime.handlers.extra_approvers import recorded_approvers
from remit.runtime.lifecycle.state_machine import OPEN

OfAnOperation = events.Decided | events.UndoBegan | events.Intent | events.ReceiptTaken | events.Absent


class Shown(NamedTuple):
    run: Run
    operations: Sequence[Operation]
    requests: Sequence[Request]


class OneOf(tuple[Json, ...]):
    """Where the record leaves a choice."""


@dataclass
class Expected:
    """A row as the record implies it: each field's value, and the entry that last set it."""

    first: int | None = None
    values: JsonObject = field(default_factory=dict)
    entries: dict[str, int] = field(default_factory=dict)

    def set(self, number: int, /, **values: Json) -> None:
        self.values |= values
        self.entries |= dict.fromkeys(values, number)

    def differences(self, row: SQLModel) -> Iterator[tuple[int | None, str]]:
        shown = row.model_dump(mode="json", include=set(self.values))
        shown |= {"votes": [vote["person"] for vote in shown["votes"]]} if "votes" in shown else {}
        for name, value in self.values.items():
            if shown[name] not in (value if isinstance(value, OneOf) else [value]):
                yield self.entries.get(name, self.first), name


def check_tables(
    audit: Audit, tree: Mapping[str, Chain | None], shown: Mapping[str, Shown], editions: Editions
) -> None:
    undone = _undone(tree)
    for run_id, rows in shown.items():
        chain, run = tree.get(run_id), rows.run
        if chain is None:
            continue
        if not chain.entries and (run.parent_id is None or run.execution or run.state != "pending"):
            audit.find(run_id, 1, "its whole record was deleted")
            continue
        admitted = chain.of(events.Admitted)
        contract = editions(admitted[0].event.edition if admitted else run.edition)
        if contract is None or any(editions(one.event.edition) is None for one in chain.migrations):
            continue  # reported with the entry that names it
        try:
            story = _Story(chain, contract, undone, editions)
        except (LookupError, TypeError, AttributeError, UsageError) as error:
            audit.find(run_id, None, f"its entries don't fit together, so its rows can't be checked ({error!r:.100})")
            continue
        for number, name in story.run.differences(run):
            audit.find(run_id, number, f"the run's `{name}` disagrees with the record")
        if admitted and admitted[0].event.rules != run.progress.rules:
            audit.find(run_id, admitted[0].number, "the run's `rules` disagree with the record")
        if run.progress.versions != [one.event.before.version for one in chain.migrations]:
            audit.find(run_id, story.run.entries.get("version"), "the run's earlier versions disagree with the record")
        if run.handoff and run.handoff.goals != run.progress.goals.states:
            audit.find(run_id, story.run.entries.get("handoff"), "the run's `goals` disagree with the record")
        _compare(audit, run_id, "operation", story.operations, {row.id: row for row in rows.operations})
        _compare(audit, run_id, "request", story.requests, {row.id: row for row in rows.requests})


def _compare(audit: Audit, run_id: str, what: str, due: Mapping[str, Expected], rows: Mapping[str, SQLModel]) -> None:
    for name in sorted(rows.keys() - due.keys()):
        audit.find(run_id, None, f"the {what} {name} is in the ledger and not in the record")
    for name, expected in due.items():
        if name not in rows:
            audit.find(run_id, expected.first, f"the {what} {name} was deleted from the ledger")
            continue
        for number, column in expected.differences(rows[name]):
            audit.find(run_id, number, f"the `{column}` of {what} {name} disagrees with the record")


def _undone(tree: Mapping[str, Chain | None]) -> set[str]:
    told = [event for chain in tree.values() if chain for _, _, event in chain.events]
    undoes = {event.operation: event.undoes for event in told if isinstance(event, events.UndoBegan)}
    committed = {e.operation for e in told if isinstance(e, events.ReceiptTaken) and e.outcome == "committed"}
    overtook = {event.operation for event in told if isinstance(event, events.OvertookUndo)}
    return {effect for undo, effect in undoes.items() if undo in committed} - overtook


class _Story:
    """Follows a record through, to the rows that it should have left."""

    def __init__(self, chain: Chain, contract: Contract, undone: set[str], editions: Editions) -> None:
        self.contract, self.editions = contract, editions
        parent, root = chain.run_id.rpartition(CHILD_MARK)[0] or None, chain.run_id.partition(CHILD_MARK)[0]
        self.place = {"root_id": root}
        self.run = Expected(len(chain.entries) or None, {"parent_id": parent, **self.place})
        self.run.values |= {"ended": False, "exit": None, "outputs": None, "handoff": None}
        self.run.values |= {"earlier_tries": []} if chain.entries else {}
        self.run.values["state"] = OneOf(OPEN)  # the first release recorded no state but the last
        self.run.values["verification"] = OneOf([None, "rejected", "escalated"])
        self.operations: dict[str, Expected] = {}
        self.requests: dict[str, Expected] = {}
        self.decisions: dict[str, events.Decided] = {}
        self.decider: JsonObject = {}
        self.last_votes = OneOf()
        self.carried: dict[str, OneOf] = {}  # by operation: the votes that its last request started with
        for number, _, event in chain.events:
            self._follow_run(number, event)
            self._follow_operation(number, event)
            self._follow_request(number, event)
        for operation in undone & self.operations.keys():
            self.operations[operation].values["outcome"] = "undone"

    def _follow_run(self, number: int, event: events.Event) -> None:
        match event:
            case events.Admitted():
                self.run.set(number, **event.model_dump(mode="json", exclude={"state", "rules"}, warnings=False))
                self._in_state(number, event.state)
            case events.EntryChecked() | events.StateChanged():
                self._in_state(number, event.state)
            case events.Amended():
                self.run.set(number, inputs=event.inputs)
            case events.Migrated():
                self.contract = self.editions(event.edition) or self.contract
                moved = {"version", "edition", "executor", "inputs"}
                self.run.set(number, **event.model_dump(mode="json", include=moved, warnings=False))
            case events.Exited():
                self.run.set(number, ended=True, **event.as_json())
            case events.PersonDecided() if name := self.requests[event.request].values["input"]:
                answer = typed_answer(self.contract, name, event.text)
                if answer is None:
                    self.run.values.pop("inputs", None)
                elif "inputs" in self.run.values:
                    self.run.set(number, inputs=self.run.values["inputs"] | {name: answer})

    def _in_state(self, number: int, state: State | None) -> None:
        """Only an `exit` ends a run, and nothing opens it again."""
        if state is not None and not self.run.values["ended"]:
            self.run.set(number, state=state if state in OPEN else OneOf())

    def _follow_operation(self, number: int, event: events.Event) -> None:
        if not isinstance(event, OfAnOperation):
            return
        start = {"outcome": None, "result": None, "attempts": 0, "shadowed": False, **self.place}
        operation = self.operations.setdefault(event.operation, Expected(number, start))
        now = operation.values
        match event:
            case events.Decided():
                self._decided(operation, number, event)
            case events.UndoBegan():
                operation.set(number, kind="undo", undoes=event.undoes, tool=event.tool, decision="allow")
            case events.Intent():
                shadowed = isinstance(event, events.Presumed) or (now["outcome"] == "unknown" and event.kind != "read")
                operation.set(number, outcome="unknown", attempts=event.attempt, shadowed=shadowed)
            case events.Absent():
                # After the last attempt, an absence is final.
                operation.set(number, outcome=OneOf([None, "refused"]), shadowed=False)
            case events.ReceiptTaken(outcome="committed"):
                result = event.result if now["result"] is None else now["result"]
                operation.set(number, outcome="committed", result=result)
            case events.ReceiptTaken() if now["outcome"] == "unknown":
                final = event.outcome == "refused" and event.attempt == now["attempts"] and not now["shadowed"]
                if final or now["kind"] == "read":
                    operation.set(number, outcome="refused")

    def _decided(self, operation: Expected, number: int, decided: events.Decided) -> None:
        gate = decided.gate
        self.decisions[decided.operation] = decided
        if "args" not in operation.values:
            tool = self.contract.tools.get(gate.tool)
            name = gate.tool if gate.tool.isprintable() else ascii(gate.tool)
            reversible = tool is not None and tool.undo is not None and not (decided.cleanup or decided.observed)
            kind = tool.kind if tool else "effect"
            operation.set(number, tool=name, args=gate.args, kind=kind, reversible=reversible)
        if operation.values["outcome"] != "unknown":
            operation.set(number, args=gate.args)
        if decided.decision == "allow" or operation.values["outcome"] != "unknown":
            because = list(gate.because) if decided.obstacle is None else [decided.obstacle]
            people = [vote.person for vote in decided.votes]
            operation.set(number, decision=decided.decision, because=because, approved_by=people)

    def _follow_request(self, number: int, event: events.Event) -> None:
        match event:
            case events.Requested():
                start = {"status": "open", "verb": None, "decided_by": None, "answer": None, "spec": self.contract.name}
                request = self.requests[event.id] = Expected(number, start | self.place | event.as_json())
                if about := self.operations.get(event.operation_id or ""):
                    request.values |= {name: about.values[name] for name in ("tool", "args") if name in about.values}
                if event.kind == "approval" and event.operation_id is None:
                    request.values |= {"tool": None, "votes": OneOf([[]])}
                elif event.kind == "approval":
                    self._approval(request, self.decisions[event.operation_id or ""])
            case events.BatchListed():
                self.requests[event.request].set(number, args=event.args)
            case events.Reassigned():
                request, seats = self.requests[event.request], event.as_json()["approvers"]
                request.set(number, approvers=seats, **{} if seats else {"role": event.role})
            case events.PersonDecided():
                request = self.requests[event.request]
                self.decider = {"verb": event.verb, "decided_by": event.person.name, "answer": event.text}
                if request.values["kind"] == "approval" and event.verb == "approve":
                    self._voted(request, number, event)
            case events.ApprovalWithdrawn() if self.requests[event.request].values["kind"] == "approval":
                request, gone = self.requests[event.request], event.person.name
                self.last_votes = OneOf([name for name in votes if name != gone] for votes in request.values["votes"])
                request.set(number, votes=self.last_votes)
            case events.RequestClosed():
                decided = self.decider if event.status == "decided" else {}
                self.requests[event.id].set(number, status=event.status, **decided)

    def _approval(self, request: Expected, decided: events.Decided) -> None:
        seats, facts = recorded_approvers(decided), decided.grounds[0].facts
        request.values |= {
            "approvers": [seat.model_dump(mode="json") for seat in seats],
            "because": list(decided.gate.because),
            "role": OneOf([seat.role for seat in seats] or [self.contract.owner]),
            "facts": {
                name: seen.model_dump(mode="json")
                for name, seen in facts.items()
                if not self.contract.facts[name].private
            },
            "edited_args": None,
        }
        # It starts with the votes that the call already had, or with none if they had lapsed.
        had = (
            *self.last_votes,
            *self.carried.get(decided.operation, ()),
            *([decided.batch.votes] if decided.batch else []),
        )
        kept = dict.fromkeys(tuple(name for name in votes if name not in decided.lapsed_votes) for votes in ((), *had))
        request.values["votes"] = self.carried[decided.operation] = OneOf(map(list, kept))

    def _voted(self, request: Expected, number: int, vote: events.PersonDecided) -> None:
        before = [[]] if vote.edited else request.values["votes"]
        before = [[name for name in votes if name not in vote.lapsed_votes] for votes in before]
        self.last_votes = OneOf([*votes, vote.person.name] for votes in before if vote.person.name not in votes)
        request.set(number, edited_args=vote.edited, votes=self.last_votes)
