"""Controlled trials: the same scenarios and executors, with and without a contract."""

from typing import Any

__all__ = ["world"]

# The state that a trial's tools work on. It is refilled for each episode, so episodes run one at a time.
world: dict[str, Any] = {}
