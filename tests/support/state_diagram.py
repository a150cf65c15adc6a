"""Draws the table of transitions. `python -m tests.support.state_diagram` puts the drawing into the docs."""

import re
from pathlib import Path

from remit.runtime.lifecycle.state_machine import OPEN, TRANSITIONS

PAGE = Path(__file__).parents[2] / "docs/states.md"
PLACE = re.compile(r"```mermaid\n.*?```\n\n(\|.*?\n)+?(?=\n)", re.DOTALL)


def drawing():
    arrows, rows = [], []
    for cause, row in TRANSITIONS.items():
        sources, target = [state.capitalize() for state in row.sources], row.target.capitalize()
        sources = ["Open"] if row.sources == OPEN else sources
        arrows += [f"    {source} --> {target}: {cause}" for source in sources or ["[*]"]]
        named = ", ".join(sources).replace("Open", "any open state")
        rows.append(f"| {named} | `{cause}` | {target} | {row.when} | `{row.entry.KIND}` |")
    head = ["```mermaid", "stateDiagram-v2", '    state "any open state" as Open']
    return "\n".join(
        [*head, *arrows, "```", "", "| From | Cause | To | When | Entry |", "|---|---|---|---|---|", *rows, ""]
    )


def redrawn():
    text, places = PLACE.subn(drawing(), PAGE.read_text(), count=1)
    assert places, f"{PAGE} has no diagram"
    return text


if __name__ == "__main__":
    PAGE.write_text(redrawn())
