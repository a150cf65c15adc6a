"""Recognising a value where it was copied, quoted or spelt in another way."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from urllib.parse import quote, quote_plus

from remit.model.base import Json

SHORT = 4  # characters; a shorter text is an echo only as a word of its own
OPENING = 32  # characters by which a long text is known, since messages quote only its start
IDENTIFYING = 6  # characters of a word with a digit or an @, which may be copied out of a longer text
FEW = 200  # texts, up to which it is quicker to search for each
_WORD = re.compile(r"\w[\w.@+-]*\w")
_RUN = re.compile(r"\w+")
_PUNCTUATION = re.compile(r"[\W_]+")


class Texts:
    """Finds whether a text contains any of them, in a time that doesn't grow with their number."""

    def __init__(self) -> None:
        self._all: set[str] = set()
        self._lengths: dict[str, set[int]] = {}  # by how they start

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, text: str) -> None:
        """Of SHORT characters or more."""
        self._all.add(text)
        self._lengths.setdefault(text[:SHORT], set()).add(len(text))

    def found_in(self, text: str) -> bool:
        if len(self._all) <= FEW:
            return any(known in text for known in self._all)
        return any(
            text[at : at + length] in self._all
            for at in range(len(text) - SHORT + 1)
            for length in self._lengths.get(text[at : at + SHORT], ())
        )


class Echoes:
    def __init__(self) -> None:
        self._texts = Texts()
        self._words: dict[str, set[str]] = {}  # by their first letters or digits, which are a whole run of them
        self._bare = Texts()  # without punctuation, so that 078-05-1120 is found as 078051120

    def add(self, value: Json) -> None:
        for leaf in leaves(value, keys=False):
            if isinstance(leaf, str):
                self._add_text(leaf.strip()[:OPENING])
            else:
                self._add_word(_digits(leaf))
                self._add_word(f"{leaf:,}".removesuffix(".0"))
                self._add_bare(_digits(leaf))
        for text in (leaf for leaf in leaves(value, keys=True) if isinstance(leaf, str)):
            for word in _WORD.findall(text):
                if len(word) >= IDENTIFYING and re.search(r"@|\d.*\d.*\d", word[:OPENING]):
                    self._add_text(word[:OPENING])

    def found_in(self, leaf: str | float) -> bool:
        text = leaf.casefold() if isinstance(leaf, str) else _digits(leaf)
        bare = _PUNCTUATION.sub("", text) if self._bare else ""
        return (
            self._texts.found_in(text)
            or self._bare.found_in(bare)
            or any(
                word in text and re.search(rf"(?<![\w.]){re.escape(word)}(\.0+)?(?!\w|\.\d)", text)
                for word in self._likely_words(text)
            )
        )

    def _likely_words(self, text: str) -> Iterator[str]:
        for run in {"", *_RUN.findall(text)} if self._words else ():
            yield from self._words.get(run, ())

    def _add_word(self, word: str) -> None:
        if word:
            self._words.setdefault(next(iter(_RUN.findall(word)), ""), set()).add(word)

    def _add_text(self, text: str) -> None:
        if len(text) < SHORT:
            self._add_word(text.casefold())
            return
        raw = text.encode(errors="surrogatepass")
        spellings = [text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1], repr(text)[1:-1]]
        spellings += [quote(raw, safe=""), quote_plus(raw)]
        spellings += [b64encode(raw[: len(raw) // 3 * 3]).decode()] if len(raw) >= IDENTIFYING else []
        for spelling in spellings:
            self._texts.add(spelling.casefold())
        self._add_bare(text)

    def _add_bare(self, text: str) -> None:
        if len(re.findall(r"\d", text)) >= IDENTIFYING:
            self._bare.add(_PUNCTUATION.sub("", text.casefold()))


def leaves(value: Json, *, keys: bool) -> Iterator[str | float]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += [*item.values(), *(item if keys else ())]
        elif isinstance(item, list):
            waiting += item
        elif item is not None and not isinstance(item, bool):
            yield item


def _digits(number: float) -> str:
    return repr(number).removesuffix(".0")
