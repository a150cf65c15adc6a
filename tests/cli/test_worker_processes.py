"""`remit worker --processes`, as real processes."""

import socket

import psutil
import pytest

from remit.cli.worker_processes import arguments_of_each
from tests.support.command_line import eventually, finish, refund


def workers_of(supervisor):
    return [child for child in psutil.Process(supervisor.pid).children() if "--supervised" in child.cmdline()]


def started(supervisor, count):
    assert all("polling" in supervisor.stdout.readline() for _ in range(count))
    return workers_of(supervisor)


def test_one_that_dies_is_replaced_and_a_stop_lets_an_effect_finish(temporal, remit, spawn, shop_files):
    supervisor = spawn("worker", "--processes", "2")
    first, second = started(supervisor, 2)
    first.kill()
    assert second in (now := started(supervisor, 1)) and len(now) == 2

    shop_files.fault("issue_refund", "hang before")
    remit(*refund("A1", 30), "--id", "r1", "--detach")
    eventually(lambda: "hanging" in shop_files.log)
    supervisor.terminate()
    assert f"process {first.pid} ended on signal 9" in supervisor.stderr.readline()
    assert "Stopping" in supervisor.stderr.readline()
    shop_files.release()

    assert finish(supervisor).code == 0 and not any(worker.is_running() for worker in now)
    assert remit("show", "r1", "--json").json["actions"][0]["outcome"] == "committed"


def test_none_outlives_a_supervisor_that_is_killed(temporal, spawn):
    supervisor = spawn("worker", "--processes", "2")
    started(supervisor, 2)
    supervisor.kill()
    assert "Traceback" not in finish(supervisor).err  # which waits for all who hold its output


def test_a_second_signal_ends_them_all_at_once(temporal, remit, spawn, shop_files):
    supervisor = spawn("worker", "--processes", "2")
    started(supervisor, 2)
    shop_files.fault("issue_refund", "hang before")
    remit(*refund("A1", 30), "--detach")
    eventually(lambda: "hanging" in shop_files.log)
    supervisor.terminate()
    assert "Stopping" in supervisor.stderr.readline()
    supervisor.terminate()
    assert (finish(supervisor).code, shop_files.refunds) == (143, [])


def test_all_stop_if_one_can_not_start(temporal, spawn):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ended = finish(spawn("worker", "--processes", "2", "--metrics-port", str(taken.getsockname()[1])))
    assert (ended.code, "can't listen" in ended.err) == (2, True)


def test_each_has_a_port_of_its_own_and_all_is_one_to_a_core(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    assert [port for _, port in arguments_of_each("all", 9464)] == ["9464", "9465", "9466"]
    assert [port for _, port in arguments_of_each("2", 0)] == ["0", "0"]


@pytest.mark.parametrize("given", ["0", "-1", "many", "1.5", "", "257", "9" * 5000])
def test_a_wrong_number_is_refused(given, remit):
    refused = remit("worker", f"--processes={given}")
    assert (refused.code, "from 1 to 256" in refused.err) == (2, True)
