"""The Temporal server that Remit installs and starts by itself, for one project on one machine."""

from remit.embedded.binary import temporal_binary
from remit.embedded.server import Address, EmbeddedServer

__all__ = ["Address", "EmbeddedServer", "temporal_binary"]
