"""What a request is about: its top run or its own, with as much of the inputs as may be shown."""

import json

from remit.audit.marks import Marks
from remit.ledger import Db, operations, runs, sensitive_readings
from remit.ledger.parts import REDACTED
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.runtime.core.transaction import find_run
from remit.runtime.views import RequestView, Subject, summary_of
from remit.service.caller import Caller

LONGEST_VALUE = 200  # characters; each item of a long list may have a request, and each would repeat the list


def subject_of(caller: Caller, db: Db, run: Run) -> Subject | None:
    if caller.agent_of:  # it is shown only its briefing
        return None
    inputs = _unmarked(caller, db, run, caller.withholding.screen(run).inputs(run.inputs))
    title = caller.contract(run).title or run.spec
    short, summary = {name: _short(it) for name, it in inputs.items()}, summary_of(run)
    return Subject(run=run.id, spec=run.spec, title=title, inputs=short, due_at=summary.due_at, late=summary.late)


def child_that_asks(caller: Caller, request: RequestView) -> Subject | None:
    """The request's own run, where that is not the top one."""
    if request.subject is None or request.subject.run == request.run:
        return None
    with caller.reading() as db:
        run = find_run(db, request.run)
        return subject_of(caller, db, run) if caller.may_see(db, run) else None


def _unmarked(caller: Caller, db: Db, run: Run, inputs: JsonObject) -> JsonObject:
    """Whoever decides for a child may have no sight of the top run. Its whole record is too much to read here."""
    line = [run, *runs.ancestors(db, run)]
    if not any(one.head.seed for one in line):
        return inputs
    top = line[-1]
    family = [*caller.deps.family(top.edition), *map(caller.contract, line)]
    marks = Marks({member.edition: member for member in family}, REDACTED)
    for one in line:
        marks.collect_inputs(caller.contract(one), one.inputs)
    marks.collect([{"tool": effect.tool, "args": effect.args} for effect in operations.effects_below(db, top)])
    for reading in sensitive_readings.of_tree(db, top.id):
        marks.add(reading)
    return {name: marks.datum(value) for name, value in inputs.items()}


def _short(value: Json) -> Json:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) <= LONGEST_VALUE:
        return value
    return f"({len(value):,} items)" if isinstance(value, list) else f"{text[:LONGEST_VALUE]}..."
