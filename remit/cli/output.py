"""Writing to a terminal. Text from users, tools and agents passes through `plain` and so stays text."""

import json
import os
import re
import sys
from typing import Any, TextIO

from remit.errors import InvalidProject, RemitError
from remit.observability.logs import json_line, wants_json

# Control characters other than tab and newline, and those that reorder a line.
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

# Standard output as it was before a tools module could print to it; see `reserve_stdout`.
_stdout = sys.stdout


def plain(text: object) -> str:
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text))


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
    _stdout = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # for the programs that a tool runs
    sys.stdout = sys.stderr
    return _stdout


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2), file=_stdout, flush=True)


def print_error(error: RemitError, *, as_json: bool) -> None:
    if isinstance(error, InvalidProject):
        note(error.message)
        diagnostics = [diagnostic.model_dump() for diagnostic in error.diagnostics]
    else:
        note(f"error: {error.message}" + (f"\n  help: {error.help}" if error.help else ""))
        diagnostics = []
    if as_json:
        print_json({"error": error.message, "help": error.help, "diagnostics": diagnostics})
