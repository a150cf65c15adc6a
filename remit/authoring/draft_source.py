"""A written procedure, cut into requirements. Every sentence is one, so that none can go missing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from remit.authoring.draft_phrasing import is_order, masked, starts_branch
from remit.errors import UsageError
from remit.language.bullets import TASK_BOX
from remit.language.document import TYPED_BULLET
from remit.language.mistakes import Mistake
from remit.project.files import read_text

LARGEST_PROCEDURE = 128 * 1024  # bytes
MOST_REQUIREMENTS = 1_000
DEEPEST_LEVEL = 40  # a list in a list is two levels; past its own limit the parser would drop text

# With these off, neither a tag, indentation nor a line like `[Note]: sign` can hide text.
MARKDOWN = MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST_LEVEL + 10}).enable("table")
MARKDOWN.disable(["code", "reference"])
# Only `key: value` lines and what is indented under them: text between two rules is not front matter.
FRONT_MATTER = re.compile(r"\A---[ \t]*\n[a-z_-]+:.*\n(?:[\w-]+:.*\n|[ \t].*\n|\n)*---[ \t]*$", re.MULTILINE)
SENTENCE_END = re.compile(r"""(?<!\b[A-Za-z]\.[a-z])(?<!\b[DM]r)(?<!\bMs)[.!?]["')\u201d]?(\s+)(?=[^a-z\s])""")
STEP_NUMBER = re.compile(r"(?i)^\W{0,4}(step )?[0-9]{1,3}(?:\.[0-9]{1,3})*[a-z]?\b[.:)]? ?(?:[-\u2013\u2014] )?")
# `Step 3: ...` and an indented `a. ...` are numbered items in all but their marks.
TYPED_NUMBER = re.compile(r"^( *)(\*\*)?(?i:step) [0-9]{1,3}(?:[.:)]| [-\u2013\u2014])(?(2)(\*\*)?) +|^( +)[a-z][.)] +")


@dataclass(frozen=True)
class Requirement:
    number: int
    line: int
    kind: str  # item, numbered item, task, row, sentence, code, heading or step heading
    text: str
    headings: tuple[str, ...]
    under: int | None  # the line of the item that it is nested in, or of the words that introduce its list
    paragraph: int | None = None  # the line that a sentence's paragraph starts on
    links: tuple[str, ...] = ()
    code: str = ""  # a code block as it was typed

    @property
    def words(self) -> str:
        """Without a step's number."""
        return (STEP_NUMBER.sub("", self.text) or self.text) if self.kind == "step heading" else self.text


@dataclass(frozen=True)
class Procedure:
    name: str
    file: str
    title: str
    requirements: tuple[Requirement, ...]


def read_procedure(path: Path) -> Procedure:
    try:
        text = read_text(path, LARGEST_PROCEDURE)
    except Mistake as mistake:
        raise UsageError(mistake.message, help=mistake.help) from None
    title = None
    if front := FRONT_MATTER.match(text):
        title = re.search(r"""^title: *["']?(.+?)["']? *$""", front[0], re.MULTILINE)
        text = "\n" * front[0].count("\n") + text[front.end() :]
    reader = _Reader(path.name, _with_real_marks(text.split("\n")))
    reader.read()
    if not reader.found:
        raise UsageError(f"{path.name} holds no text to draft from", help="give a procedure in Markdown or plain text")
    if len(reader.found) > MOST_REQUIREMENTS:
        raise UsageError(f"{path.name} has more than {MOST_REQUIREMENTS:,} requirements", help="split it")
    return Procedure(path.stem, path.name, reader.title or (title[1] if title else path.stem), tuple(reader.found))


def sentences_in(text: str) -> Iterator[tuple[int, str]]:
    """Each with where it starts."""
    starts = [0, *(end.end(1) for end in SENTENCE_END.finditer(masked(text)))]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield start, text[start:end].strip()


def _with_real_marks(lines: list[str]) -> list[str]:
    def numbered(mark: re.Match[str]) -> str:
        return f"{mark[1] or mark[4] or ''}1. {mark[2] if mark[2] and not mark[3] else ''}"

    fences = (token.map for token in MARKDOWN.parse("\n".join(lines)) if token.type == "fence")
    code = {index for span in fences if span for index in range(*span)}
    return [
        line if index in code else TYPED_NUMBER.sub(numbered, TYPED_BULLET.sub(r"\1- ", line))
        for index, line in enumerate(lines)
    ]


@dataclass
class _Reader:
    file: str
    lines: list[str]
    title: str = ""
    found: list[Requirement] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)  # by tag
    parents: list[int | None] = field(default_factory=list)  # for each open list and item
    columns: list[str] = field(default_factory=list)

    def read(self) -> None:
        tokens = [token for token in MARKDOWN.parse("\n".join(self.lines)) if token.type != "hr"]
        for index, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else 0
            if token.level > DEEPEST_LEVEL:
                raise UsageError(f"{self.file}:{line}: lists or quotes are nested too deeply", help="flatten them")
            if token.type.endswith("_list_open"):
                introduced = index and tokens[index - 1].type == "paragraph_close" and self.found
                inherited = self.parents[-1] if self.parents else None
                self.parents.append(self.found[-1].line if introduced and self.found[-1].text[-1] == ":" else inherited)
            elif token.type == "list_item_open":
                if tokens[index + 1].type == "paragraph_open":
                    text = _text(tokens[index + 2])
                    kind = "numbered item" if token.info else "task" if TASK_BOX.match(text) else "item"
                    self.add(line, kind, TASK_BOX.sub("", text), _links(tokens[index + 2 : index + 3]))
                self.parents.append(line)
            elif token.type.endswith("_list_close") or token.type == "list_item_close":
                self.parents.pop()
            elif token.type == "paragraph_open" and tokens[index - 1].type != "list_item_open":
                self.sentences(line, tokens[index + 1])
            elif token.type == "heading_open":
                self.heading(line, token.tag, _text(tokens[index + 1]), tokens[index + 3 : index + 4])
            elif token.type == "tr_open":
                self.row(line, tokens, index)
            elif token.type == "fence":
                self.add(line, "code", token.content)

    def add(self, line: int, kind: str, text: str, links: tuple[str, ...] = (), paragraph: int | None = None) -> None:
        if any(character.isalnum() for character in text):
            under = self.parents[-1] if self.parents else None
            number, words, code = len(self.found) + 1, " ".join(text.split()), text if kind == "code" else ""
            headings = tuple(self.headings.values())
            self.found.append(Requirement(number, line, kind, words, headings, under, paragraph, links, code))

    def sentences(self, line: int, inline: Token) -> None:
        text = _text(inline)
        for start, sentence in sentences_in(text):
            self.add(line + text.count("\n", 0, start), "sentence", sentence, () if start else _links([inline]), line)

    def heading(self, line: int, tag: str, text: str, following: list[Token]) -> None:
        """A heading goes with what is under it. With nothing under it, it may be the requirement itself."""
        self.headings = {higher: words for higher, words in self.headings.items() if higher < tag}
        if tag == "h1" and not self.title:
            self.title = text
            return
        number = STEP_NUMBER.match(text)
        words = text[number.end() :] if number else text
        if starts_branch(words) or (number and (number[1] or (" " in words and is_order(words)))):
            self.add(line, "step heading", text)
        elif not following or (following[0].type == "heading_open" and following[0].tag <= tag):
            self.add(line, "heading", text)
        self.headings[tag] = " ".join(text.split())

    def row(self, line: int, tokens: list[Token], start: int) -> None:
        end = next(index for index in range(start, len(tokens)) if tokens[index].type == "tr_close")
        cells = [_text(token) for token in tokens[start:end] if token.type == "inline"]
        written = self.lines[line - 1].strip(" \t|>")
        if tokens[start - 1].type == "thead_open":
            self.columns = cells
            if tokens[end + 2].type == "table_close":
                self.add(line, "row", written)
        elif len(re.findall(r"(?<!\\)\|", written)) >= len(cells):  # the parser drops cells past the last column
            self.add(line, "row", written)
        else:
            named = (
                f"{name}: {cell}" if name else cell for name, cell in zip(self.columns, cells, strict=True) if cell
            )
            self.add(line, "row", "; ".join(named), _links(tokens[start:end]))


def _links(tokens: Sequence[Token]) -> tuple[str, ...]:
    parts = (part for token in tokens for part in token.children or ())
    return tuple(str(target) for part in parts if (target := part.attrs.get("href") or part.attrs.get("src")))


def _text(inline: Token) -> str:
    """Without emphasis or the targets of links. What is struck out keeps its `~~`."""
    shown = {"softbreak": "\n", "hardbreak": "\n", "code_inline": "`{}`"}
    return "".join(shown.get(token.type, "{}").format(token.content) for token in inline.children or ())
