"""A written procedure, cut into requirements. Wording can't show which sentences oblige, so every one counts."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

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


@dataclass(frozen=True)
class Requirement:
    number: int
    line: int
    kind: str  # item, numbered item, row, sentence, code or heading
    text: str
    headings: tuple[str, ...]
    under: int | None  # the line of the item that it is nested in, or of the words that introduce its list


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
    reader = _Reader(path.name, [TYPED_BULLET.sub(r"\1- ", line) for line in text.split("\n")])
    reader.read()
    if not reader.found:
        raise UsageError(f"{path.name} holds no text to draft from", help="give a procedure in Markdown or plain text")
    if len(reader.found) > MOST_REQUIREMENTS:
        raise UsageError(f"{path.name} has more than {MOST_REQUIREMENTS:,} requirements", help="split it")
    return Procedure(path.stem, path.name, reader.title or (title[1] if title else path.stem), tuple(reader.found))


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
                    numbered = token.info and len(self.parents) == 1
                    self.add(line, "numbered item" if numbered else "item", TASK_BOX.sub("", _text(tokens[index + 2])))
                self.parents.append(line)
            elif token.type.endswith("_list_close") or token.type == "list_item_close":
                self.parents.pop()
            elif token.type == "paragraph_open" and tokens[index - 1].type != "list_item_open":
                self.sentences(line, _text(tokens[index + 1]))
            elif token.type == "heading_open":
                self.heading(line, token.tag, _text(tokens[index + 1]), tokens[index + 3 : index + 4])
            elif token.type == "tr_open":
                self.row(line, tokens, index)
            elif token.type == "fence":
                self.add(line, "code", token.content)

    def add(self, line: int, kind: str, text: str) -> None:
        if any(character.isalnum() for character in text):
            under = self.parents[-1] if self.parents else None
            headings = tuple(self.headings.values())
            self.found.append(Requirement(len(self.found) + 1, line, kind, " ".join(text.split()), headings, under))

    def sentences(self, line: int, text: str) -> None:
        starts = [0, *(end.end(1) for end in SENTENCE_END.finditer(text))]
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            self.add(line + text.count("\n", 0, start), "sentence", text[start:end])

    def heading(self, line: int, tag: str, text: str, following: list[Token]) -> None:
        """A heading goes with what is under it. With nothing under it, it may be the requirement itself."""
        self.headings = {higher: words for higher, words in self.headings.items() if higher < tag}
        if tag == "h1" and not self.title:
            self.title = text
            return
        if not following or (following[0].type == "heading_open" and following[0].tag <= tag):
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
            self.add(line, "row", "; ".join(named))


def _text(inline: Token) -> str:
    """Without emphasis or the targets of links. What is struck out keeps its `~~`."""
    shown = {"softbreak": "\n", "hardbreak": "\n", "code_inline": "`{}`"}
    return "".join(shown.get(token.type, "{}").format(token.content) for token in inline.children or ())
