"""A spec's Markdown, sorted into its lists. Every bullet lands in one of them or is an error."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from remit.language.bullets import Bullet
from remit.language.continuations import join_continuations
from remit.language.mistakes import Mistake, Place, Report, closest, quote, suggest
from remit.language.words import INVISIBLE, key

LARGEST_SPEC = 256 * 1024  # characters
MOST_LINES = 5_000
LONGEST_BULLET = 2_000  # characters, code aside
LONGEST_MARKUP = 10_000  # characters of a bullet as typed, with its links, code aside
MOST_BULLETS = {"Inputs": 200, "Failure": 100}  # each is compared with many other sentences
LONGEST_LAZY_QUOTE = 50  # lines
DEEPEST_STEP = 4  # `If`s that a step may be under
DEEPEST_LEVEL = 20  # a list in a list is two levels

PRECONDITIONS, GOALS, STEPS = SECTIONS = ("Where We Are", "Where We Need to Be", "How We Get There")
CLEANUP = "Whatever happens"
LABELS = ("Inputs", "Outputs", "Results", "Permissions", "Always", "Assume", "Limits", "Failure", CLEANUP)
HEADINGS = {key(name): name for name in (*SECTIONS, *LABELS)}
EVERY_HEADING = ", ".join(map(quote, HEADINGS.values()))
PLAIN_NAMES = {"preconditions": PRECONDITIONS, "goals": GOALS, "steps": STEPS}

# With indented code and HTML off, neither indentation nor a tag can hide a bullet.
BLOCKS = MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST_LEVEL + 10, "inline_definitions": True})
BLOCKS.disable(["code", "inline"])
# Without this, each quote looks to the end of the text for lines that carry it on with no `>`.
BLOCKS.block.ruler.push(
    "end_of_quote", lambda state, line, _, __: line - state.line > LONGEST_LAZY_QUOTE, {"alt": ["blockquote"]}
)
# Each `[` costs as many steps as brackets may nest, and some unclosed links are read to the end of their text.
INLINE = MarkdownIt("commonmark", {"html": False, "maxNesting": 5})
LINKLESS = MarkdownIt("commonmark", {"html": False}).disable(["link", "image"])
STRETCH = re.compile(r".{1,1000}(?:\s|\Z)|.{1,1000}", re.DOTALL)
CODE_SPAN = re.compile(r"(?<!`)(`{1,3})[^`]+\1")

FRONT_MATTER = re.compile(r"\A(\s*)---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
CODE_OR_COMMENT = re.compile(r"`[^`\n]*`|<!--.*?(-->|\Z)", re.DOTALL)
BULLET_MARKS = (
    r"\u00b7\u2022\u2023\u2043\u2219\u25a0\u25a1\u25aa\u25ab\u25b8\u25ba\u25c6\u25cb\u25cf\u25e6\u2610\u27a2\u27a4"
    r"\u30fb\uf0a7\uf0b7\uf0d8"
)
TYPED_BULLET = re.compile(rf"^([ \t>]*)(?:[{BULLET_MARKS}]\s*|[\u2010-\u2015\u2212\uff0d]\s+)")
MARGIN = re.compile(r"^[\s>]*(?:[-*+]|#+|[0-9]+[.)])?\s*")
LIST_ITEM = re.compile(r"[\s>]*(?:[-*+]|[0-9]{1,9}[.)])\s")
HEADS_STEPS = re.compile(r"(?:if|unless|otherwise)\b.*:", re.IGNORECASE)
FENCE = re.compile(r"[\s>]*(`{3,}+|~{3,}+)[^`]*")
HEADING_NUMBER = re.compile(r"^(?:[0-9]+(?:\.[0-9]+)*[.):]?|[ivx]+[.)])\s*(?:[-\u2013\u2014]\s*)?")


@dataclass
class Document:
    title_line: Bullet | None = None
    front_matter: str = ""
    front_matter_line: int = 1
    lists: dict[str, list[Bullet]] = field(default_factory=lambda: defaultdict(list))  # by section or label
    headings: dict[str, int] = field(default_factory=dict)  # the line of each that is there
    prose: list[tuple[str | None, Bullet]] = field(default_factory=list)  # with the section or label that it is under
    notes: list[Bullet] = field(default_factory=list)  # the prose that is indented under a step
    fenced: list[Bullet] = field(default_factory=list)  # each line of a code block, or of a link's definition

    @property
    def title(self) -> str:
        return self.title_line.plain(self.title_line.words) if self.title_line else ""


def read_document(text: str, file: str, report: Report) -> Document:
    """Raises Mistake if it can't be read at all."""
    if len(text) > LARGEST_SPEC or max(text.count("\n"), text.count("\r")) > MOST_LINES:
        message = f"this spec is longer than {LARGEST_SPEC:,} characters or {MOST_LINES:,} lines"
        raise Mistake("too-large", message, "split it into specs that run one another")
    if re.search("[\ud800-\udfff]", text + file):
        raise Mistake("unreadable-file", "this spec, or its name, is not valid Unicode", "save it as UTF-8")
    document = Document()
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if front := FRONT_MATTER.match(text):
        document.front_matter, document.front_matter_line = front[2], front[1].count("\n") + 2
        text = "\n" * front[0].count("\n") + text[front.end() :]
    elif re.match(r"\s*---[ \t]*\n\s*\w+:", text):
        raise Mistake("bad-front-matter", "the front matter never ends", "close it with a line of `---`")
    typed, bare = text.split("\n"), _without_comments(text, file).split("\n")
    comments = {index for index, line in enumerate(bare) if line != typed[index] and not line.strip()}
    lines = _prepared(bare)
    definitions: EnvType = {}
    tokens = BLOCKS.parse("\n".join(lines), definitions)
    join_continuations(tokens, lines, comments)
    _Sorter(document, file, report, definitions, bare).sort(tokens)
    document.lists[STEPS] += document.lists.pop(CLEANUP, [])
    for label, most in MOST_BULLETS.items():
        if extra := document.lists.get(label, [])[most:]:
            message = f"`{label}:` has more than {most} bullets"
            raise Mistake("too-large", message, "combine some of them, or split the spec", extra[0].place)
    return document


def _without_comments(text: str, file: str) -> str:
    def uncomment(match: re.Match[str]) -> str:
        # One that holds the start of another has borrowed that one's end, and would hide the rules between them.
        if match[1] == "" or (match[1] and "<!--" in match[0][4:]):
            place = Place(file, text.count("\n", 0, match.start()) + 1)
            raise Mistake("unclosed-comment", "this comment never ends", "close it with `-->`", place)
        return "\n" * match[0].count("\n") if match[1] else match[0]

    return CODE_OR_COMMENT.sub(uncomment, text)


def _prepared(lines: list[str]) -> list[str]:
    """The same lines with bullets made real and unindented, and with each label as a heading."""
    lines = [MARGIN.sub(lambda margin: re.sub(r"[^\S\t]", " ", margin[0]), line.strip(INVISIBLE)) for line in lines]
    outside = _outside_fences(lines)
    first_step: int | None = None  # the indentation of the first numbered item under this heading
    for index in outside:
        line = TYPED_BULLET.sub(r"\1- ", lines[index])
        indent = len(line) - len(line.lstrip())
        if line.lstrip().startswith("#"):
            first_step = None
        elif LIST_ITEM.match(line) and line[indent].isdigit():
            first_step = indent if first_step is None else first_step
            line = line[min(indent, first_step) :]
        elif LIST_ITEM.match(line):
            line = line[indent:]
        lines[index] = line
    list_follows = False
    for index in reversed(outside):
        line, starts_block = lines[index], index == 0 or not lines[index - 1].strip()
        if _is_label(line, starts_block=starts_block, list_follows=list_follows):
            lines[index] = "###### " + line.lstrip(" \t>")
        if line.strip():
            list_follows = bool(LIST_ITEM.match(line))
    return lines


def _outside_fences(lines: list[str]) -> list[int]:
    outside, opened = [], ""
    for index, line in enumerate(lines):
        fence = FENCE.fullmatch(line)
        if not opened and not fence:
            outside.append(index)
        elif fence and not opened:
            opened = fence[1]
        elif fence and fence[1].startswith(opened):
            opened = ""
    return outside


def _is_label(line: str, *, starts_block: bool, list_follows: bool) -> bool:
    """Also a misspelt or unknown one, so that its bullets are not taken for those of the list above."""
    words = re.sub(r"[*_]", "", line).strip(" \t>").strip()
    if not words or len(words) > 40 or LIST_ITEM.match(line) or words.startswith("#") or "`" in words:
        return False
    name, marked = _heading_key(words), words.endswith(":") or line.strip().endswith(("**", "__"))
    if name in HEADINGS:
        return marked or (list_follows and (starts_block or words[0].isupper()) and not words.endswith("."))
    if not (marked and list_follows):
        return False
    return bool(closest(name, HEADINGS, 0.8)) or (len(name.split()) <= 2 and (starts_block or words[0].isupper()))


def _heading_key(text: str) -> str:
    words = re.search(r"\w(?:.*\w)?", HEADING_NUMBER.sub("", key(text)))
    return words[0] if words else ""


class _Sorter:
    def __init__(self, document: Document, file: str, report: Report, definitions: EnvType, lines: list[str]) -> None:
        self.lines = lines  # as they were indented
        self.above: list[
            tuple[int, bool]
        ] = []  # the latest step at each depth: its indentation, and if it heads others
        self.definitions = definitions
        self.document = document
        self.file = file
        self.report = report
        self.section: str | None = None
        self.under: str | None = None  # the section or label that the next bullet belongs to
        self.unknown: Bullet | None = None  # the heading above, where it is none of Remit's
        self.open_lists: list[Token] = []
        self.bulleted = False  # the label has had a list without numbers

    def sort(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            place = Place(self.file, token.map[0] + 1 if token.map else 1)
            if token.level > DEEPEST_LEVEL:
                raise Mistake("too-deep", "lists or quotes are nested too deeply here", "flatten them", place)
            if token.type.endswith("_list_open"):
                self.open_list(token)
            elif token.type.endswith("_list_close"):
                self.open_lists.pop()
            elif token.type == "list_item_open" and tokens[index + 1].type != "paragraph_open":
                message = "this bullet does not start with a sentence"
                self.report.error(place, "empty-bullet", message, "write one, or remove the bullet")
            elif token.type == "fence":
                self.fence(token, place)
            elif token.type == "definition":
                said = (token.meta["label"], unquote(token.meta["url"]), token.meta["title"])
                self.document.fenced += [self.prose(text, place) for text in said if " " in text]
            elif token.type == "inline" and tokens[index - 1].type == "heading_open":
                self.heading(self.prose(token.content, place), tokens[index - 1].tag)
            elif token.type == "inline" and index > 1 and tokens[index - 2].type == "list_item_open":
                with self.report.at(place):
                    self.bullet(token.content, place)
            elif token.type == "inline" and token.content:
                self.document.prose.append((self.under, self.prose(token.content, place)))
                if self.under == STEPS and self.open_lists:
                    self.document.notes.append(self.document.prose[-1][1])

    def inline(self, text: str) -> list[Token]:
        may_link = "]" in text and (")" in text or self.definitions)
        return (INLINE if may_link else LINKLESS).parseInline(text, self.definitions)[0].children or []

    def prose(self, text: str, place: Place) -> Bullet:
        """It may be of any length, so it is parsed a stretch at a time."""
        return Bullet.of([token for stretch in STRETCH.findall(text) for token in self.inline(stretch)], place)

    def open_list(self, token: Token) -> None:
        if not self.open_lists and token.type == "bullet_list_open":
            self.bulleted = True
        elif not self.open_lists and self.section == STEPS and self.bulleted and not self.document.lists[STEPS]:
            self.under = self.under if self.above[-1:] and self.above[-1][1] else self.under and STEPS
        self.open_lists.append(token)

    def heading(self, heading: Bullet, tag: str) -> None:
        text = heading.plain(heading.words)
        name = HEADINGS.get(_heading_key(text))
        if self.section and PLAIN_NAMES.get(_heading_key(text)) == self.section:
            name = self.section
        if not self.document.title and not self.document.headings and name not in SECTIONS and tag == "h1":
            self.document.title_line = heading
            return
        if name is None and (name := closest(_heading_key(text), HEADINGS.values(), 0.8)):
            kind = "heading" if name in SECTIONS else "label"
            message = f"{quote(text.rstrip(':'))} is not a {kind} that Remit knows"
            self.report.error(heading.place, f"unknown-{kind}", message, f"did you mean `{name}`?")
        self.under, self.unknown, self.bulleted = name, None if name else heading, False
        self.above = []
        if name is None:
            self.document.prose.append((None, heading))
            return
        self.document.headings.setdefault(name, heading.place.line)
        if name in SECTIONS:
            self.section = name

    def bullet(self, text: str, place: Place) -> None:
        fits = len(" ".join(CODE_SPAN.sub("", text).split())) <= LONGEST_MARKUP
        bullet = Bullet.of(self.inline(text), place) if fits else None
        if bullet is None or len(bullet.words) > LONGEST_BULLET:
            message = f"this bullet is longer than {LONGEST_BULLET:,} characters"
            raise Mistake("too-large", message, "split it, and move explanations to a paragraph")
        shown = quote(bullet.plain(bullet.words))
        if self.unknown:
            name = self.unknown.plain(self.unknown.words).rstrip(":")
            message = f"{quote(name)} is not a heading or label that Remit knows, so its bullets would not be enforced"
            help = suggest(name, HEADINGS.values(), f"use one of {EVERY_HEADING}, or write notes as paragraphs")
            raise Mistake("unknown-heading", message, help, self.unknown.place)
        if self.under is None:
            help = "move it under " + ", ".join(map(quote, SECTIONS)) + " or a label; notes go in paragraphs"
            raise Mistake("stray-bullet", f"{shown} is in no section, so nothing would enforce it", help)
        if self.under in (STEPS, CLEANUP):
            self.nest(bullet, shown)
        if self.under == STEPS and not bullet.depth and self.open_lists[-1].type != "ordered_list_open":
            help = "number it if it is a step; otherwise put a label such as `Permissions:` above it"
            raise Mistake("stray-bullet", f"{shown} is under no label, so nothing would enforce it", help)
        self.document.lists[self.under].append(bullet)

    def nest(self, step: Bullet, shown: str) -> None:
        """Under an `If ...:`, any indentation will do, though Markdown asks for more."""
        line = self.lines[step.place.line - 1].expandtabs(4)
        indent = len(line) - len(line.lstrip())
        step.depth = sum(heads and indent > margin for margin, heads in self.above)
        step.cleanup = self.under == CLEANUP
        beside = self.above[step.depth][0] if self.above[step.depth :] else indent
        if indent > beside + 1 if step.depth else self.under == STEPS and len(self.open_lists) > 1:
            help = (
                "unindent it, or write it as a paragraph; only `If CONDITION:` and `Otherwise:` have steps under them"
            )
            raise Mistake("stray-bullet", f"{shown} is nested in a step, so nothing would enforce it", help)
        if step.depth > DEEPEST_STEP:
            message = f"{shown} is under more than {DEEPEST_STEP} `If`s"
            raise Mistake("too-deep", message, "move some of these steps to a spec of their own")
        self.above[step.depth :] = [(indent, bool(HEADS_STEPS.fullmatch(step.words)))]

    def fence(self, token: Token, place: Place) -> None:
        if token.map and token.map[1] - token.map[0] < token.content.count("\n") + 2:
            message = "this code block never ends, so it hides what follows"
            self.report.error(place, "unclosed-code", message, f"close it with a line of {token.markup}")
            return
        for offset, line in enumerate([token.info, *token.content.split("\n")]):
            item = LIST_ITEM.match(line)
            if text := line[item.end() if item else 0 :].strip():
                self.document.fenced.append(self.prose(text, Place(self.file, place.line + offset)))
