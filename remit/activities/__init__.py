"""The runtime's moves as Temporal activities."""

from remit.activities.authentication import Authentication
from remit.activities.wrappers import Activities

__all__ = ["Activities", "Authentication"]
