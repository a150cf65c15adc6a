"""Starting, finding and stopping a project's server. It runs in the background until it is stopped."""

import os
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path

import psutil
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from remit.embedded.binary import temporal_binary
from remit.errors import Unreachable
from remit.model.moves import SEARCH_ATTRIBUTES
from remit.state import make_state_dir
from remit.tools.loop import submit

HOST = "127.0.0.1"
USUAL_PORTS = (7233, 8233)  # the server's and the Web UI's
ANY_PORTS = (0, 0)
RETENTION = timedelta(days=3650)
DYNAMIC_CONFIG = (
    "system.enableActivityEagerExecution=true",
    "history.transferProcessorMaxPollRPS=1000",
    'history.workflowTaskRetryMaxInterval="5s"',  # or a dead worker's task may be waited for ten minutes
    "history.transferProcessorEnsureCloseBeforeDelete=false",  # or erasing a run that has just ended waits a minute
)
ATTEMPTS = 3
START_SECONDS = 90
STOP_SECONDS = 10
ROOM = 4 * 2**20  # bytes; with less, the disk counts as full


class Address(BaseModel, frozen=True):
    """That of the latest launch that came up is kept on disk, after a stop too, so that the next can take its ports."""

    pid: int
    ports: tuple[int, int]

    @property
    def target(self) -> str:
        return f"{HOST}:{self.ports[0]}"

    @property
    def ui(self) -> str:
        return f"http://{HOST}:{self.ports[1]}"


class EmbeddedServer:
    def __init__(self, state_dir: Path, first_ports: tuple[int, int] | None = None) -> None:
        self.state_dir = state_dir.resolve()
        self._first_ports = first_ports
        self.database = self.state_dir / "temporal.db"
        self.log = self.state_dir / "temporal.log"
        self._launch_file = self.state_dir / "temporal.json"
        self._lock_file = self.state_dir / "temporal.lock"

    def running(self) -> Address | None:
        launch = self._last_launch()
        return launch if launch and self._process(launch.pid) else None

    def start(self) -> Address:
        """The address of this project's server, which is started if it isn't running."""
        if address := self.running():
            return address
        binary = temporal_binary()
        try:
            make_state_dir(self.state_dir)
            with FileLock(self._lock_file):
                return self.running() or self._start(binary)
        except OSError as error:
            raise Unreachable(
                f"could not start the embedded Temporal server: {error}",
                help=f"check that {self.state_dir} can be written and that {binary} runs",
            ) from error

    def stop(self) -> bool:
        """Whether there was a server to stop. Its runs stay on disk."""
        if not self.state_dir.is_dir():
            return False
        with FileLock(self._lock_file):
            return self._end_processes()

    def check_room(self) -> None:
        """A server that can't write ends or stands still, and can't say why in its log."""
        try:
            with tempfile.TemporaryFile(dir=self.state_dir) as file:
                file.write(os.urandom(ROOM))
        except OSError as error:
            message = f"the embedded Temporal server can't write to {self.state_dir}: {error.strerror}"
            raise Unreachable(message, help="check that the disk is not full") from error

    def _start(self, binary: Path) -> Address:
        self._end_processes()  # left by a command that died while starting it: two must never share the database
        previous = self._last_launch()
        # The same ports let live workers reconnect.
        wanted = previous.ports if previous else self._first_ports or USUAL_PORTS
        for _ in range(ATTEMPTS):
            launch = self._launch(binary, _free_ports(wanted))
            if self._comes_up(launch):
                staged = self._launch_file.with_suffix(".new")
                staged.write_text(launch.model_dump_json(), encoding="utf-8")
                staged.replace(self._launch_file)
                return launch
            wanted = ANY_PORTS  # most likely another program took a port first
        self.check_room()
        whole_lines = self.log.read_bytes().rpartition(b"\n")[0]
        last_words = whole_lines.strip().rpartition(b"\n")[2].decode()
        raise Unreachable(f"the embedded Temporal server stopped as it started: {last_words}", help=f"see {self.log}")

    def _launch(self, binary: Path, ports: tuple[int, int]) -> Address:
        command = [str(binary), "server", "start-dev", "--ip", HOST, f"--port={ports[0]}", f"--ui-port={ports[1]}"]
        command += ["--db-filename", str(self.database), "--sqlite-pragma", "journal_mode=WAL"]
        command += [f"--dynamic-config-value={setting}" for setting in DYNAMIC_CONFIG]
        command += [f"--search-attribute={name}=Keyword" for name in SEARCH_ATTRIBUTES]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TEMPORAL_")}
        with self.log.open("ab") as log:
            process = subprocess.Popen(
                command,
                cwd=self.state_dir,
                env=environment | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie if we outlive it
        return Address(pid=process.pid, ports=ports)

    def _comes_up(self, launch: Address) -> bool:
        """False if the process ends instead. Nothing is sent to a port until this very process listens on it."""
        deadline = time.monotonic() + START_SECONDS
        problem = "it does not listen"
        while time.monotonic() < deadline:
            try:
                sockets = psutil.Process(launch.pid).net_connections("tcp")
            except psutil.NoSuchProcess:
                return False
            except psutil.AccessDenied:  # as a process may answer while it exits
                sockets = []
            if set(launch.ports) <= {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}:
                try:
                    submit(_prepare(launch.target)).result()
                except Unreachable as error:
                    problem = error.message
                else:
                    return True
            time.sleep(0.05)
        self._end_processes()
        self.check_room()
        raise Unreachable(
            f"the embedded Temporal server was not ready after {START_SECONDS} seconds: {problem}",
            help=f"see {self.log}",
        )

    def _last_launch(self) -> Address | None:
        try:
            return Address.model_validate_json(self._launch_file.read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValidationError):
            return None

    def _process(self, pid: int) -> psutil.Process | None:
        """A server is ours if it works in our folder: pids are recycled, and projects are copied and moved."""
        try:
            process = psutil.Process(pid)
            return process if "start-dev" in process.cmdline() and self.state_dir.samefile(process.cwd()) else None
        except (psutil.Error, OSError):
            return None

    def _end_processes(self) -> bool:
        processes = [process for pid in psutil.pids() if (process := self._process(pid))]
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                if not _ends(process):
                    process.kill()
                    _ends(process)
        return bool(processes)


def _ends(process: psutil.Process) -> bool:
    """Not `process.wait`, which waits for a zombie too, and in a container nobody may ever reap it."""
    deadline = time.monotonic() + STOP_SECONDS
    while process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _free_ports(wanted: tuple[int, int]) -> tuple[int, int]:
    with ExitStack() as held:

        def take(port: int) -> int:
            try:
                listener = socket.create_server((HOST, port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            return int(held.enter_context(listener).getsockname()[1])

        return take(wanted[0]), take(wanted[1])


async def _prepare(target: str) -> None:
    """Keep closed runs for long, and return only if runs can use the search attributes."""
    from temporalio.api.workflowservice.v1 import UpdateNamespaceRequest
    from temporalio.client import Client
    from temporalio.service import RPCError

    patience = timedelta(seconds=5)
    request = UpdateNamespaceRequest(namespace="default")
    request.config.workflow_execution_retention_ttl.FromTimedelta(RETENTION)
    try:
        client = await Client.connect(target)
        await client.count_workflows(" AND ".join(f"{name} = 'x'" for name in SEARCH_ATTRIBUTES), rpc_timeout=patience)
        await client.workflow_service.update_namespace(request, timeout=patience)
    except (RPCError, RuntimeError) as error:  # a failure to connect is a RuntimeError
        raise Unreachable(str(error)) from error
