import os
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import psutil
import pytest
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.common import SearchAttributeKey, SearchAttributePair, TypedSearchAttributes

from remit.embedded import EmbeddedServer
from remit.embedded import server as module
from remit.errors import Unreachable


@pytest.fixture
def usual_ports(monkeypatch):
    """Stand-ins for the usual ports, which a developer's own server may hold."""
    ports = module._free_ports(module.ANY_PORTS)
    monkeypatch.setattr(module, "USUAL_PORTS", ports)
    return ports


@pytest.fixture
def project(tmp_path, usual_ports):
    servers = []

    def make(name="project"):
        servers.append(EmbeddedServer(tmp_path / name / ".remit"))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


async def test_runs_and_ports_survive_a_killed_server(project, usual_ports):
    server = project()
    assert server.running() is None
    first = server.start()
    assert (first.target, first.ui) == (f"127.0.0.1:{usual_ports[0]}", f"http://127.0.0.1:{usual_ports[1]}")
    process = psutil.Process(first.pid)
    assert {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}

    client = await Client.connect(first.target)
    keys = [SearchAttributeKey.for_keyword(name) for name in ("RemitState", "RemitVerification", "RemitExit")]
    attributes = TypedSearchAttributes([SearchAttributePair(key, "x") for key in keys])
    run = await client.start_workflow("refund", id="r1", task_queue="nobody", search_attributes=attributes)

    process.kill()
    with suppress(psutil.NoSuchProcess):
        module._ends(process)
    assert server.running() is None
    second = server.start()
    assert (second.target, second.ui) == (first.target, first.ui)
    assert (await run.describe()).typed_search_attributes[keys[0]] == "x"
    namespace = await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace="default"))
    assert namespace.config.workflow_execution_retention_ttl.ToTimedelta() > timedelta(days=365)

    assert server.stop()
    assert server.running() is None
    assert not server.stop()


def test_racing_commands_start_one_server_for_each_project(project):
    servers = [project(name) for name in ["one", "two"] * 5]
    with ThreadPoolExecutor(len(servers)) as threads:
        addresses = list(threads.map(EmbeddedServer.start, servers))
    one, two = addresses[:2]
    assert addresses == [one, two] * 5
    assert one.target != two.target
    assert one.ui != two.ui
    assert (servers[0].running(), servers[1].running()) == (one, two)


def test_a_server_outlives_its_command_and_belongs_to_its_own_folder(project, usual_ports):
    server = project()
    script = (
        "import sys, pathlib; from remit.embedded import server;"
        f"server.USUAL_PORTS = {usual_ports};"
        "print(server.EmbeddedServer(pathlib.Path(sys.argv[1])).start().target)"
    )
    with socket.create_server(("127.0.0.1", usual_ports[0])):
        # This returns only when nothing holds the command's pipes.
        printed = subprocess.run([sys.executable, "-c", script, server.state_dir], capture_output=True, text=True)
    address = server.running()
    assert printed.stdout.strip() == address.target != f"127.0.0.1:{usual_ports[0]}"

    copy = project("copy")
    shutil.copytree(server.state_dir, copy.state_dir)
    assert copy.running() is None
    assert not copy.stop()
    assert server.running() == address

    (server.state_dir / "temporal.json").unlink()
    assert server.stop()


@pytest.mark.parametrize("text", [f'{{"pid": {os.getpid()}, "ports": [1, 2]}}', "{", ""], ids=["pid", "cut", "empty"])
def test_a_recycled_pid_or_a_damaged_file_is_no_server(project, text):
    server = project()
    server.state_dir.mkdir(parents=True)
    (server.state_dir / "temporal.json").write_text(text)
    assert server.running() is None
    assert not server.stop()


def test_a_damaged_database_is_explained(project):
    server = project()
    server.state_dir.mkdir(parents=True)
    (server.state_dir / "temporal.db").write_text("not a database" * 100)
    with pytest.raises(Unreachable, match="not a database") as raised:
        server.start()
    assert "temporal.log" in raised.value.help
