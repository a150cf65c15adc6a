"""The public `Client`, and all that speaks to Temporal from outside a worker."""

from remit.client.client import Client

__all__ = ["Client"]
