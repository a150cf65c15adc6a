"""Whether what an intact record says was done follows from the contracts, the facts and the people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from remit.audit.chain import Chain, Event
from remit.audit.editions import Editions
from remit.audit.findings import Audit, Finding
from remit.audit.grounds import ground_of, is_recomputable
from remit.gate import REVISION, decide_on
from remit.ledger.runs import CHILD_MARK
from remit.model.base import Json, JsonObject
from remit.model.decisions import Call, Decision
from remit.model.progress import Vote
from remit.runtime.core.people import same_person, still_needed
from remit.runtime.handlers.seats import recorded_approvers

RULING = ("tool", "args", "decision", "forbidden", "approvers")  # the wording of reasons may change between releases


def check_tree(audit: Audit, present: Mapping[str, Chain | None], editions: Editions) -> None:
    """`present` has each run that is there, with its chain if that is intact."""
    for chain in filter(None, present.values()):
        conduct = _Conduct(audit, chain, present, editions)
        for event in chain.events:
            try:
                problems = list(conduct.check(event))
            except (LookupError, TypeError, ValueError, AttributeError) as error:
                problems = [f"it is not a well-formed `{event.kind}` entry ({type(error).__name__})"]
            for problem in problems:
                audit.find(chain.run_id, event.number, problem)


def _difference(recorded: Decision, again: Decision) -> str | None:
    if again.decision != recorded.decision:
        return f"it records `{recorded.decision}`, but on its grounds the gate says `{again.decision}`"
    other = [name for name in RULING if getattr(again, name) != getattr(recorded, name)]
    return f"on its grounds the gate gives other {' and '.join(other)}" if other and again.decision != "deny" else None


class _Conduct:
    def __init__(self, audit: Audit, chain: Chain, tree: Mapping[str, Chain | None], editions: Editions) -> None:
        self.audit, self.chain, self.tree, self.editions = audit, chain, tree, editions
        self.admitted: JsonObject = {}
        self.allowed: dict[str, bool] = {}  # by operation, as last decided
        self.sent: set[str] = set()
        self.asked: dict[str, str] = {}  # approval request -> operation
        self.yeses: defaultdict[str, set[str]] = defaultdict(set)  # by operation
        self.editor: JsonObject | None = None  # a `person` entry whose edit is the next proposal
        self.verified = False
        self.revision = 1  # of the gate: the highest that a decision has named so far

    def check(self, event: Event) -> Iterator[str]:
        body = event.body
        match event.kind:
            case "admitted":
                self.admitted = body
                if self.editions.get(body["edition"]) is None:
                    yield f"its contract {body['edition'][:12]} was changed or deleted"
            case "request" if body["kind"] == "approval":
                self.asked[body["id"]] = body["operation_id"]
            case "person" if body["verb"] == "approve" and body["request"] in self.asked:
                if body["edited"] is None:
                    self.yeses[self.asked[body["request"]]].add(body["person"]["name"])
                else:
                    self.editor = body
            case "decision":
                yield from self._note_revision(body.get("revision", 1))
                yield from self._recompute(event)
                yield from self._authority(event)
            case "undo":
                yield from self._undo(body)
            case "intent" | "presumed":
                self.sent.add(body["operation"])
                if not self.allowed.get(body["operation"]):
                    yield f"{body['tool']} was sent without an allow"
            case "receipt" if body["operation"] not in self.sent:
                yield f"{body['tool']} has a receipt, and no intent before it"
            case "children":
                yield from (f"its child {run} was deleted" for run in body["runs"] if run not in self.tree)
            case "gathered":
                yield from self._gathered(body)
            case "verification":
                self.verified = True
            case "exit" if body["state"] == "completed" and not self.verified:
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

    def _recompute(self, event: Event) -> Iterator[str]:
        recorded, gate = event.body["grounds"], event.body["gate"]
        contracts = [self.editions.get(ground["edition"]) for ground in recorded]
        line = self._line()
        if len(line) != len(recorded) or any(
            own not in (None, g["edition"]) for own, g in zip(line, recorded, strict=True)
        ):
            yield "it was not decided under the contracts of the run and its ancestors"
        if None in contracts[1:]:
            yield "the contract of one of its ancestors was changed or deleted"
        if None in contracts or not is_recomputable(event):
            self.audit.not_recomputable += 1
            return
        self.audit.recomputed += 1
        grounds = [
            ground_of(contract, ground) for contract, ground in zip(contracts, recorded, strict=True) if contract
        ]
        again = decide_on(Call.model_validate(event.body["call"]), grounds)
        difference = _difference(Decision.model_validate(gate), again)
        if difference and self.revision < REVISION:
            self.audit.earlier_rules.append(Finding(self.chain.run_id, event.number, difference))
        elif difference:
            yield difference

    def _line(self) -> list[str | None]:
        """The editions of the run and each ancestor, nearest first, where their records are at hand."""
        places = self.chain.run_id.split(CHILD_MARK)
        above = (self.tree.get(CHILD_MARK.join(places[:depth])) for depth in range(len(places) - 1, 0, -1))
        return [self.admitted["edition"], *(chain.events[0].body.get("edition") if chain else None for chain in above)]

    def _authority(self, event: Event) -> Iterator[str]:
        body, gate = event.body, event.body["gate"]
        operation = body["operation"]
        if self.editor is not None and (event.gone or self.editor["edited"] == gate["args"]):
            self.yeses[operation].add(self.editor["person"]["name"])
        self.editor = None
        self.allowed[operation] = body["decision"] == "allow"
        if body["decision"] != "allow":
            return
        if gate["decision"] == "deny" or body["obstacle"] is not None:
            yield "it allows a call that was denied"
        elif gate["decision"] == "escalate" or "ahead_of" in body:
            votes = [Vote.model_validate(vote) for vote in body["votes"]]
            for index, vote in enumerate(votes):
                if vote.person not in self.yeses[operation]:
                    yield f"it counts {vote.person}, who did not approve this call"
                elif any(same_person(vote.person, earlier.person) for earlier in votes[:index]):
                    yield f"it counts {vote.person} twice"
                elif vote.requester != same_person(vote.person, self.admitted["principal"]):
                    yield f"it is wrong about whether {vote.person} started the run"
            if missing := still_needed(recorded_approvers(body), votes):
                yield f"it allows a call without the approval of {missing[0].role or 'the requester'}"

    def _undo(self, body: JsonObject) -> Iterator[str]:
        """Permitting an effect permits its undo."""
        self.allowed[body["operation"]] = True
        doer = self.tree.get(body["of_run"])
        sent = doer.of_kind("intent", "presumed") if doer else []
        if doer is not None and all(event.body["operation"] != body["undoes"] for event in sent):
            yield f"it undoes an effect that run {doer.run_id} never sent"

    def _gathered(self, body: JsonObject) -> Iterator[str]:
        for run_id, (_, head) in body["runs"].items():
            child = self.tree.get(run_id)
            if child is not None and all(entry.hash != head for entry in child.entries):
                yield f"the record of its child {run_id} is not the one that it gathered"
