"""What each run cost people and how its troubles went, read from its record."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from remit.ledger import Db, efforts, figures
from remit.ledger.efforts import Effort
from remit.ledger.figures import RunLine, Selection
from remit.ledger.parsing import parse_event
from remit.ledger.parts import unpack
from remit.model import events
from remit.model.executor import ExecutorRef

# A person who decides later than this after opening a request was doing something else in between.
LONGEST_SITTING = 30 * 60
VIOLATIONS = ("broken invariant", "duplicate", "failed undo")
KINDS = ("proposal", "request", "person", "intent", "receipt", "absent", "incident", "model")


@dataclass
class RunCourse:
    line: RunLine
    incidents: Counter[str] = field(default_factory=Counter)
    requests: int = 0
    decisions: list[tuple[str, str, float]] = field(default_factory=list)  # request, person, time
    timed: int = 0  # decisions whose handling time is known
    handling: float = 0
    waiting: float = 0
    doubt_detected: list[float] = field(default_factory=list)
    doubt_settled: list[float] = field(default_factory=list)
    violation_detected: list[float] = field(default_factory=list)
    violated_at: list[float] = field(default_factory=list)
    gating: list[float] = field(default_factory=list)
    tokens: int = 0
    dollars: float = 0
    unpriced: int = 0  # model calls

    _proposed: float | None = None
    _last_effect: float | None = None
    _sent: dict[str, float] = field(default_factory=dict)  # effects that are out, or in doubt
    _doubted: dict[str, float] = field(default_factory=dict)

    @property
    def in_doubt(self) -> int:
        return len(self._doubted)

    def see(self, at: float, event: events.Event) -> None:
        match event:
            case events.Proposed():
                self._proposed = at
            case events.Requested():
                self._proposed = None  # from here on the call waits for a person, not for Remit
            case events.PersonDecided():
                self.decisions.append((event.request, event.person.name, at))
            case events.Intent():
                self._see_intent(at, event)
            case events.ReceiptTaken() if event.operation in self._sent:
                self._see_outcome(at, event.operation, event.outcome)
            case events.Absent() if event.operation in self._sent:
                self._see_outcome(at, event.operation, None)
            case events.IncidentReported():
                self.incidents[event.kind] += 1
                if event.kind in VIOLATIONS:
                    self.violated_at.append(at)
                    self.violation_detected += [] if self._last_effect is None else [at - self._last_effect]
            case events.ModelUsed():
                self.tokens += event.input_tokens + event.output_tokens
                self.dollars += event.dollars or 0
                self.unpriced += event.dollars is None

    def _see_intent(self, at: float, intent: events.Intent) -> None:
        if self._proposed is not None and intent.kind != "undo":
            self.gating.append(at - self._proposed)
        self._proposed = None
        if intent.kind != "read":
            self._last_effect = self._sent[intent.operation] = at

    def _see_outcome(self, at: float, operation: str, outcome: str | None) -> None:
        if outcome == "unknown":
            if operation not in self._doubted:
                self._doubted[operation] = at
                self.doubt_detected.append(at - self._sent[operation])
            return
        del self._sent[operation]
        if operation in self._doubted:
            self.doubt_settled.append(at - self._doubted.pop(operation))


def read_courses(db: Db, selection: Selection, now: float) -> tuple[list[RunCourse], list[Effort]]:
    """The runs, oldest first, and the authoring time that was entered."""
    courses = {line.id: RunCourse(_marked(line)) for line in figures.run_lines(db, selection)}
    for run_id, at, kind, body in figures.raw_entries(db, selection, KINDS):
        # No figure needs users' data, so what is stored beside the entry is not fetched.
        courses[run_id].see(at, parse_event("run", kind, json.loads(unpack(body, lambda _: None))))

    known = efforts.since(db, selection.since)
    by_person = {(effort.kind, effort.subject, effort.person.casefold()): effort for effort in known}
    handled: defaultdict[str, float] = defaultdict(float)
    for course in courses.values():
        for request, person, at in course.decisions:
            entered, opened = (by_person.get((kind, request, person.casefold())) for kind in ("handling", "opened"))
            seconds = _handling(entered, opened, at)
            course.timed += seconds is not None
            course.handling += seconds or 0
            handled[request] += seconds or 0
    for asked in figures.request_lines(db, selection):
        courses[asked.run_id].requests += 1
        courses[asked.run_id].waiting += max((asked.closed_at or now) - asked.opened_at - handled[asked.id], 0)

    authoring = [
        effort
        for effort in known
        if effort.kind == "authoring"
        and (selection.specs is None or effort.subject in selection.specs)
        and (selection.until is None or effort.at < selection.until)
    ]
    return list(courses.values()), authoring


def _marked(line: RunLine) -> RunLine:
    """An observed run has no incidents and asks nobody, so it would flatter its spec's figures."""
    return line._replace(spec=f"{line.spec} (observed)") if ExecutorRef(line.executor).is_observed else line


def _handling(entered: Effort | None, opened: Effort | None, decided_at: float) -> float | None:
    if entered is not None:
        return entered.seconds
    if opened is not None and 0 <= decided_at - opened.at <= LONGEST_SITTING:
        return decided_at - opened.at
    return None
