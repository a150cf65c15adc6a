"""Draws a process as a Mermaid flowchart."""

import re
from collections.abc import Mapping
from itertools import product

from remit.analysis.graph import Box, Process, Row, Shape
from remit.model.contract import Contract

BRACKETS: dict[Shape, tuple[str, str]] = {
    "end": ("(", ")"),
    "work": ("[", "]"),
    "spec": ("[[", "]]"),
    "person": ("[/", "/]"),
    "wait": ("{{", "}}"),
    "choice": ("{", "}"),
}
STYLES = {"approval": "stroke:#b26a00,stroke-width:3px", "irreversible": "stroke:#c62828,stroke-width:3px"}


def mermaid(contract: Contract, contracts: Mapping[str, Contract]) -> str:
    process = Process(contract, contracts)
    lines = ["flowchart TD"]
    for row in process.rows:
        for name, box in zip(_names(row), row.boxes, strict=True):
            lines += [_node(name, box), *[f"{name} -.-> {name}"] * row.loops]
            lines += [f"class {name} {kind}" for kind in STYLES if any(mark.kind == kind for mark in box.marks)]
    for source, label, target in process.arrows:
        pairs = product(_names(process.rows[source]), _names(process.rows[target]))
        lines += [f"{one} -->{label and f'|{label}|'} {other}" for one, other in pairs]
    if cleanup := [name for row in process.rows if row.cleanup for name in _names(row)]:
        lines += ['subgraph cleanup ["Clean-up"]', *(f"  {name}" for name in cleanup), "end"]
    lines += [f"classDef {kind} {style}" for kind, style in STYLES.items()]
    return "\n  ".join(lines)


def _names(row: Row) -> list[str]:
    return [row.name if box.shape == "choice" else f"{row.name}_{index}" for index, box in enumerate(row.boxes)]


def _node(name: str, box: Box) -> str:
    left, right = BRACKETS[box.shape]
    label = "<br>".join(_label(str(line)) for line in (box.title, *box.notes, *box.marks))
    return f'{name}{left}"{label}"{right}'


def _label(text: str) -> str:
    """Anything that Mermaid, Markdown or HTML could read as syntax becomes an entity code."""
    return re.sub(r"[^\w .,:'/=+?!-]", lambda match: f"#{ord(match[0])};", " ".join(text.split()))
