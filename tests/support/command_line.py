"""Calling `remit` as a user does: in this process where that is enough, and as a process of its own where not."""

import io
import json
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest import mock

from remit.cli import output
from remit.cli.app import build
from remit.errors import RemitError


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def request(self):
        return self.json["waiting"][0]["id"]

    @property
    def words(self):
        """Standard output, whatever its alignment."""
        return " ".join(self.out.split())


def call(folder, *arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err), mock.patch.object(output, "_stdout", out):
        try:
            build()(["-C", str(folder), *map(str, arguments)], prog_name="remit")
        except SystemExit as ended:
            code = ended.code
        except RemitError as error:
            output.print_error(error, as_json="--json" in arguments)
            code = error.exit_code
    return Result(code, out.getvalue(), err.getvalue())


def spawn(folder, *arguments, terminal=None):
    return subprocess.Popen(
        [sys.executable, "-m", "remit", *arguments],
        cwd=folder,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "120"},
        stdin=terminal or subprocess.DEVNULL,
        stdout=terminal or subprocess.PIPE,
        stderr=terminal or subprocess.PIPE,
        text=True,
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    return Result(process.returncode, out, err)


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def refund(order, amount):
    return ["run", "refund", "-i", f"order_id={order}", "-i", f"amount={amount}", "--as", "sam"]
