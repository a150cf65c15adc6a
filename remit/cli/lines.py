"""Labelled lines, and the part that is redrawn while a run moves. What a line quotes stays on it, as text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import NamedTuple

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from remit.cli.output import relative, say
from remit.model.base import Json
from remit.model.text import one_line
from remit.runtime.views import RunView, StepView

LABEL_WIDTH = 11
BAR_WIDTH = 30
LONGEST_VALUE = 80
COLOURS = {
    "green": ("allowed", "approved", "committed", "met", "verified", "completed", "done"),
    "red": ("denied", "rejected", "refused", "unmet", "failed", "not done", "stopped", "given up"),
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
        "observed",
        "ran out",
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


def step_text(step: StepView) -> str:
    ends = f" (ends {moment_text(step.ends_at)})" if step.ends_at else ""
    return f"{'  ' * step.depth}{step.label}. {step.text}{ends}"


def moment_text(moment: datetime) -> str:
    return f"{relative(moment)}, at {moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def labelled(label: str, texts: Iterable[str]) -> list[Line]:
    """Only the first carries the label."""
    return [Line("" if index else label, text) for index, text in enumerate(texts)]


@contextmanager
def live_view(console: Console | None) -> Iterator[Callable[[RunView], None]]:
    """Yields what draws a view. Without a terminal it draws nothing."""
    if console is None:
        yield lambda _: None
        return
    spinner = Spinner("dots")
    with Live(spinner, console=console, transient=True, refresh_per_second=8) as live:

        def draw(run: RunView) -> None:
            spinner.update(text=Text.assemble((run.state, "bold"), "  ", one_line(run.doing or "")))
            live.update(Group(spinner, *(_step(step) for step in run.steps if step.state == "running")))

        yield draw


def _step(step: StepView) -> RenderableType:
    title = Text(f"  {one_line(step_text(step))}", style="dim", no_wrap=True, overflow="ellipsis")
    total, failed = sum(step.children.values()) - step.children.get("void", 0), step.children.get("failed", 0)
    if total < 2:
        return title
    ended = step.children.get("completed", 0) + failed
    counts = f"{ended:,} of {total:,}" + (f", {failed:,} failed or skipped" if failed else "")
    row = Table.grid(padding=(0, 1))
    row.add_row(" ", ProgressBar(total, ended, width=BAR_WIDTH), Text(counts))
    return Group(title, row)
