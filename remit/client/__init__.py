"""Starting, steering and following runs."""

from remit.client.client import Client

__all__ = ["Client"]
