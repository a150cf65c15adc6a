"""A throwaway PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg


class Postgres:
    def __init__(self, *settings: str) -> None:
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        if found is None:
            raise RuntimeError("PostgreSQL is not installed: `initdb` is neither on PATH nor in /usr/lib/postgresql")
        self._bin = Path(found).parent
        self._folder = Path(tempfile.mkdtemp(prefix="remit-postgres-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port: int = probe.getsockname()[1]
        settings = ("listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=", *settings)
        self._options = " ".join(f"-c {setting}" for setting in settings)
        self._run("initdb", "--username=remit", "--auth=trust", "--encoding=UTF8", "--no-sync")

    def start(self) -> None:
        self._run("pg_ctl", "--wait", f"--log={self._folder / 'log'}", f"--options={self._options}", "start")

    def stop(self) -> None:
        """As a crash would: with no checkpoint and no goodbye."""
        self._run("pg_ctl", "--wait", "--mode=immediate", "stop")

    def remove(self) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self) -> str:
        name, server = f"remit_{uuid.uuid4().hex}", f"postgresql://remit@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as admin:
            admin.execute(f"create database {name}")
        return f"{server}/{name}"

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._bin / program), f"--pgdata={self._folder / 'data'}", *arguments]
        subprocess.run(command, check=True, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL)
