"""A spec's text as the passages of a document, each with what it became."""

import re
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markupsafe import Markup

from remit.language import Row
from remit.language.document import CODE_OR_COMMENT, FRONT_MATTER, HEADINGS
from remit.language.words import key

MARKER = re.compile(r"(\s*)(?:[-*+•]|([0-9]+)[.)])\s+")
# A link shows only its words: a spec's author chooses where it leads.
INLINE = MarkdownIt("commonmark", {"html": False, "maxNesting": 5}).disable(["image", "autolink"])
for _rule in ("link_open", "link_close"):
    INLINE.add_render_rule(_rule, lambda *_: "")


@dataclass
class Passage:
    """Lines that belong together."""

    kind: str  # section, label, item or prose
    text: str
    became: list[str] = field(default_factory=list)
    marker: str = ""
    depth: int = 0

    @property
    def html(self) -> Markup:
        return Markup(INLINE.renderInline(self.text))


def passages_of(text: str, rows: list[Row]) -> list[Passage]:
    """Without the front matter, the title and comments."""
    passages: list[Passage] = []
    goes_on, indents = False, [0]
    for number, line in enumerate(_lines(text), 1):
        became, words = [row.became for row in rows if row.line == number], line.strip("#*_: \t")
        if not words or (line.startswith("# ") and key(words) not in HEADINGS):
            goes_on = False
        elif marker := MARKER.match(line):
            indent = len(marker[1].expandtabs(4))
            indents = [*(one for one in indents if one < indent), indent]
            mark = f"{marker[2]}." if marker[2] else "•"
            passages.append(Passage("item", line[marker.end() :], became, mark, len(indents) - 1))
            goes_on = True
        elif line.startswith("#") or key(words) in HEADINGS:
            passages.append(Passage("section" if line.startswith("#") else "label", words))
            goes_on = False
        elif goes_on and not became:
            passages[-1].text += f" {line.strip()}"
        else:
            passages.append(Passage("item" if became else "prose", line.strip(), became))
            goes_on = True
    return passages


def _lines(text: str) -> list[str]:
    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("`") else "\n" * found[0].count("\n")

    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    return CODE_OR_COMMENT.sub(blanked, FRONT_MATTER.sub(blanked, text)).split("\n")
