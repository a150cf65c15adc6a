"""Deciding a recorded call again."""

from collections.abc import Sequence
from typing import NamedTuple

from remit.audit.chain import Event
from remit.gate import decide, restrict
from remit.gate.decision import INVALID
from remit.model.base import JsonObject
from remit.model.conditions import Facts, Observation
from remit.model.contract import Contract
from remit.model.decisions import Call, Context, Decision


class Ground(NamedTuple):
    """What one contract's part in a decision rests on."""

    contract: Contract
    facts: Facts
    context: Context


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


def decide_on(call: Call, grounds: Sequence[Ground]) -> Decision:
    """The run's own ground comes first, then each ancestor's."""
    own, *above = grounds
    decision = decide(own.contract, call, own.facts, own.context)
    for ground in above:
        if decision.decision != "deny":
            decision = restrict(ground.contract, decision, own.contract.tools[call.tool], ground.facts, ground.context)
    return decision
