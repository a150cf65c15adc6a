"""Commands as real processes: killed, signalled, and on a terminal."""

import os
import pty
import re
import select
import shlex
import signal
import subprocess

from remit.embedded import EmbeddedServer
from remit.embedded.binary import temporal_binary
from tests.support.command_line import eventually, finish, refund


def kill_server(shop):
    server = EmbeddedServer(shop.root / ".remit")
    os.kill(server.running().pid, signal.SIGKILL)
    eventually(lambda: not server.running())


def test_an_approval_outlives_a_killed_worker_and_server(remit, spawn, shop_files):
    worker = spawn("worker")
    assert "polling" in worker.stdout.readline()
    remit(*refund("A2", 400), "--detach")
    (request,) = eventually(lambda: remit("inbox", "--json").json)
    worker.kill()
    kill_server(shop_files)

    approved = remit("approve", request["id"], "--as", "ana", "--json")

    assert "Started the embedded Temporal server" in approved.err
    assert (approved.code, approved.json["verification"], shop_files.refunds) == (0, "verified", [400])
    assert "Stopped" in remit("down").out


def test_sigterm_lets_an_effect_finish_and_a_dead_server_exits_5(remit, spawn, shop_files):
    noisy = 'print("noise"); __import__("os").system("echo noise")\n    with faulty("issue_refund"):'
    shop_files.change("tools.py", 'with faulty("issue_refund"):', noisy)
    shop_files.fault("issue_refund", "hang before")
    running = spawn(*refund("A1", 30), "--id", "r1", "--json")
    eventually(lambda: "hanging" in shop_files.log)

    running.terminate()
    next(line for line in running.stderr if "Stopping" in line)
    shop_files.release()
    stopped = finish(running)

    assert (stopped.code, stopped.json["actions"][0]["outcome"]) == (143, "committed")
    assert (remit("wait", "r1").code, shop_files.refunds) == (0, [30])

    shop_files.change("specs/refund.spec", "1. Pay", "1. Wait until the order is tagged never, at most 1 day.\n1. Pay")
    waiting = spawn(*refund("A2", 30))
    next(line for line in waiting.stdout if "Wait until" in line)
    kill_server(shop_files)
    lost = finish(waiting)

    assert (lost.code, "server has stopped" in lost.err, "Traceback" in lost.err) == (5, True, False)


def test_an_external_server_needs_a_worker_which_stops_gracefully(temporal, spawn, shop_files):
    shop_files.add("specs/broken.spec", "# Broken\n")
    running = spawn(*refund("A3", 10), "--json")
    assert "No worker is polling" in running.stderr.readline()

    worker = spawn("worker")
    failed = finish(running)
    worker.terminate()
    worked = finish(worker)

    assert (failed.code, failed.json["exit"]) == (1, "failure")
    assert (worked.code, "`broken` has an error" in worked.err, "Traceback" in worked.err) == (0, True, False)


def test_a_run_that_asks_on_a_terminal_goes_on_when_a_signal_decides(remit, spawn, shop_files):
    ours, theirs = pty.openpty()
    running, seen = spawn(*refund("A2", 400), terminal=theirs), b""

    def read_to(text):
        nonlocal seen
        while text not in seen:
            assert select.select([ours], [], [], 90)[0], seen.decode()
            seen += os.read(ours, 65536)

    read_to(b"Approve, edit, reject")
    command = re.search("temporal (workflow signal .* --name approve .*)", remit("inbox", "--as", "ana").out)[1]
    subprocess.run([temporal_binary(), *shlex.split(command)], check=True, capture_output=True)
    read_to(b"exit complete")

    assert (running.wait(120), shop_files.refunds) == (0, [400])
    os.close(ours)
    os.close(theirs)


def test_on_a_terminal_a_request_is_asked_on_the_spot(spawn, shop_files):
    ours, theirs = pty.openpty()
    running = spawn(*refund("A2", 400), terminal=theirs)

    def reply(question, typed):
        seen = b""
        while question.encode() not in seen:
            assert select.select([ours], [], [], 90)[0], seen.decode()
            seen += os.read(ours, 65536)
        os.write(ours, typed.encode() + b"\n")

    reply("Approve, edit, reject", "approve")
    reply("Who are you? (finance: ana, ben, cy)", "sam")
    reply("Approve, edit, reject", "e")
    reply("NAME=VALUE", "reason=late")
    reply("NAME=VALUE", "")
    reply("Who are you?", "ana")
    reply("exit complete", "")

    assert (running.wait(120), shop_files.refunds) == (0, [400])
    os.close(ours)
    os.close(theirs)
