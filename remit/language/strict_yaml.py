"""YAML that keeps its line numbers and never changes a word: `no` is text, and tags and repeated keys are errors."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import yaml

from remit.language.mistakes import Mistake, Place, Report, one_of, quote
from remit.language.words import NUMBER, duration, number
from remit.model.base import Json

MOST_VALUES = 200_000  # with aliases expanded
DEEPEST = 32
NULLS = ("", "~", "null", "Null", "NULL")
# Where YAML needs a real space, and text copied from a web page has a no-break one.
PASTED_SPACE = re.compile(r"""^[-\u00a0 ]+(?:[^:"'\n]*:\u00a0+)?|^[^:"'\n]*:\u00a0+""", re.MULTILINE)
QUOTING = "check the indentation, and put quotes around text that holds `: ` or starts with one of { [ ! ' \" * & %"


@dataclass(frozen=True)
class Node:
    """A value and where it is. The value of a mapping's entry is placed at its key."""

    value: "dict[str, Node] | list[Node] | str | None"
    place: Place
    quoted: bool = False
    size: int = 1
    depth: int = 0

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
        text = self.text()
        try:
            return duration(f"{text} seconds" if re.fullmatch(NUMBER, text) else text)
        except Mistake as mistake:
            mistake.place = self.place
            raise

    def data(self, *, typed: bool = False) -> Json:
        """Plain data. Scalars stay text, for a schema to read, unless `typed`."""
        if isinstance(self.value, dict):
            return {name: node.data(typed=typed) for name, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.data(typed=typed) for node in self.value]
        if typed and self.value and not self.quoted:
            if self.value.casefold() in ("true", "false"):
                return self.flag()
            if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?", self.value):
                return number(self.value)
        return self.value


def unknown_key(name: str, node: Node, allowed: Collection[str]) -> Mistake:
    return Mistake("unknown-key", f"{quote(name)} is not a key that belongs here", one_of(name, allowed), node.place)


def read_yaml(text: str, file: str, report: Report, first_line: int = 1) -> Node:
    """Raises Mistake if it can't be read at all; lesser mistakes go to the report."""
    text = PASTED_SPACE.sub(lambda match: match[0].replace("\u00a0", " "), text)
    try:
        return _Reader(text, file, report, first_line).document()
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
    def __init__(self, text: str, file: str, report: Report, first_line: int) -> None:
        self.events: Iterator[yaml.Event] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self.start = Place(file, first_line)
        self.report = report
        self.anchors: dict[str, Node] = {}
        self.values = 0

    def place(self, event: yaml.Event) -> Place:
        return Place(self.start.file, self.start.line + (event.start_mark.line if event.start_mark else 0))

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
            node = replace(self.anchors[event.anchor], place=place)
            self.spend(node.size, depth + node.depth, place)
            return node
        self.spend(1, depth, place)
        if tag := getattr(event, "tag", None):
            message = f"YAML reads {quote(tag)} as a tag and would drop it"
            self.report.error(place, "yaml-tag", message, 'put quotes around the whole value, as in "!order.paid"')
        if isinstance(event, yaml.ScalarEvent):
            quoted = bool(event.style or tag)
            node = Node(None if event.value in NULLS and not quoted else event.value, place, quoted)
        else:
            inner = list(self.children(depth + 1))
            value = self.mapping(inner) if isinstance(event, yaml.MappingStartEvent) else inner
            size, height = sum(child.size for child in inner), max((child.depth for child in inner), default=0)
            node = Node(value, place, size=size + 1, depth=height + 1)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def spend(self, values: int, depth: int, place: Place) -> None:
        self.values += values
        if self.values > MOST_VALUES:
            raise Mistake(
                "too-large", f"this holds over {MOST_VALUES:,} values", "use fewer aliases, or split it", place
            )
        if depth > DEEPEST:
            raise Mistake("too-deep", f"this is nested more than {DEEPEST} deep", "flatten it", place)

    def children(self, depth: int) -> Iterator[Node]:
        while isinstance(event := next(self.events), yaml.NodeEvent):
            yield self.node(event, depth)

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
                entries[name.value] = replace(node, place=name.place)
        return merged | entries
