"""Deciding a recorded call again."""

from remit.audit.chain import Event
from remit.gate import Ground
from remit.gate.decision import INVALID
from remit.model.base import JsonObject
from remit.model.conditions import Observation
from remit.model.contract import Contract
from remit.model.decisions import Context


def ground_of(contract: Contract, recorded: JsonObject) -> Ground:
    facts = {name: Observation.model_validate(seen) for name, seen in recorded["facts"].items()}
    return Ground(contract, facts, Context.model_validate(recorded["context"]))


def is_recomputable(decision: Event) -> bool:
    """Not after an erasure, nor where the arguments were no JSON, so that only a likeness of them was recorded."""
    call, gate = decision.body["call"], decision.body["gate"]
    if decision.gone:
        return False
    invalid = gate["decision"] == "deny" and any(reason.startswith(INVALID) for reason in gate["because"])
    return not (invalid and gate["args"] != call["args"])
