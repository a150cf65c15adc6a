"""Writing to a terminal. Text from users, tools and agents passes through `visible` and so stays text."""

import errno
import json
import os
import re
import sys
import time
import traceback
from collections.abc import Sequence
from datetime import datetime
from typing import Any, TextIO

from remit.cli.streams import streams
from remit.errors import InvalidProject, RemitError, Unreachable
from remit.model.text import one_line, visible
from remit.observability.logs import json_line, wants_json

# Standard output as it was before a tools module could print to it; see `reserve_stdout`.
_stdout = sys.stdout


def say(text: object = "") -> None:
    print(visible(text), flush=True)


def note(text: object) -> None:
    """A remark that is not the command's result."""
    line = visible(text)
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
    print(json.dumps(value, indent=2, default=lambda view: view.model_dump(mode="json")), file=_stdout, flush=True)


def print_result(as_json: bool, value: Any, *lines: object) -> None:
    if as_json:
        print_json(value)
    elif lines:
        say("\n".join(map(str, lines)))


def table(rows: Sequence[Sequence[object]], *, of_numbers: bool = False) -> list[str]:
    """The first row is the heading. `of_numbers`: every column but the first is aligned to the right."""
    cells = [["" if cell is None else one_line(cell) for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    align = str.rjust if of_numbers else str.ljust
    return ["  ".join([row[0].ljust(first), *map(align, row[1:], widths)]).rstrip() for row in cells]


def print_list(as_json: bool, found: Any, heading: str, rows: Sequence[Sequence[object]], if_none: str) -> None:
    """`heading` has commas between its columns."""
    print_result(as_json, found, *(table([heading.split(", "), *rows]) if rows else [if_none]))


def relative(moment: datetime | float) -> str:
    seconds = (moment.timestamp() if isinstance(moment, datetime) else moment) - time.time()
    units = (("d", 86_400), ("h", 3600), ("min", 60))
    unit, size = next(((unit, size) for unit, size in units if abs(seconds) >= 1.5 * size), ("s", 1))
    amount = f"{round(abs(seconds) / size)} {unit}"
    return f"in {amount}" if seconds > 0 else f"{amount} ago"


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
