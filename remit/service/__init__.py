"""Every use case, once. A function takes a `Caller`, checks what they may do and see, and returns a view.

The command line, `Client`, the web and the MCP server only translate. Those that reach Temporal are async.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from remit.service import audit, handoffs, inbox, incidents, reports, retries, runs, specs, suspensions, tokens  # noqa: F401, I001
    from remit.service import backups, batches, delegations, drafts, editing, migrations, open_runs  # noqa: F401
else:

    def __getattr__(name: str) -> object:
        """Each module is loaded on first use, so that `remit --help` can import this package."""
        if name.startswith("_"):
            raise AttributeError(name)
        return import_module(f"{__name__}.{name}")
