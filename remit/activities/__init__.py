"""The runtime's moves as Temporal activities."""

from remit.activities.wrappers import Activities

__all__ = ["Activities"]
