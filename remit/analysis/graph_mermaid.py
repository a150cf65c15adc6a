"""Draws a process as a Mermaid flowchart."""

import re
from collections.abc import Mapping

from remit.analysis.graph import Box, Shape, rows
from remit.model.contract import Contract

BRACKETS: dict[Shape, tuple[str, str]] = {
    "end": ("(", ")"),
    "work": ("[", "]"),
    "spec": ("[[", "]]"),
    "person": ("[/", "/]"),
    "wait": ("{{", "}}"),
}
STYLES = {"approval": "stroke:#b26a00,stroke-width:3px", "irreversible": "stroke:#c62828,stroke-width:3px"}


def mermaid(contract: Contract, contracts: Mapping[str, Contract]) -> str:
    lines = ["flowchart TD"]
    arrows: list[str] = []  # those that wait for their target
    for number, row in enumerate(rows(contract, contracts)):
        around = []
        if row.guard is not None:
            guard = f"if{number}"
            lines += [f'{guard}{{"{_label(row.guard)}"}}', *(f"{arrow} {guard}" for arrow in arrows)]
            arrows, around = [f"{guard} -->|yes|"], [f"{guard} -->|no|"]
        names = [f"n{number}_{index}" for index in range(len(row.boxes))]
        for name, box in zip(names, row.boxes, strict=True):
            lines += [_node(name, box), *(f"{arrow} {name}" for arrow in arrows)]
            lines += [f"{name} -.-> {name}"] if row.loops else []
            lines += [f"class {name} {kind}" for kind in STYLES if any(mark.kind == kind for mark in box.marks)]
        arrows = [f"{name} -->" for name in names] + around
    lines += [f"classDef {kind} {style}" for kind, style in STYLES.items()]
    return "\n  ".join(lines)


def _node(name: str, box: Box) -> str:
    left, right = BRACKETS[box.shape]
    label = "<br>".join(_label(str(line)) for line in (box.title, *box.notes, *box.marks))
    return f'{name}{left}"{label}"{right}'


def _label(text: str) -> str:
    """Anything that Mermaid, Markdown or HTML could read as syntax becomes an entity code."""
    return re.sub(r"[^\w .,:'/=+?!-]", lambda match: f"#{ord(match[0])};", " ".join(text.split()))
