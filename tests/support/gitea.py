"""A real Gitea on loopback, with its default page size, and an administrator's client for its API."""

import os
import pwd
import socket
import subprocess
from contextlib import contextmanager, suppress

import httpx

from tests.support.command_line import eventually

SETTINGS = """
RUN_USER = {user}
WORK_PATH = {folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


@contextmanager
def gitea(program, folder):
    """Gives its address, an administrator's token, and a client that raises on any error."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    folder.mkdir()
    (folder / "app.ini").write_text(SETTINGS.format(user=pwd.getpwuid(os.getuid()).pw_name, folder=folder, port=port))
    command = [program, "--config", folder / "app.ini", "--work-path", folder]
    environment = os.environ | {"GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT": "true", "HOME": str(folder)}

    def run(words):
        return subprocess.check_output([*command, *words.split()], env=environment, text=True)

    run("migrate")
    run("admin user create --admin --username bo --email b@example.com --random-password --must-change-password=false")
    token = run("admin user generate-access-token --username bo --scopes all --raw").split()[-1]
    url, hooks = f"http://127.0.0.1:{port}", {"response": [httpx.Response.raise_for_status]}
    api = httpx.Client(
        base_url=f"{url}/api/v1", headers={"Authorization": f"token {token}"}, event_hooks=hooks, timeout=60
    )

    def is_up():
        with suppress(httpx.ConnectError):
            return api.get("/version")

    with api, subprocess.Popen([*command, "web"], env=environment) as server:
        try:
            eventually(is_up)
            yield url, token, api
        finally:
            server.kill()
