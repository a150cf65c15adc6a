"""A run's record, told as it grows."""

import json
from collections.abc import Iterator

from remit.cli.lines import Line, call_text, pairs_text, value_text
from remit.cli.report import DECISIONS, claim
from remit.ledger import record
from remit.model.base import JsonObject
from remit.model.contract import Contract
from remit.runtime.edit import find_run
from remit.runtime.services import Services

MOST_CHILDREN_TOLD = 5  # of one step; more than that are only counted
PAST = {"approve": "approved", "reject": "rejected", "answer": "answered"}
# The line before has said these already.
TOLD_TROUBLES = ("denied action", "forbidden action", "approval refused", "verification failure", "tool failure")


class Trace:
    def __init__(self, services: Services, run_id: str, *, since: float = 0) -> None:
        self._services = services
        self._since = since
        self._places = {run_id: (0, 0)}  # of each run that has not ended: its depth, and the last entry read

    def news(self) -> list[Line]:
        """What the run, and the runs below it, have recorded since the last call."""
        told: list[tuple[float, Line]] = []
        unread = list(self._places)
        with self._services.ledger.reading() as db:
            for run_id in unread:
                depth, after = self._places[run_id]
                for entry in record.entries(db, run_id, after=after):
                    body = json.loads(entry.body)
                    if run_id in self._places:
                        self._places[run_id] = (depth, entry.number)
                    if entry.kind == "exit":
                        self._places.pop(run_id, None)
                    elif entry.kind == "children" and len(body["runs"]) <= MOST_CHILDREN_TOLD:
                        self._places |= dict.fromkeys(body["runs"], (depth + 1, 0))
                        unread += body["runs"]
                    if entry.at >= self._since:
                        if entry.kind == "verification":
                            lines = _verification(body, self._services.contract(db, find_run(db, run_id).edition))
                        else:
                            lines = _lines(entry.kind, body, is_child=depth > 0)
                        told += [(entry.at, line._replace(depth=depth)) for line in lines]
        return [line for _, line in sorted(told, key=lambda pair: pair[0])]


def _lines(kind: str, body: JsonObject, *, is_child: bool) -> Iterator[Line]:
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
            yield Line(body["outcome"], body["tool"] + (f": {body['error']}" if body["error"] else ""))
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
        case "model-failure":
            yield Line("trouble", f"the model failed: {body['error']}")


def _decision(body: JsonObject) -> Iterator[Line]:
    ruled = body["gate"]
    yield Line(DECISIONS[body["decision"]], call_text(ruled["tool"], ruled["args"]))
    if body["votes"]:
        yield Line("", "  gated again after the approval, on fresh facts")
    else:
        yield from (Line("", f"  {why}") for why in ([body["obstacle"]] if body["obstacle"] else ruled["because"]))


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
