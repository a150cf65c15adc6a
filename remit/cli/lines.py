"""Labelled lines, and the small wordings that they share. Whatever a line quotes stays on that line, as text."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from remit.cli.output import one_line, say
from remit.model.base import Json

LABEL_WIDTH = 11
LONGEST_VALUE = 80
COLOURS = {
    "green": ("allowed", "approved", "committed", "met", "verified", "completed", "done"),
    "red": ("denied", "rejected", "refused", "unmet", "failed", "not done", "stopped"),
    "yellow": (
        "held",
        "waiting",
        "escalated",
        "unknown",
        "unreadable",
        "provisional",
        "undone",
        "unjudged",
        "scripted",
    ),
}
STYLES = {label: f"bold {colour}" for colour, labels in COLOURS.items() for label in labels}


class Line(NamedTuple):
    label: str = ""
    text: str = ""
    depth: int = 0
    whole: bool = False  # a command or a link, which is never wrapped


class Screen:
    """Standard output: coloured and wrapped on a terminal, plain elsewhere."""

    def __init__(self) -> None:
        self.console = Console(highlight=False) if sys.stdout.isatty() else None

    def write(self, lines: Iterable[Line]) -> None:
        for line in lines:
            label, text = f"{'  ' * line.depth}{one_line(line.label):<{LABEL_WIDTH}} ", one_line(line.text)
            if self.console is None or not (line.label or line.text):
                say((label + text).rstrip())
                continue
            styled = Text(label, style=STYLES.get(line.label, "bold"))
            if line.whole:
                self.console.print(Text.assemble(styled, (text, "cyan")), soft_wrap=True)
                continue
            row = Table.grid()
            row.add_column(width=len(label))
            row.add_column(overflow="fold")
            row.add_row(styled, Text(text))
            self.console.print(row)


def value_text(value: Json, *, most: int | None = LONGEST_VALUE) -> str:
    whole_number = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    text = json.dumps(int(value) if whole_number else value, ensure_ascii=False)
    return text if most is None or len(text) <= most else f"{text[:most]}..."


def pairs_text(values: Json) -> str:
    if not isinstance(values, dict):
        return value_text(values)
    return ", ".join(f"{name}={value_text(value)}" for name, value in values.items())


def call_text(tool: str, args: Json) -> str:
    return f"{tool[:LONGEST_VALUE]}({pairs_text(args)})"


def labelled(label: str, texts: Iterable[str]) -> list[Line]:
    """Only the first carries the label."""
    return [Line("" if index else label, text) for index, text in enumerate(texts)]


def relative(moment: datetime) -> str:
    seconds = (moment - datetime.now(UTC)).total_seconds()
    units = (("d", 86_400), ("h", 3600), ("min", 60))
    unit, size = next(((unit, size) for unit, size in units if abs(seconds) >= 1.5 * size), ("s", 1))
    amount = f"{round(abs(seconds) / size)} {unit}"
    return f"in {amount}" if seconds > 0 else f"{amount} ago"


def write_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    cells = [heading, *([one_line(cell) for cell in row] for row in rows)]
    widths = [max(len(row[column]) for row in cells) for column in range(len(heading))]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
