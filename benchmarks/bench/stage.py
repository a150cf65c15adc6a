"""Sets the project up in a scratch folder, and takes it down again."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from remit import Client
from remit.cli.session import forward_core_logs
from remit.client.backend import backend_of
from remit.embedded import EmbeddedServer


@contextmanager
def staged(source: Path = Path(__file__).parent) -> Iterator[Path]:
    """The project's folder. Until the block ends, this process and those it starts use its Temporal server."""
    forward_core_logs()  # they would otherwise go to standard output, among the figures
    with tempfile.TemporaryDirectory(prefix="remit-bench-") as scratch:
        root = Path(shutil.copytree(source, Path(scratch) / "project"))
        server = _server(root)
        os.environ["TEMPORAL_ADDRESS"] = server.start().target
        try:
            yield root
        finally:
            del os.environ["TEMPORAL_ADDRESS"]
            server.stop()


def server_of(root: Path) -> int:
    """The process id of the project's Temporal server."""
    address = _server(root).running()
    assert address is not None
    return address.pid


def _server(root: Path) -> EmbeddedServer:
    return EmbeddedServer(root.with_name("temporal"), first_ports=(0, 0))


async def result_of(client: Client, run_id: str) -> Any:
    """Waits as a peer's caller does, on the workflow's result, and insists that it is verified."""
    temporal = await backend_of(client).connection.temporal()
    result = await temporal.get_workflow_handle(backend_of(client).deps.workflow_id(run_id)).result()
    if result["verification"] != "verified":
        raise AssertionError(f"the run {run_id} ended as {result}")
    return result
