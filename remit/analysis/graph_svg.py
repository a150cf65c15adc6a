"""Draws a process as SVG.

Only presentation attributes are used, so the picture can be embedded under a policy that forbids inline styles. All
text lies on an opaque fill and the arrows are mid-grey, so it reads on a light page and on a dark one.
"""

import textwrap
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from html import escape
from itertools import count
from typing import NamedTuple

from remit.analysis.graph import Arrow, Box, Process, Row, Shape
from remit.model.contract import Contract
from remit.model.plain_words import with_tools_named
from remit.model.text import one_line

WIDTH, NARROWEST, MARGIN, GAP, PADDING, LINE = 288, 184, 60, 40, 12, 18  # so that it reads on a phone
LOOP = 26  # beside a box, for the arrow that goes round
BETWEEN = 16  # boxes side by side
LANE, JOIN = 14, 18  # between arrows that pass rows, and above the row where they come in
INDENT, MOST_INDENTS = 12, 4
SQUARE, MOST_SQUARES = 16, 120  # one for each item
LETTER = 7.6  # a generous width for one letter at this font size
ARROW, INK, FAINT = "#7d8694", "#1b2230", "#454f60"
FILLS: dict[Shape, str] = {
    "end": "#e6e9ef",
    "work": "#ffffff",
    "spec": "#e8f0fe",
    "person": "#fdf3dc",
    "wait": "#efe9fb",
    "choice": "#e3f4ef",
}
MARKS = {"approval": "#7d4a00", "irreversible": "#b01818"}
STATES = {"running": "#1a5fd0", "done": "#187a3a", "waiting": "#9a5b00", "exhausted": "#9a5b00", "failed": "#c62828"}
GREY, PALE = "#5d6675", "#b9bfc9"

Point = tuple[int, int]


class Standing(NamedTuple):
    """Of one step of a run."""

    state: str
    awaited: tuple[str, ...] = ()
    items: tuple["Standing", ...] = ()

    @property
    def tally(self) -> str:
        return ", ".join(f"{number:,} {state}" for state, number in Counter(one.state for one in self.items).items())


class Line(NamedTuple):
    text: str
    colour: str
    bold: bool
    items: tuple[str, ...] = ()  # drawn as squares


class Placed(NamedTuple):
    """Where arrows meet a row."""

    top: int
    bottom: int
    left: Point
    right: Point


def svg(contract: Contract, contracts: Mapping[str, Contract], steps: Mapping[int, Standing] = {}) -> str:
    """`steps` are a run's, by their position from 1. Its start is 0, and its end -1."""
    process = Process(contract, contracts)
    width = max(WIDTH, *(len(row.boxes) * (NARROWEST + BETWEEN) - BETWEEN for row in process.rows))
    lanes = _lanes(process.arrows)
    margin = MARGIN + LANE * max(map(abs, lanes.values())) if lanes else LOOP
    ends = {"n0": 0, process.rows[-1].name: -1}
    tools = {tool for member in contracts.values() for tool in member.tools}
    middle = margin + width // 2
    parts: list[str] = []
    placed: list[Placed] = []
    for index, row in enumerate(process.rows):
        top = (
            placed[-1].bottom + GAP + PADDING * (row.cleanup != process.rows[index - 1].cleanup)
            if placed
            else 2 * PADDING
        )
        position = row.position or ends.get(row.name)
        standing = steps.get(position) if position is not None else None
        drawn, place = _row(row, standing if standing and standing.state != "pending" else None, tools, middle, top)
        parts += drawn
        placed.append(place)
    behind = []
    if cleanup := [place for row, place in zip(process.rows, placed, strict=True) if row.cleanup]:
        top, bottom = cleanup[0].top - PADDING, cleanup[-1].bottom + PADDING
        behind.append(
            f'<rect x="{margin - PADDING}" y="{top}" width="{width + 2 * PADDING}" height="{bottom - top}" rx="14" '
            f'fill="none" stroke="{ARROW}" stroke-dasharray="5 4" data-cleanup=""/>'
        )
    for arrow in process.arrows:
        source, target, lane = placed[arrow.source], placed[arrow.target], lanes.get(arrow, 0)
        points, label_at = [(middle, source.bottom)], (middle, source.bottom + 13)
        if lane:
            x = middle + (width // 2 + MARGIN - LANE) * (1 if lane > 0 else -1) + lane * LANE
            start, y = source.right if lane > 0 else source.left, target.top - JOIN
            points, label_at = [start, (x, start[1]), (x, y), (middle, y)], ((start[0] + x) // 2, start[1])
        draw = _path if process.rows[arrow.target].boxes[1:] else _arrow  # such a row has arrowheads of its own
        behind.append(draw([*points, (middle, target.top)]))
        parts += _tag(arrow.label, *label_at) if arrow.label else []
    across, down = width + 2 * margin, placed[-1].bottom + PADDING
    title = _text(f"The process of {contract.title or contract.name}")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="process" role="img" width="{across}" height="{down}" '
        f'viewBox="0 0 {across} {down}" font-family="system-ui, sans-serif" font-size="13">'
        f"<title>{title}</title>\n" + "\n".join([*behind, *parts]) + "\n</svg>"
    )


def _lanes(arrows: Sequence[Arrow]) -> dict[Arrow, int]:
    """For each arrow that passes other rows: how far out it runs, below zero for a `no`, which is on the left.

    Those on one side that go to the same row share a lane, and shorter ones are further in.
    """
    groups: dict[tuple[int, int], list[Arrow]] = {}
    for arrow in (arrow for arrow in arrows if arrow.target > arrow.source + 1):
        groups.setdefault((-1 if arrow.label == "no" else 1, arrow.target), []).append(arrow)
    spans = {key: range(min(arrow.source for arrow in group), key[1]) for key, group in groups.items()}
    lanes: dict[Arrow, int] = {}
    used: set[tuple[int, int]] = set()  # lane and row
    for key in sorted(groups, key=lambda key: len(spans[key])):
        lane = next(lane for lane in count(key[0], key[0]) if used.isdisjoint((lane, row) for row in spans[key]))
        used |= {(lane, row) for row in spans[key]}
        lanes |= dict.fromkeys(groups[key], lane)
    return lanes


def _row(
    row: Row, standing: Standing | None, tools: Collection[str], middle: int, top: int
) -> tuple[list[str], Placed]:
    parts = []
    number = len(row.boxes)
    inset = min(row.depth, MOST_INDENTS) * INDENT + INDENT * (row.boxes[0].shape == "choice")
    width = max(NARROWEST, (WIDTH - 2 * inset + BETWEEN) // number - BETWEEN)
    left = middle - (number * (width + BETWEEN) - BETWEEN) // 2
    fork = JOIN if number > 1 else 0
    # Side by side, each box is one item.
    is_split = standing is not None and number > 1 and len(standing.items) == number
    standings = [standing.items[index] if standing and is_split else standing for index in range(number)]
    contents = [_lines(box, one, tools, width) for box, one in zip(row.boxes, standings, strict=True)]
    y = top + fork
    bottom = y + max(map(_height, contents)) + fork
    for index, (box, lines) in enumerate(zip(row.boxes, contents, strict=True)):
        x = left + index * (width + BETWEEN)
        centre, end = x + width // 2, y + _height(lines)
        if fork:
            parts.append(_arrow([(middle, top), (centre, top), (centre, y)]))
            parts.append(_path([(centre, end), (centre, bottom), (middle, bottom)]))
        if row.loops:
            parts.append(_arrow([(x, end - 10), (x - 22, end - 10), (x - 22, y + 14), (x, y + 14)]))
        parts += _card(lines, x, y, width, box.shape, standings[index])
    if row.position is not None:
        said = "" if standing is None else f' data-state="{_text(standing.state)}"'
        parts = [f'<g data-step="{row.position}"{said}>', *parts, "</g>"]
    level = (y + bottom) // 2
    return parts, Placed(top, bottom, (left, level), (middle, bottom) if fork else (left + width, level))


def _tag(text: str, x: int, y: int) -> list[str]:
    size = int(len(text) * 6.4) + 10
    return [
        f'<rect x="{x - size // 2}" y="{y - 8}" width="{size}" height="16" rx="8" fill="{FILLS["end"]}"/>',
        f'<text x="{x}" y="{y + 4}" fill="{INK}" font-size="11" text-anchor="middle">{_text(text)}</text>',
    ]


def _lines(box: Box, standing: Standing | None, tools: Collection[str], width: int) -> list[Line]:
    lines = _wrap(box.title, INK, width, bold=True)
    for note in box.notes:
        lines += _wrap(with_tools_named(note, tools), FAINT, width)
    for mark in box.marks:
        lines += _wrap(with_tools_named(str(mark), tools), MARKS[mark.kind], width)
    if standing and standing.awaited:
        more = len(standing.awaited[4:])
        who = ", ".join(standing.awaited[:4]) + f" and {more:,} more" * bool(more)
        lines += _wrap(f"Waiting for {who}", STATES["waiting"], width, bold=True)
    if standing and len(standing.items) > 1:
        lines += _wrap(standing.tally, INK, width)
        across = (width - 2 * PADDING) // LINE
        shown = tuple(one.state for one in standing.items[:MOST_SQUARES])
        lines += [Line("", INK, False, shown[at : at + across]) for at in range(0, len(shown), across)]
    return lines


def _wrap(text: str, colour: str, width: int, *, bold: bool = False) -> list[Line]:
    return [
        Line(part, colour, bold) for part in textwrap.wrap(text.replace("`", ""), int((width - 2 * PADDING) / LETTER))
    ]


def _height(lines: list[Line]) -> int:
    return len(lines) * LINE + 2 * PADDING


def _card(lines: list[Line], x: int, y: int, width: int, shape: Shape, standing: Standing | None) -> list[str]:
    state = standing.state if standing else None
    border = ARROW if state is None else STATES.get(state, GREY)
    parts = [
        f'<rect x="{x}" y="{y}" width="{width}" height="{_height(lines)}" rx="{20 if shape == "choice" else 8}" '
        f'fill="{FILLS[shape]}" stroke="{border}" stroke-width="{1 if state is None else 3}"/>'
    ]
    for index, line in enumerate(lines):
        weight = ' font-weight="600"' if line.bold else ""
        at = f'x="{x + PADDING}" y="{y + PADDING + 13 + index * LINE}"'
        parts += [f'<text {at} fill="{line.colour}"{weight}>{_text(line.text)}</text>'] if line.text else []
        for number, item in enumerate(line.items):
            at = f'x="{x + PADDING + number * LINE}" y="{y + PADDING + 2 + index * LINE}"'
            at += f' width="{SQUARE}" height="{SQUARE}" rx="3" fill="{STATES.get(item, PALE)}"'
            at += f' fill-opacity="0" stroke="{GREY}"' * (item == "left out")
            parts.append(f"<rect {at}><title>{_text(item)}</title></rect>")
    if state is not None:
        size = int(len(state) * LETTER) + 16
        start = x + width - size - 8
        parts.append(f'<rect x="{start}" y="{y - 10}" width="{size}" height="20" rx="10" fill="{border}"/>')
        at = f'x="{start + size // 2}" y="{y + 4}"'
        parts.append(f'<text {at} fill="#ffffff" text-anchor="middle">{_text(state)}</text>')
    return parts


def _path(points: list[Point]) -> str:
    return f'<polyline points="{_points(points)}" fill="none" stroke="{ARROW}" stroke-width="2"/>'


def _arrow(points: list[Point]) -> str:
    """A path that ends pointing down or right."""
    (before, _), (x, y) = points[-2:]
    head = [(x - 5, y - 8), (x + 5, y - 8)] if before == x else [(x - 8, y - 5), (x - 8, y + 5)]
    return f'{_path(points)}<polygon points="{_points([(x, y), *head])}" fill="{ARROW}"/>'


def _points(points: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


def _text(text: str) -> str:
    return escape(one_line(text))
