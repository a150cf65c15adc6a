"""Making a list of calls on a fresh database, with the gate or without."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.tau_airline import effects, reads
from benchmarks.tau_airline.airline import CLOCK, airline
from benchmarks.tau_airline.data import Edition
from remit import Refused
from remit.authoring.dry_run import DryRun
from remit.gate import parse_inputs
from remit.model.base import Json, JsonObject
from remit.model.decisions import Call, Context, Decision
from remit.project import Project
from remit.tools.decorators import mark_of

PROJECT = Path(__file__).parent / "project"
INPUTS = {"clock": CLOCK}
WRITES: dict[str, Callable[..., Json]] = {name: tool for name, tool in vars(effects).items() if mark_of(tool)}
TOOLS = WRITES | {name: tool for name, tool in vars(reads).items() if mark_of(tool)}


@dataclass
class Replay:
    changes: dict[tuple[str, str], JsonObject] = field(default_factory=dict)
    results: list[Json] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)

    @property
    def denied_writes(self) -> list[Decision]:
        return [each for each in self.decisions if each.decision != "allow" and each.tool in WRITES]


def without_gate(edition: Edition, calls: Iterable[Call]) -> Replay:
    airline.reset(edition.tables, stores_cabin=edition.stores_cabin)
    results = [_make(call.tool, call.args) for call in calls]
    return Replay(airline.changes(), results)


def with_gate(project: Project, edition: Edition, calls: Iterable[Call]) -> Replay:
    airline.reset(edition.tables, stores_cabin=edition.stores_cabin)
    contract = project.contract("airline")
    run = DryRun(contract, Context(inputs=parse_inputs(contract, INPUTS), now=datetime.now(UTC)), project.tools)
    decisions = []
    for call in calls:
        decision = run.decide(call)  # every fact needs the call's arguments, so each is read afresh
        decisions.append(decision)
        if decision.decision == "allow" and not isinstance(result := _make(decision.tool, decision.args), Refused):
            run.suppose(decision, result)
    return Replay(airline.changes(), decisions=decisions)


def _make(tool: str, args: Json) -> Json | Refused:
    if tool not in TOOLS:
        return Refused(f"unknown tool {tool}")
    try:
        return TOOLS[tool](**args)
    except Refused as refusal:
        return refusal
    except (TypeError, LookupError, ValueError, ArithmeticError) as error:  # with no gate, nothing checks arguments
        return Refused(repr(error))
