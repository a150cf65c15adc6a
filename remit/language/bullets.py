"""One piece of a spec's text, with its code and links set aside so that sentence forms never look inside them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from markdown_it.token import Token

from remit.language.mistakes import Place
from remit.language.words import straighten_code, tidy, without_stop

# In `Bullet.words` each code span and each link is one character from a private-use plane.
FIRST_CODE, FIRST_LINK = 0xF0000, 0x100000
CODE = "[\U000f0000-\U000fffff]"
LINK = "[\U00100000-\U0010ffff]"
SET_ASIDE = re.compile(f"{CODE}|{LINK}")
TASK_BOX = re.compile(r"^\s*\[[ xX]?\]\s+")


@dataclass
class Bullet:
    place: Place
    lines: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    links: list[tuple[str, str]] = field(default_factory=list)  # label, target
    # Of a step.
    depth: int = 0
    cleanup: bool = False

    @classmethod
    def of(cls, tokens: Sequence[Token], place: Place) -> "Bullet":
        bullet, text, link_start, target = cls(place), "", 0, ""
        for token in tokens:
            if token.type == "code_inline":
                text += chr(FIRST_CODE + len(bullet.codes))
                bullet.codes.append(straighten_code(token.content))
            elif token.type == "link_open":
                link_start, target = len(text), unquote(str(token.attrs["href"]))
            elif token.type == "link_close":
                bullet.links.append((bullet.plain(tidy(text[link_start:])), target))
                text = text[:link_start] + chr(FIRST_LINK + len(bullet.links) - 1)
            elif token.type in ("softbreak", "hardbreak"):
                text += "\n"
            else:
                text += SET_ASIDE.sub("\ufffd", token.content.replace("\n", " "))
        bullet.lines = [tidy(line) for line in TASK_BOX.sub("", text).split("\n")]
        return bullet

    @property
    def words(self) -> str:
        return without_stop(tidy(" ".join(self.lines)))

    @property
    def text(self) -> str:
        """As its author would read it."""
        return self.shown(tidy(" ".join(self.lines)))

    def code(self, mark: str) -> str:
        return self.codes[ord(mark) - FIRST_CODE]

    def link(self, mark: str) -> tuple[str, str]:
        return self.links[ord(mark) - FIRST_LINK]

    def shown(self, words: str, tick: str = "`") -> str:
        def restore(match: re.Match[str]) -> str:
            return self.link(match[0])[0] if ord(match[0]) >= FIRST_LINK else tick + self.code(match[0]) + tick

        return SET_ASIDE.sub(restore, words)

    def plain(self, words: str) -> str:
        """Some of `words` as bare text, for a name or a phrase."""
        return self.shown(words, tick="").strip()
