"""YAML that keeps its line numbers and never changes a word: `no` is text, and tags and repeated keys are errors."""

import re
from collections.abc import Callable, Collection, Iterator
from operator import attrgetter
from typing import NamedTuple, TypeVar

import yaml

from remit.language.mistakes import Mistake, Place, Report, one_of, quote
from remit.language.words import NUMBER, duration, number, seconds_in
from remit.model.base import Json
from remit.model.calendar import Calendar
from remit.model.durations import Duration

T = TypeVar("T")
NULLS = ("", "~", "null", "Null", "NULL")
# Where YAML needs a real space, and text copied from a web page has a no-break one.
PASTED_SPACE = re.compile(r"""^[-\u00a0 ]+(?:[^:"'\n]*:\u00a0+)?|^[^:"'\n]*:\u00a0+""", re.MULTILINE)
CORE_SCALAR = re.compile(
    r"(?P<flag>true|True|TRUE|false|False|FALSE)|(?P<whole>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)"
    r"|[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"
)
_DEPTH = attrgetter("depth")
TEXT_TAG = "tag:yaml.org,2002:str"
QUOTING = "check the indentation, and put quotes around text that holds `: ` or starts with one of { [ ! ' \" * & %"


class Bounds(NamedTuple):
    """With each alias written out."""

    values: int
    characters: int
    depth: int


HANDWRITTEN = Bounds(values=200_000, characters=4_000_000, depth=32)


def typed_value(text: str) -> Json:
    """For a file that a person writes: `007` and `1e5` stay text."""
    if text.casefold() in ("true", "false"):
        return text.casefold() == "true"
    return number(text) if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", text) else text


def core_value(text: str) -> Json:
    """By YAML 1.2's core schema, in which `NO` and `2024-06-20` are text."""
    match = CORE_SCALAR.fullmatch(text)
    if match is None:
        return text
    if match["flag"]:
        return text.lower() == "true"
    return int(text) if match["whole"] else int(text, 0) if match["based"] else float(text)


class Node(NamedTuple):
    """A value and where it is. The value of a mapping's entry is placed at its key."""

    value: "dict[str, Node] | list[Node] | str | None"
    place: Place
    quoted: bool = False
    size: int = 1
    depth: int = 0
    characters: int = 0  # of an anchor, for each alias of it to count

    def wrong(self, wanted: str, help: str) -> Mistake:
        kinds = {dict: "a mapping", list: "a list", type(None): "nothing"}
        found = quote(self.value) if isinstance(self.value, str) else kinds[type(self.value)]
        return Mistake("bad-value", f"expected {wanted}, but found {found}", help, self.place)

    def text(self) -> str:
        if not isinstance(self.value, str) or not self.value.strip():
            raise self.wrong("text", "write it after the colon, in quotes if it starts with { or [")
        return self.value.strip()

    def items(self) -> list["Node"]:
        """A list; a single value counts as a list of one."""
        if self.value is None:
            return []
        return self.value if isinstance(self.value, list) else [self]

    def entries(self) -> dict[str, "Node"]:
        if self.value is not None and not isinstance(self.value, dict):
            raise self.wrong("a mapping", "write it as indented `name: value` lines")
        return self.value or {}

    def fields(self, allowed: Collection[str], *required: str) -> dict[str, "Node"]:
        entries = self.entries()
        for name, node in entries.items():
            if name not in allowed:
                raise unknown_key(name, node, allowed)
        for name in required:
            if name not in entries:
                raise Mistake("missing-key", f"this entry has no `{name}`", f"add `{name}:` to it", self.place)
        return entries

    def flag(self) -> bool:
        word = self.text().casefold()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.wrong("true or false", "write `true` or `false`")
        return word in ("true", "yes", "on")

    def seconds(self) -> float:
        return self._length(seconds_in)

    def duration(self, calendar: Calendar) -> Duration:
        return self._length(lambda text: duration(text, calendar))

    def _length(self, read: Callable[[str], T]) -> T:
        text = self.text()
        try:
            return read(f"{text} seconds" if re.fullmatch(NUMBER, text) else text)
        except Mistake as mistake:
            mistake.place = self.place
            raise

    def data(self, scalar: Callable[[str], Json] = str) -> Json:
        """Plain data. `scalar` reads what is not in quotes; by default it stays text, for a schema to read."""
        if isinstance(self.value, dict):
            return {name: node.data(scalar) for name, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data(scalar) for node in self.value]
        return scalar(self.value) if self.value and not self.quoted else self.value


def unknown_key(name: str, node: Node, allowed: Collection[str]) -> Mistake:
    return Mistake("unknown-key", f"{quote(name)} is not a key that belongs here", one_of(name, allowed), node.place)


def read_yaml(text: str, file: str, report: Report, first_line: int = 1, *, bounds: Bounds = HANDWRITTEN) -> Node:
    """Raises Mistake if it can't be read at all; lesser mistakes go to the report."""
    if "\u00a0" in text:
        text = PASTED_SPACE.sub(lambda match: match[0].replace("\u00a0", " "), text)
    try:
        return _Reader(text, file, report, first_line, bounds).document()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if error.context_mark and "scanning" in str(error.context) else error.problem_mark
        line = min(mark.line if mark else 0, text.rstrip().count("\n"))
        typed = text.split("\n")[line]
        help = "indent with spaces, not tabs" if "\t" in typed else QUOTING
        if typed.startswith("```"):
            help = "remove the code fence that was copied with it"
        raise Mistake("bad-yaml", f"this is not YAML: {error.problem}", help, Place(file, first_line + line)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(int(error.character))), 0))
        place = Place(file, first_line + line)
        raise Mistake("bad-yaml", "this line holds a control character", "remove it", place) from None


class _Reader:
    def __init__(self, text: str, file: str, report: Report, first_line: int, bounds: Bounds) -> None:
        self.events: Iterator[yaml.Event] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.start = self.latest = Place(file, first_line)
        self.report = report
        self.anchors: dict[str, Node] = {}
        self.values = self.characters = 0
        self.bounds = bounds

    def place(self, event: yaml.Event) -> Place:
        line = self.start.line + (event.start_mark.line if event.start_mark else 0)
        if line != self.latest.line:
            self.latest = Place(self.start.file, line)
        return self.latest

    def document(self) -> Node:
        documents = [self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        filled = [document for document in documents if document.value is not None]
        if len(filled) > 1:
            raise Mistake("bad-yaml", "a second document starts here", "remove the `---` above it", filled[1].place)
        return filled[0] if filled else Node(None, self.start)

    def node(self, event: yaml.NodeEvent, depth: int) -> Node:
        place = self.place(event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise Mistake("bad-yaml", f"nothing above is named `&{event.anchor}`", QUOTING, place)
            node = self.anchors[event.anchor]._replace(place=place)
            self.spend(node.size, node.characters, depth + node.depth, place)
            return node
        earlier = self.characters
        self.spend(1, len(getattr(event, "value", "")), depth, place)
        if (tag := getattr(event, "tag", None)) and tag != TEXT_TAG:
            message = f"YAML reads {quote(tag)} as a tag and would drop it"
            self.report.error(place, "yaml-tag", message, 'put quotes around the whole value, as in "!order.paid"')
        if isinstance(event, yaml.ScalarEvent):
            quoted = bool(event.style or tag)
            # With the `!` that was meant, so that the rest is checked as it will be once it has its quotes.
            text = f"{tag} {event.value}".strip() if tag and tag.startswith("!") else event.value
            node = Node(None if text in NULLS and not quoted else text, place, quoted)
        else:
            before = self.values
            inner = self.children(depth + 1)
            value = self.mapping(inner) if isinstance(event, yaml.MappingStartEvent) else inner
            node = Node(value, place, False, self.values - before + 1, max(map(_DEPTH, inner), default=0) + 1)
        if event.anchor:
            self.anchors[event.anchor] = node._replace(characters=self.characters - earlier)
        return node

    def spend(self, values: int, characters: int, depth: int, place: Place) -> None:
        self.values += values
        self.characters += characters
        help = "use fewer aliases, or split it"
        if self.values > self.bounds.values:
            raise Mistake("too-large", f"this holds over {self.bounds.values:,} values", help, place)
        if self.characters > self.bounds.characters:
            raise Mistake("too-large", f"this holds over {self.bounds.characters:,} characters", help, place)
        if depth > self.bounds.depth:
            raise Mistake("too-deep", f"this is nested more than {self.bounds.depth} deep", "flatten it", place)

    def children(self, depth: int) -> list[Node]:
        """A service's document can be megabytes of plain words, so those take a shorter way."""
        found = []
        while isinstance(event := next(self.events), yaml.NodeEvent):
            if type(event) is yaml.ScalarEvent and not (event.tag or event.anchor or event.value in NULLS):
                self.values += 1
                self.characters += len(event.value)
                found.append(Node(event.value, self.place(event), bool(event.style)))
            else:
                found.append(self.node(event, depth))
        if found:
            self.spend(0, 0, depth, found[-1].place)
        return found

    def mapping(self, inner: list[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for name, node in zip(inner[::2], inner[1::2], strict=True):
            if not isinstance(name.value, str):
                raise Mistake("bad-yaml", "this key is not text", QUOTING, name.place)
            if name.value == "<<" and not name.quoted:
                for source in node.items():
                    merged = source.entries() | merged
            elif name.value in entries:
                message = f"{quote(name.value)} is already on line {entries[name.value].place.line}"
                self.report.error(name.place, "repeated-key", message, "keep one of the two, or merge them")
            else:
                entries[name.value] = node if node.place is name.place else Node(node.value, name.place, *node[2:])
        return merged | entries if merged else entries
