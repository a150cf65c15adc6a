"""The outside agent's own tool. It runs in the agent's process, which then reports how it went."""

from typing import Any

from benchmarks.chaos.wire import call


def own_email(claim: str, address: str, letter: str, operation: str) -> Any:
    """Only a person can see whether it went."""
    return call("email", claim=claim, address=address, letter=letter, operation=operation)


tools = [own_email]
