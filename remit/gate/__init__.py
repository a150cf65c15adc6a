"""The gate: allows a call, denies it, or asks a person. Pure."""

from remit.gate.arguments import InvalidArguments, as_written, normalise, with_defaults, with_integers
from remit.gate.decision import Ground, decide, decide_on, predict, restrict
from remit.gate.inputs import parse_inputs
from remit.gate.limits import Charge, charges, measured
from remit.gate.policy import in_play
from remit.gate.templates import arguments_from

# Written into each decision. Raise it in any release that rules differently on the same call and grounds.
REVISION = 4

__all__ = [
    "REVISION",
    "Charge",
    "Ground",
    "InvalidArguments",
    "arguments_from",
    "as_written",
    "charges",
    "decide",
    "decide_on",
    "in_play",
    "measured",
    "normalise",
    "parse_inputs",
    "predict",
    "restrict",
    "with_defaults",
    "with_integers",
]
