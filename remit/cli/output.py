"""Writing to a terminal. Text from users, tools and agents passes through `plain` and so stays text."""

import errno
import json
import os
import re
import sys
import traceback
from typing import Any, TextIO

from remit.cli.streams import streams
from remit.errors import InvalidProject, RemitError, Unreachable
from remit.observability.logs import json_line, wants_json

# Control characters other than tab and newline, and those that break or reorder a line.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Standard output as it was before a tools module could print to it; see `reserve_stdout`.
_stdout = sys.stdout


def plain(text: object) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


def one_line(text: object) -> str:
    return plain(text).replace("\n", "\\n").replace("\t", " ")


def say(text: object = "") -> None:
    print(plain(text), flush=True)


def note(text: object) -> None:
    """A remark that is not the command's result."""
    line = plain(text)
    if wants_json():
        label = re.search(r"\b(error|warning): ", line)
        line = json_line(label[1] if label else "info", "remit.cli", line)
    print(line, file=sys.stderr, flush=True)


def reserve_stdout() -> TextIO:
    """Keep standard output for `print_json` or the caller: whatever a tool prints goes to standard error."""
    global _stdout
    _stdout = streams.open(os.dup(1), "utf-8")
    os.dup2(2, 1)  # for the programs that a tool runs
    sys.stdout = sys.stderr
    return _stdout


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2), file=_stdout, flush=True)


def is_debugging() -> bool:
    return bool(os.environ.get("REMIT_DEBUG"))


def explained(error: Exception) -> RemitError:
    if isinstance(error, RemitError):
        return error
    if is_debugging():
        traceback.print_exception(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Unreachable(f"the disk is full: {error}", help="free some space, then try again")
    return Unreachable(f"{type(error).__name__}: {error}", help="REMIT_DEBUG=1 shows where")


def print_error(error: RemitError, *, as_json: bool) -> None:
    if isinstance(error, InvalidProject):
        note(error.message)
        diagnostics = [diagnostic.model_dump() for diagnostic in error.diagnostics]
    else:
        help = (error.help or "").replace("\n", "\n    ")
        note(f"error: {one_line(error.message)}" + (f"\n  help: {help}" if error.help else ""))
        diagnostics = []
    if as_json:
        print_json({"error": error.message, "help": error.help, "diagnostics": diagnostics})
