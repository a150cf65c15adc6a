"""Hand real work to an AI agent without handing it authority."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from remit.errors import InvalidProject, NotAllowed, Refused, RemitError, Unreachable, UsageError

if TYPE_CHECKING:
    from remit.sdk.client import Client
    from remit.sdk.session import Session, connect
    from remit.tools.context import Context
    from remit.tools.decorators import effect, read

__all__ = [
    "Client",
    "Context",
    "InvalidProject",
    "NotAllowed",
    "Refused",
    "RemitError",
    "Session",
    "Unreachable",
    "UsageError",
    "connect",
    "effect",
    "read",
]

# Loaded on first use: the workflow sandbox and `remit --help` import this package.
_HOMES = {
    "Client": "remit.sdk.client",
    "Session": "remit.sdk.session",
    "connect": "remit.sdk.session",
    "Context": "remit.tools.context",
    "effect": "remit.tools.decorators",
    "read": "remit.tools.decorators",
}


def __getattr__(name: str) -> Any:
    if name == "testing":
        return import_module("remit.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'remit' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
