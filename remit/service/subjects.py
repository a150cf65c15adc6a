"""What a request is about: its top run, with as much of the inputs as may be shown."""

import json

from remit.audit.marks import Marks
from remit.ledger import Db, operations, sensitive_readings
from remit.ledger.parts import REDACTED
from remit.ledger.runs import Run
from remit.model.base import Json, JsonObject
from remit.runtime.views import Subject, summary_of
from remit.service.caller import Caller

LONGEST_VALUE = 200  # characters; each item of a long list may have a request, and each would repeat the list


def subject_of(caller: Caller, db: Db, top: Run) -> Subject | None:
    if caller.agent_of:  # it is shown only its briefing
        return None
    inputs = _unmarked(caller, db, top, caller.withholding.screen(top).inputs(top.inputs))
    title = caller.contract(top).title or top.spec
    short, summary = {name: _short(it) for name, it in inputs.items()}, summary_of(top)
    return Subject(run=top.id, spec=top.spec, title=title, inputs=short, due_at=summary.due_at, late=summary.late)


def _unmarked(caller: Caller, db: Db, top: Run, inputs: JsonObject) -> JsonObject:
    """Whoever decides for a child may have no sight of the top run. Its whole record is too much to read here."""
    if not top.head.seed:
        return inputs
    marks = Marks({member.edition: member for member in caller.deps.family(top.edition)}, REDACTED)
    marks.collect_inputs(caller.contract(top), top.inputs)
    marks.collect([{"tool": effect.tool, "args": effect.args} for effect in operations.effects_below(db, top)])
    for reading in sensitive_readings.of_tree(db, top.id):
        marks.add(reading)
    return {name: marks.datum(value) for name, value in inputs.items()}


def _short(value: Json) -> Json:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if len(text) <= LONGEST_VALUE:
        return value
    return f"({len(value):,} items)" if isinstance(value, list) else f"{text[:LONGEST_VALUE]}..."
