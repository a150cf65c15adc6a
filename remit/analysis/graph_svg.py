"""Draws a process as SVG.

Only presentation attributes are used, so the picture can be embedded under a policy that forbids inline styles. All
text lies on an opaque fill and the arrows are mid-grey, so it reads on a light page and on a dark one.
"""

import textwrap
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from remit.analysis.graph import Box, Row, Shape, rows
from remit.model.contract import Contract
from remit.model.text import one_line

WIDTH, NARROWEST, MARGIN, GAP, PADDING, LINE = 520, 252, 44, 34, 12, 18
BETWEEN = 16  # boxes side by side
LETTER = 7.6  # a generous width for one letter at this font size
ARROW, INK, FAINT = "#7d8694", "#1b2230", "#454f60"
FILLS: dict[Shape, str] = {
    "end": "#e6e9ef",
    "work": "#ffffff",
    "spec": "#e8f0fe",
    "person": "#fdf3dc",
    "wait": "#efe9fb",
}
MARKS = {"approval": "#7d4a00", "irreversible": "#b01818"}
STATES = {
    **dict.fromkeys(("running", "executing"), "#1a5fd0"),
    **dict.fromkeys(("done", "complete", "completed"), "#187a3a"),
    **dict.fromkeys(("waiting", "escalated"), "#9a5b00"),
    **dict.fromkeys(("failed", "failure"), "#c62828"),
}

Point = tuple[int, int]


class Line(NamedTuple):
    text: str
    colour: str
    bold: bool


def svg(contract: Contract, contracts: Mapping[str, Contract], states: Mapping[int, str] = {}) -> str:
    """`states` says how each step of a run stands, by its position from 1."""
    process = rows(contract, contracts)
    width = max(WIDTH, *(len(row.boxes) * (NARROWEST + BETWEEN) - BETWEEN for row in process))
    middle = MARGIN + width // 2
    parts: list[str] = []
    y = PADDING
    for row in process:
        if parts:
            y += GAP
        drawn, y = _row(row, states.get(row.position or 0), middle, y, first=not parts)
        parts += drawn
    across, down = width + 2 * MARGIN, y + PADDING
    title = _text(f"The process of {contract.title or contract.name}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="process" role="img" width="{across}" height="{down}" '
        f'viewBox="0 0 {across} {down}" font-family="system-ui, sans-serif" font-size="13">'
        f"<title>{title}</title>\n" + "\n".join(parts) + "\n</svg>"
    )


def _row(row: Row, state: str | None, middle: int, y: int, *, first: bool) -> tuple[list[str], int]:
    """Draws the row from `y` down, with the arrows that lead into it. Returns where it ends."""
    parts = []
    count = len(row.boxes)
    width = max(NARROWEST, (WIDTH + BETWEEN) // count - BETWEEN)
    left = middle - (count * (width + BETWEEN) - BETWEEN) // 2
    around: list[Point] = []
    if row.guard is not None:
        lines = _wrap(f"Only if: {row.guard}", INK, WIDTH - 120)
        parts += [_arrow([(middle, y - GAP), (middle, y)]), *_card(lines, middle - 200, y, 400, "#ffffff", None)]
        around = [(middle - 200, y + _height(lines) // 2), (left - 24, y + _height(lines) // 2)]
        y += _height(lines) + GAP
    contents = [_lines(box, width) for box in row.boxes]
    bottom = y + max(map(_height, contents))
    joined = bottom + (GAP // 2 if count > 1 or around else 0)
    for index, (box, lines) in enumerate(zip(row.boxes, contents, strict=True)):
        x = left + index * (width + BETWEEN)
        centre, end = x + width // 2, y + _height(lines)
        if not first:
            parts.append(_arrow([(middle, y - GAP), (middle, y - GAP // 2), (centre, y - GAP // 2), (centre, y)]))
        parts.append(_path([(centre, end), (centre, joined), (middle, joined)]))
        if row.loops:
            right = x + width
            parts.append(_arrow([(right, end - 10), (right + 22, end - 10), (right + 22, y + 14), (right, y + 14)]))
        parts += _card(lines, x, y, width, FILLS[box.shape], state)
    if around:
        parts.append(_path([*around, (left - 24, joined), (middle, joined)], dashed=True))
    if row.position is not None:
        said = "" if state is None else f' data-state="{_text(state)}"'
        parts = [f'<g data-step="{row.position}"{said}>', *parts, "</g>"]
    return parts, joined


def _lines(box: Box, width: int) -> list[Line]:
    lines = _wrap(box.title, INK, width, bold=True)
    for note in box.notes:
        lines += _wrap(note, FAINT, width)
    for mark in box.marks:
        lines += _wrap(str(mark), MARKS[mark.kind], width, bold=True)
    return lines


def _wrap(text: str, colour: str, width: int, *, bold: bool = False) -> list[Line]:
    return [Line(part, colour, bold) for part in textwrap.wrap(text, int((width - 2 * PADDING) / LETTER))]


def _height(lines: list[Line]) -> int:
    return len(lines) * LINE + 2 * PADDING


def _card(lines: list[Line], x: int, y: int, width: int, fill: str, state: str | None) -> list[str]:
    border = ARROW if state is None else STATES.get(state, "#5d6675")
    parts = [
        f'<rect x="{x}" y="{y}" width="{width}" height="{_height(lines)}" rx="8" fill="{fill}" stroke="{border}" '
        f'stroke-width="{1 if state is None else 3}"/>'
    ]
    for index, line in enumerate(lines):
        weight = ' font-weight="600"' if line.bold else ""
        at = f'x="{x + PADDING}" y="{y + PADDING + 13 + index * LINE}"'
        parts.append(f'<text {at} fill="{line.colour}"{weight}>{_text(line.text)}</text>')
    if state is not None:
        size = int(len(state) * LETTER) + 16
        start = x + width - size - 8
        parts.append(f'<rect x="{start}" y="{y - 10}" width="{size}" height="20" rx="10" fill="{border}"/>')
        at = f'x="{start + size // 2}" y="{y + 4}"'
        parts.append(f'<text {at} fill="#ffffff" text-anchor="middle">{_text(state)}</text>')
    return parts


def _path(points: list[Point], *, dashed: bool = False) -> str:
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    return f'<polyline points="{_points(points)}" fill="none" stroke="{ARROW}" stroke-width="2"{dashes}/>'


def _arrow(points: list[Point]) -> str:
    """A path that ends pointing down or left."""
    (before, _), (x, y) = points[-2:]
    head = [(x - 5, y - 8), (x + 5, y - 8)] if before == x else [(x + 8, y - 5), (x + 8, y + 5)]
    return f'{_path(points)}<polygon points="{_points([(x, y), *head])}" fill="{ARROW}"/>'


def _points(points: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


def _text(text: str) -> str:
    return escape(one_line(text))
