"""The part of a terminal that is redrawn while a run moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from remit.cli.output import one_line
from remit.runtime.views import RunView, StepView

BAR_WIDTH = 30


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
    title = Text(f"  {step.position}. {one_line(step.text)}", style="dim", no_wrap=True, overflow="ellipsis")
    total, failed = sum(step.children.values()), step.children.get("failed", 0)
    if total < 2:
        return title
    ended = step.children.get("completed", 0) + failed
    counts = f"{ended:,} of {total:,}" + (f", {failed:,} failed or skipped" if failed else "")
    row = Table.grid(padding=(0, 1))
    row.add_row(" ", ProgressBar(total, ended, width=BAR_WIDTH), Text(counts))
    return Group(title, row)
