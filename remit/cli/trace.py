"""A run's record, told as it grows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from remit.cli.lines import Line, call_text, pairs_text, value_text
from remit.cli.report import claim, decision_line
from remit.model import events
from remit.model.conditions import Observation
from remit.model.contract import Contract
from remit.model.decisions import Abstain, Done
from remit.service import runs
from remit.service.caller import Caller

MOST_CHILDREN_TOLD = 5  # of one step; more than that are only counted
PAST = {"approve": "approved", "reject": "rejected", "answer": "answered"}
# The line before has said these already.
TOLD_TROUBLES = ("denied action", "forbidden action", "approval refused", "verification failure", "tool failure")


@dataclass
class _Followed:
    contract: Contract
    depth: int
    has_siblings: bool = False  # it, or a run above it, may be working beside others
    read: int = 0  # entries
    undos: set[str] = field(default_factory=set)  # operations


class Trace:
    def __init__(self, caller: Caller, run_id: str, *, since: float = 0) -> None:
        self._caller = caller
        self._since = since
        self._open = {run_id: _Followed(runs.contract(caller, run_id), 0)}

    def news(self) -> list[Line]:
        """What the run, and the runs below it, have recorded since the last call."""
        told: list[tuple[float, Line]] = []
        unread = list(self._open.items())
        for run_id, run in unread:
            for entry in runs.entries(self._caller, run_id, after=run.read, redact=False):
                event, run.read = entry.event(), entry.number
                match event:
                    case events.Admitted() | events.Migrated():
                        run.contract = runs.contract_at(self._caller, event)
                    case events.Exited():
                        del self._open[run_id]
                    case events.UndoBegan():
                        run.undos.add(event.operation)
                    case events.ChildrenCreated() if len(event.runs) <= MOST_CHILDREN_TOLD:
                        several = run.has_siblings or len(event.runs) > 1
                        below = {
                            one: _Followed(runs.contract(self._caller, one), run.depth + 1, several)
                            for one in event.runs
                        }
                        self._open |= below
                        unread += below.items()
                if entry.at >= self._since:
                    told += [(entry.at, _placed(line, run_id, run)) for line in _lines(event, run)]
        return [line for _, line in sorted(told, key=lambda pair: pair[0])]


def _placed(line: Line, run_id: str, run: _Followed) -> Line:
    text = f"{line.text} [{run_id}]".lstrip() if run.has_siblings and line.label else line.text
    return line._replace(text=text, depth=run.depth)


def _lines(event: events.Event, run: _Followed) -> Iterator[Line]:
    is_child = run.depth > 0
    yield from _unreadable(event, run.contract)
    match event:
        case events.Admitted() if is_child:
            yield Line("run", call_text(event.spec, event.inputs))
        case events.Exited() if is_child:
            yield Line("skipped" if event.handoff.skipped else event.state, event.handoff.reason)
        case events.EntryChecked() if not is_child:
            yield from (Line("met" if holds else "unmet", text) for text, holds in event.holds.items())
        case events.StepBegan():
            yield Line("skipped" if event.skipped else "step", f"{event.label or event.position}. {event.text}")
        case events.TimerSet():
            yield Line("timer", f"ends at {event.due}")
        case events.Waited(ran_out=True) | events.Repeated(holds=False):
            yield Line("ran out", _step(run.contract, event.position))
        case events.CleanUpBegan():
            yield Line("clean-up", "Whatever happens:")
        case events.CleanUpEnded():
            yield from [Line("given up", why) for why in event.given_up] or [Line("cleaned up")]
        case events.Voided():
            yield from (Line("void", _step(run.contract, at)) for at in event.positions)
        case events.Migrated() if not is_child:
            yield Line(
                "migrated", f"by {event.person.name}, from version {event.before.version[:12]} to {event.version[:12]}"
            )
        case events.Kept():
            yield Line("stands", f"{event.tool}, from run {event.of_run}, so it is not made again")
        case events.LeftOut():
            yield Line(
                "left out", f"{len(event.items):,}{' by the filter' * ('item' in event.items[0])}: {event.reason}"
            )
        case events.ChildrenCreated() if len(event.runs) > MOST_CHILDREN_TOLD:
            yield Line("started", f"{len(event.runs):,} runs")
        case events.Decided():
            yield from _decision(event)
        case events.ReceiptTaken():
            yield from _receipt(event, run)
        case events.GoalsVerified():
            yield from _verification(event, run.contract)
        case events.UndoBegan():
            yield Line("undoing", event.tool)
        case events.PersonDecided():
            words = [f"by {event.person.name}", *([] if event.verb in PAST else [event.verb])]
            words += [f"in place of {', '.join(event.stands_in_for)}"] if event.stands_in_for else []
            words += [value_text(event.text)] if event.text else []
            words += [f"edited to {pairs_text(event.edited)}"] if event.edited else []
            yield Line(PAST.get(event.verb, "resolved"), ": ".join(words))
        case events.ApprovalWithdrawn():
            yield Line("withdrawn", f"the approval of {event.person.name}")
        case events.Proposed(proposal=Done() | Abstain() as said):
            yield claim(f"{said.kind}: {said.text}" if said.text else said.kind)
        case events.ResultsGiven():
            yield Line("result", f"{pairs_text(event.results)} (a claim by {', '.join(event.by)})")
        case events.ResultsRefused():
            yield Line("not done", event.why)
        case events.FailureMet() if event.cause not in TOLD_TROUBLES:
            yield Line("trouble", f"{event.cause}: {event.reason}")
        case events.SignalRefused():
            yield Line("not counted", f"a signal: {event.why}")
        case events.CallsMissed():
            yield Line("missed", f"{event.calls:,} of its agent's calls are not on the record")
        case events.WentIdle():
            yield Line("idle", "no call has come, so the conversation closes")
        case events.ModelFailed():
            yield Line("trouble", f"the model failed: {event.error}")


def _step(contract: Contract, position: int) -> str:
    return f"{contract.outline.label(position)}. {contract.steps[position - 1].text}"


def _unreadable(event: events.Event, contract: Contract) -> Iterator[Line]:
    """A condition only says that it could not be checked. The engineer needs the service's reason."""
    facts = getattr(event.grounds[0] if isinstance(event, events.Decided) else event, "facts", None)
    for name, seen in facts.items() if isinstance(facts, dict) else ():  # they may have been erased
        if isinstance(seen, Observation) and seen.error and not contract.facts[name].private:
            yield Line("unreadable", f"{name}: {seen.error}")


def _decision(event: events.Decided) -> Iterator[Line]:
    yield decision_line(event.decision, call_text(event.gate.tool, event.gate.args), observed=event.observed)
    if event.votes:
        yield Line("", "  gated again after the approval, on fresh facts")
    else:
        yield from (Line("", f"  {why}") for why in ([event.obstacle] if event.obstacle else event.gate.because))


def _receipt(event: events.ReceiptTaken, run: _Followed) -> Iterator[Line]:
    tool = run.contract.tools.get(event.tool)
    if event.outcome != "committed":
        asked = "" if event.retry_after is None else f" (it asked for a wait of {event.retry_after:,.0f} s)"
        yield Line(event.outcome, f"{event.tool}: {event.error}{asked}")
    elif event.operation in run.undos:
        yield Line("undone", event.tool)
    elif tool is None or tool.kind == "effect":
        yield Line("committed", event.tool + ": found by its lookup, and not sent again" * (event.source == "lookup"))


def _verification(event: events.GoalsVerified, contract: Contract) -> Iterator[Line]:
    goals = list(zip(contract.goals, (goal.status for goal in event.goals), strict=True))
    met = sum(status == "met" for _, status in goals)
    missed = [goal.text for goal, status in goals if status == "unmet" and not goal.closing]
    found = f"read the systems itself: {met} of {len(goals)} goals met"
    if missed:
        yield Line("not done", f"the verifier {found}")
        yield from (Line("", f"  unmet: {text}") for text in missed)
        return
    yield Line("verifier", found)
    for goal, status in goals:
        if status != "met":
            yield Line("", f"  {'Remit closes with' if status == 'unmet' else status}: {goal.text}")
