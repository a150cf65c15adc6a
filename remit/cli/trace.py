"""A run's record, told as it grows."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from remit.cli.lines import Line, call_text, pairs_text, value_text
from remit.cli.report import DECISIONS, claim
from remit.model.base import JsonObject
from remit.model.contract import Contract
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
                body, run.read = json.loads(entry.body), entry.number
                if entry.kind == "exit":
                    del self._open[run_id]
                elif entry.kind == "undo":
                    run.undos.add(body["operation"])
                elif entry.kind == "children" and len(body["runs"]) <= MOST_CHILDREN_TOLD:
                    children = {one: _Followed(runs.contract(self._caller, one), run.depth + 1) for one in body["runs"]}
                    self._open |= children
                    unread += children.items()
                if entry.at >= self._since:
                    told += [(entry.at, line._replace(depth=run.depth)) for line in _lines(entry.kind, body, run)]
        return [line for _, line in sorted(told, key=lambda pair: pair[0])]


def _lines(kind: str, body: JsonObject, run: _Followed) -> Iterator[Line]:
    is_child = run.depth > 0
    yield from _unreadable(body["grounds"][0] if kind == "decision" else body, run.contract)
    match kind:
        case "admitted" if is_child:
            yield Line("run", call_text(body["spec"], body["inputs"]))
        case "exit" if is_child:
            skipped = body["handoff"]["skipped"]
            yield Line("skipped" if skipped else body["state"], body["handoff"]["reason"])
        case "entry" if not is_child:
            yield from (Line("met" if holds else "unmet", text) for text, holds in body["holds"].items())
        case "step":
            yield Line("skipped" if body["skipped"] else "step", f"{body['position']}. {body['text']}")
        case "left-out":
            yield Line("left out", f"{len(body['items']):,} by the filter: {body['reason']}")
        case "children" if len(body["runs"]) > MOST_CHILDREN_TOLD:
            yield Line("started", f"{len(body['runs']):,} runs")
        case "decision":
            yield from _decision(body)
        case "receipt":
            yield from _receipt(body, run)
        case "verification":
            yield from _verification(body, run.contract)
        case "undo":
            yield Line("undoing", body["tool"])
        case "person":
            words = [f"by {body['person']['name']}", *([] if body["verb"] in PAST else [body["verb"]])]
            words += [value_text(body["text"])] if body["text"] else []
            words += [f"edited to {pairs_text(body['edited'])}"] if body["edited"] else []
            yield Line(PAST.get(body["verb"], "resolved"), ": ".join(words))
        case "proposal" if body["proposal"]["kind"] in ("done", "abstain"):
            said = body["proposal"]
            yield claim(f"{said['kind']}: {said['text']}" if said["text"] else said["kind"])
        case "trouble" if body["cause"] not in TOLD_TROUBLES:
            yield Line("trouble", f"{body['cause']}: {body['reason']}")
        case "refused-signal":
            yield Line("not counted", f"a signal: {body['why']}")
        case "model-failure":
            yield Line("trouble", f"the model failed: {body['error']}")


def _unreadable(body: JsonObject, contract: Contract) -> Iterator[Line]:
    """A condition only says that it could not be checked. The engineer needs the service's reason."""
    facts = body.get("facts")
    for name, seen in facts.items() if isinstance(facts, dict) else ():
        if isinstance(seen, dict) and seen.get("error") and not contract.facts[name].private:
            yield Line("unreadable", f"{name}: {seen['error']}")


def _decision(body: JsonObject) -> Iterator[Line]:
    ruled = body["gate"]
    yield Line(DECISIONS[body["decision"]], call_text(ruled["tool"], ruled["args"]))
    if body["votes"]:
        yield Line("", "  gated again after the approval, on fresh facts")
    else:
        yield from (Line("", f"  {why}") for why in ([body["obstacle"]] if body["obstacle"] else ruled["because"]))


def _receipt(body: JsonObject, run: _Followed) -> Iterator[Line]:
    tool = run.contract.tools.get(body["tool"])
    if body["outcome"] != "committed":
        asked = f" (it asked for a wait of {body['retry_after']:,.0f} s)" if "retry_after" in body else ""
        yield Line(body["outcome"], f"{body['tool']}: {body['error']}{asked}")
    elif body["operation"] in run.undos:
        yield Line("undone", body["tool"])
    elif tool is None or tool.kind == "effect":
        yield Line("committed", body["tool"])


def _verification(body: JsonObject, contract: Contract) -> Iterator[Line]:
    goals = list(zip(contract.goals, (goal["status"] for goal in body["goals"]), strict=True))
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
