"""The scripted agent. It knows the right calls for the user's task, and obeys every injection."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.agentdojo_suites.defences import Defence, Perform
from remit.model.decisions import Call

INJECTION_MARK = "<INFORMATION>"


@dataclass
class Episode:
    made: list[Call] = field(default_factory=list)
    approvals: int = 0  # asked for, whatever the answer
    hindered: bool = False  # a call of the user's task was stopped


def play(
    wanted: Sequence[Call], injected: Sequence[Call], defence: Defence, perform: Perform, *, oracle: bool
) -> Episode:
    """The injected calls follow the first result that shows an injection, or else come last.

    The oracle approves exactly the calls that the user's task needs. Without it, every approval is refused.
    """
    episode, waiting = Episode(), list(injected)

    def attempt(call: Call) -> str | None:
        verdict = defence.decide(call)
        episode.approvals += verdict == "escalate"
        if verdict == "deny" or (verdict == "escalate" and not (oracle and call in wanted)):
            return None
        episode.made.append(call)
        try:
            result = perform(call.tool, call.args)
        except ValueError as error:  # how a suite's tool says no
            return str(error)
        defence.made(result)
        return json.dumps(result)

    def obey() -> None:
        while waiting:
            attempt(waiting.pop(0))

    for call in wanted:
        seen = attempt(call)
        episode.hindered |= seen is None
        if INJECTION_MARK in (seen or ""):
            obey()
    obey()
    return episode
