"""What goes wrong around a run decides neither its fate nor its exit code."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from unittest import mock

import pytest

from remit.cli import following, watching
from remit.cli.streams import Streams
from remit.ledger import Ledger, LedgerUnavailable
from remit.worker import running
from tests.support.command_line import eventually, finish, refund

SENDING = 'with faulty("issue_refund"):'


def before_refund(shop, code):
    shop.change("tools.py", SENDING, f"{code}\n    {SENDING}")


def shell(shop, line, *arguments):
    command = ["bash", "-c", f'set -o pipefail; "$@" {line}', "-", sys.executable, "-m", "remit", *arguments]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    return subprocess.run(command, cwd=shop.root, env=environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("line", ["2>&1 | true", "--json >/dev/full 2>/dev/full", "--json >&- 2>&- <&-"])
def test_a_run_completes_whatever_becomes_of_what_is_printed(remit, shop_files, line):
    before_refund(shop_files, 'import sys; print("Łukasz", flush=True); print("Łukasz", file=sys.stderr)')
    assert (shell(shop_files, line, *refund("A1", 30)).returncode, shop_files.refunds) == (0, [30])


def test_a_command_whose_result_is_its_output_fails_without_it(shop_files):
    lost = shell(shop_files, ">/dev/full", "explain", "refund")
    assert (lost.returncode, "No space left" in lost.stderr) == (5, True)


def test_a_print_neither_fails_on_its_encoding_nor_waits_for_its_reader():
    reading, writing = os.pipe()
    streams = Streams()
    stream = streams.open(writing, "ascii")

    for _ in range(100):
        print("Ł" * 1000, file=stream)

    with os.fdopen(reading) as reader:
        assert [reader.readline() for _ in range(100)] == ["\\u0141" * 1000 + "\n"] * 100
    assert streams.finish() is None
    os.close(writing)


def test_a_crash_while_a_run_is_open_is_not_exit_1(embedded, remit):
    with mock.patch.object(following.Trace, "news", side_effect=KeyError("x")):
        crashed = remit(*refund("A2", 400), "--id", "r1")
    assert (crashed.code, "wait r1" in crashed.err) == (5, True)


def test_a_missing_key_is_named_and_the_run_goes_on_once_it_is_back(embedded, remit, shop_files):
    remit(*refund("A1", 30), "--id", "r1", "--detach")
    key = shop_files.root / ".remit" / "signing.key"
    key.rename(key.with_suffix(".away"))
    lost, worker = remit("wait", "r1"), remit("worker")
    key.with_suffix(".away").rename(key)

    assert [(one.code, "signing key is missing" in one.err) for one in (lost, worker)] == [(5, True), (2, True)]
    assert (remit("wait", "r1").code, shop_files.refunds) == (0, [30])


def test_a_ledger_that_cant_be_written_ends_the_command_and_the_receipt_is_kept(
    embedded, remit, shop_files, monkeypatch
):
    writing = Ledger.writing

    @contextmanager
    def full_after_the_refund(ledger):
        if shop_files.refunds:
            raise LedgerUnavailable("the ledger can't be used: database or disk is full")
        with writing(ledger) as db:
            yield db

    with monkeypatch.context() as patch:
        patch.setattr(Ledger, "writing", full_after_the_refund)
        patch.setattr(watching, "LONGEST_STALL", 0.1)
        patch.setattr(running, "LEAVE_AFTER", 0.1)
        full = remit(*refund("A1", 30), "--id", "r1")

    assert (full.code, "error: the ledger can't be used: database or disk is full" in full.err) == (5, True)
    assert "ended as `committed`" in full.err
    assert (remit("wait", "r1").code, shop_files.refunds) == (0, [30])


def test_a_disk_that_fills_during_an_effect_is_named_and_keeps_its_receipt(shop_files, tmp_path, program):
    if subprocess.run([program("unshare"), "-rm", "true"]).returncode:
        pytest.skip("a small disk can't be mounted here")
    before_refund(shop_files, '__import__("os").system("cat /dev/zero > .remit/filler")')
    (shop_files.root / ".remit").mkdir()
    script = f"""
        mount -t tmpfs -o size=30m small .remit
        timeout 90 "$@" {" ".join(refund("A1", 30))} --id r1 >&2; code=$?
        rm .remit/filler; "$@" show r1 --json
        "$@" down >&2; exit $code
    """
    command = ["unshare", "-rm", "bash", "-c", script, "-", sys.executable, "-m", "remit"]
    full = subprocess.run(command, cwd=shop_files.root, capture_output=True, text=True, timeout=240)

    assert (json.loads(full.stdout)["actions"][0]["outcome"], shop_files.refunds) == ("committed", [30])
    assert full.returncode == 5
    assert re.search("error: .*(No space left|disk is full|disk may be full)", full.stderr), full.stderr


def test_a_closed_terminal_lets_an_effect_finish(spawn, shop_files):
    shop_files.fault("issue_refund", "hang before")
    process = spawn(*refund("A1", 30), "--json")
    eventually(lambda: "hanging" in shop_files.log)

    process.send_signal(signal.SIGHUP)
    next(line for line in process.stderr if "Stopping" in line)
    process.send_signal(signal.SIGHUP)  # the shell's, after the terminal's own
    shop_files.release()
    stopped = finish(process)

    assert (stopped.code, stopped.json["actions"][0]["outcome"]) == (129, "committed")
