"""Whether the tables that people are shown agree with the record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError
from sqlmodel import SQLModel

from remit.audit.answers import typed_answer
from remit.audit.chain import Chain, Event
from remit.audit.editions import Editions
from remit.audit.findings import Audit
from remit.errors import UsageError
from remit.ledger.operations import Operation
from remit.ledger.requests import Request
from remit.ledger.runs import CHILD_MARK, Run
from remit.model.base import Json, JsonObject
from remit.model.contract import Contract
from remit.runtime.handlers.seats import recorded_approvers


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

    def set(self, event: Event, **values: Json) -> None:
        self.values |= values
        self.entries |= dict.fromkeys(values, event.number)

    def differences(self, row: SQLModel) -> Iterator[tuple[int | None, str]]:
        shown = row.model_dump(mode="json", include=set(self.values))
        shown |= {"votes": [vote["person"] for vote in shown["votes"]]} if "votes" in shown else {}
        for name, value in self.values.items():
            choices = value if isinstance(value, OneOf) else [value]
            if shown[name] not in choices and shown[name] not in _as_loaded(row, name, choices):
                yield self.entries.get(name, self.first), name


def _as_loaded(row: SQLModel, name: str, recorded: Iterable[Json]) -> Iterator[Json]:
    """A loaded row has the defaults of fields that were added since its entry was written."""
    column: TypeAdapter[Json] = TypeAdapter(type(row).model_fields[name].rebuild_annotation())
    for value in recorded:
        with suppress(ValidationError):  # then it matches no row
            yield column.dump_python(column.validate_python(value), mode="json")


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
        admitted = chain.of_kind("admitted")
        contract = editions.get(admitted[0].body["edition"] if admitted else run.edition)
        if contract is None:
            continue  # reported with the entry that names it
        try:
            story = _Story(chain, contract, undone)
        except (LookupError, TypeError, AttributeError, UsageError) as error:
            audit.find(run_id, None, f"its entries don't fit together, so its rows can't be checked ({error!r:.100})")
            continue
        for number, name in story.run.differences(run):
            audit.find(run_id, number, f"the run's `{name}` disagrees with the record")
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
    events = [event for chain in tree.values() if chain for event in chain.of_kind("undo", "receipt", "overtook-undo")]
    undoes = {event.body["operation"]: event.body["undoes"] for event in events if event.kind == "undo"}
    committed = {event.body["operation"] for event in events if event.body.get("outcome") == "committed"}
    overtook = {event.body["operation"] for event in events if event.kind == "overtook-undo"}
    return {effect for undo, effect in undoes.items() if undo in committed} - overtook


class _Story:
    """Follows a record through, to the rows that it should have left."""

    def __init__(self, chain: Chain, contract: Contract, undone: set[str]) -> None:
        self.contract = contract
        parent, root = chain.run_id.rpartition(CHILD_MARK)[0] or None, chain.run_id.partition(CHILD_MARK)[0]
        self.place = {"root_id": root}
        self.run = Expected(len(chain.entries) or None, {"parent_id": parent, **self.place})
        self.run.values |= {"ended": False, "exit": None, "outputs": None, "handoff": None}
        self.run.values["state"] = OneOf(["pending", "ready", "executing", "escalated", "compensating"])
        self.run.values["verification"] = OneOf([None, "rejected", "escalated"])
        self.operations: dict[str, Expected] = {}
        self.requests: dict[str, Expected] = {}
        self.decisions: dict[str, JsonObject] = {}
        self.decider: JsonObject = {}
        self.last_votes = OneOf()
        for event in chain.events:
            self._follow_run(event)
            self._follow_operation(event)
            self._follow_request(event)
        for operation in undone & self.operations.keys():
            self.operations[operation].values["outcome"] = "undone"

    def _follow_run(self, event: Event) -> None:
        body = event.body
        if event.kind == "admitted":
            self.run.set(event, **{name: value for name, value in body.items() if name != "state"})
        elif event.kind == "amend":
            self.run.set(event, inputs=body["inputs"])
        elif event.kind == "exit":
            self.run.set(event, ended=True, **body)
        elif event.kind == "person" and (name := self.requests[body["request"]].values["input"]):
            answer = typed_answer(self.contract, name, body["text"])
            if answer is None:
                self.run.values.pop("inputs", None)
            elif "inputs" in self.run.values:
                self.run.set(event, inputs=self.run.values["inputs"] | {name: answer})

    def _follow_operation(self, event: Event) -> None:
        body = event.body
        if event.kind not in ("decision", "undo", "intent", "presumed", "receipt", "absent"):
            return
        start = {"outcome": None, "result": None, "attempts": 0, "shadowed": False, **self.place}
        operation = self.operations.setdefault(body["operation"], Expected(event.number, start))
        now = operation.values
        if event.kind == "decision":
            self._decided(operation, event)
        elif event.kind == "undo":
            operation.set(event, kind="undo", undoes=body["undoes"], tool=body["tool"], decision="allow")
        elif event.kind in ("intent", "presumed"):
            shadowed = event.kind == "presumed" or (now["outcome"] == "unknown" and body["kind"] != "read")
            operation.set(event, outcome="unknown", attempts=body["attempt"], shadowed=shadowed)
        elif event.kind == "absent":
            # After the last attempt, an absence is final.
            operation.set(event, outcome=OneOf([None, "refused"]), shadowed=False)
        elif body["outcome"] == "committed":
            operation.set(event, outcome="committed", result=body["result"] if now["result"] is None else now["result"])
        elif now["outcome"] == "unknown":
            final = body["outcome"] == "refused" and body["attempt"] == now["attempts"] and not now["shadowed"]
            if final or now["kind"] == "read":
                operation.set(event, outcome="refused")

    def _decided(self, operation: Expected, event: Event) -> None:
        body, gate = event.body, event.body["gate"]
        self.decisions[body["operation"]] = body
        if "args" not in operation.values:
            tool = self.contract.tools.get(gate["tool"])
            name = gate["tool"] if gate["tool"].isprintable() else ascii(gate["tool"])
            reversible = tool is not None and tool.undo is not None
            operation.set(
                event, tool=name, args=gate["args"], kind=tool.kind if tool else "effect", reversible=reversible
            )
        if operation.values["outcome"] != "unknown":
            operation.set(event, args=gate["args"])
        if body["decision"] == "allow" or operation.values["outcome"] != "unknown":
            because = gate["because"] if body["obstacle"] is None else [body["obstacle"]]
            people = [vote["person"] for vote in body["votes"]]
            operation.set(event, decision=body["decision"], because=because, approved_by=people)

    def _follow_request(self, event: Event) -> None:
        body = event.body
        if event.kind == "request":
            start = {"status": "open", "verb": None, "decided_by": None, "answer": None, **self.place}
            request = self.requests[body["id"]] = Expected(event.number, start | body | {"spec": self.contract.name})
            if about := self.operations.get(body["operation_id"]):
                request.values |= {name: about.values[name] for name in ("tool", "args") if name in about.values}
            if body["kind"] == "approval":
                self._approval(request, self.decisions[body["operation_id"]])
        elif event.kind == "person":
            request = self.requests[body["request"]]
            self.decider = {"verb": body["verb"], "decided_by": body["person"]["name"], "answer": body["text"]}
            if request.values["kind"] == "approval" and body["verb"] == "approve":
                self._voted(request, event)
        elif event.kind == "request-closed":
            decided = self.decider if body["status"] == "decided" else {}
            self.requests[body["id"]].set(event, status=body["status"], **decided)

    def _approval(self, request: Expected, decision: JsonObject) -> None:
        gate, facts = decision["gate"], decision["grounds"][0]["facts"]
        seats = recorded_approvers(decision)
        request.values |= {
            "approvers": [seat.model_dump(mode="json") for seat in seats],
            "because": gate["because"],
            "role": OneOf([seat.role for seat in seats] or [self.contract.owner]),
            "facts": {name: seen for name, seen in facts.items() if not self.contract.facts[name].private},
            "edited_args": None,
        }
        # It starts with the votes that the call already had, or with none if they had lapsed.
        lapsed = decision.get("lapsed_votes", ())
        kept = ([name for name in votes if name not in lapsed] for votes in self.last_votes)
        request.values["votes"] = OneOf([[], *kept])

    def _voted(self, request: Expected, event: Event) -> None:
        edited, name = event.body["edited"], event.body["person"]["name"]
        before = [[]] if edited else request.values["votes"]
        self.last_votes = OneOf([*votes, name] for votes in before if name not in votes)
        request.set(event, edited_args=edited, votes=self.last_votes)
