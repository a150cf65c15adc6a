"""Looking a sentence up among the team's phrases, some of which have placeholders."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from remit.language.mistakes import Mistake, Place, closest, quote
from remit.language.words import NAME, NUMBER, key, number, tidy, unquoted, without_stop
from remit.model.base import Json, JsonObject

T = TypeVar("T")

PLACEHOLDER = re.compile(rf"\{{ ?({NAME}) ?(?::([^{{}}]*))?\}}")
WORD_OR_QUOTED = r""""[^"]*"|'[^']*'|[^\s"]*[^\s",]"""
MOST_PLACEHOLDERS = 8
# What may join two phrases, or be a part of one.
JOINT = re.compile(r"(?:, ?| |(?<=\)))(and|or)(?=[ (])|(?<![0-9]),|,(?![0-9])", re.IGNORECASE)


@dataclass(frozen=True)
class Placeholder:
    name: str
    is_number: bool
    choices: tuple[str, ...]

    @property
    def pattern(self) -> str:
        if self.choices:
            return "[\"']?(?:" + "|".join(map(re.escape, self.choices)) + ")[\"']?"
        return NUMBER if self.is_number else WORD_OR_QUOTED

    def value(self, text: str) -> Json:
        if self.is_number:
            return number(text)
        if self.choices:
            return next(c for c in self.choices if re.fullmatch(f"[\"']?{re.escape(c)}[\"']?", text, re.IGNORECASE))
        return unquoted(text)


class Phrase(Generic[T]):
    """`meaning` is None when the entry is broken, and so already reported."""

    def __init__(self, text: str, place: Place) -> None:
        self.text = without_stop(tidy(text.replace("`", "")))
        self.place = place
        self.meaning: T | None = None
        parts = PLACEHOLDER.split(self.text)
        self.literals: list[str] = parts[::3]
        self.placeholders = [_placeholder(name, kind) for name, kind in zip(parts[1::3], parts[2::3], strict=True)]
        if problem := self._problem():
            help = "write placeholders as `{name}`, `{name:number}` or `{name:a|b}`, with words between them"
            raise Mistake("bad-placeholder", f"{quote(self.text)} {problem}", help)

    def _problem(self) -> str | None:
        if any("{" in literal or "}" in literal for literal in self.literals):
            return "has a brace that is not part of a placeholder"
        if len({placeholder.name for placeholder in self.placeholders}) < len(self.placeholders):
            return "uses one placeholder name twice"
        if len(self.placeholders) > MOST_PLACEHOLDERS:
            return f"has more than {MOST_PLACEHOLDERS} placeholders"
        return "has two placeholders that touch" if "" in self.literals[1:-1] else None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        literals = [re.escape(literal).replace(r",\ ", ", ?") for literal in self.literals]
        groups = [f"({placeholder.pattern})" for placeholder in self.placeholders]
        return re.compile("".join(a + b for a, b in zip(literals, [*groups, ""], strict=True)), re.IGNORECASE)

    @property
    def words(self) -> list[str]:
        """The whole words that every match contains."""
        return [word for word in PLACEHOLDER.sub("{}", self.text).casefold().split() if word.isalnum()]


def _placeholder(name: str, kind: str | None) -> Placeholder:
    kind = (kind or "text").strip()
    choices = tuple(choice.strip() for choice in kind.split("|")) if "|" in kind else ()
    if "" in choices or (not choices and kind.casefold() not in ("number", "text")):
        help = f"write `{{{name}}}`, `{{{name}:number}}` or `{{{name}:a|b}}`"
        raise Mistake("bad-placeholder", f"{quote(kind)} is not a kind of placeholder", help)
    return Placeholder(name, kind.casefold() == "number", choices)


class Phrasebook(Generic[T]):
    def __init__(self) -> None:
        self.phrases: dict[str, Phrase[T]] = {}

    def add(self, phrase: Phrase[T]) -> None:
        earlier = self.phrases.setdefault(key(phrase.text), phrase)
        if earlier is not phrase:
            message = f"{quote(phrase.text)} is already defined at {earlier.place}"
            raise Mistake("repeated-key", message, "keep one: letter case, spacing and a full stop don't count")

    @cached_property
    def _patterns(self) -> dict[str, list[Phrase[T]]]:
        """Each pattern under its rarest word, so that a look-up costs the same in a large vocabulary."""
        patterns = [phrase for phrase in self.phrases.values() if phrase.placeholders]
        frequency = Counter(word for phrase in patterns for word in phrase.words)
        index = defaultdict(list)
        for phrase in patterns:
            index[min(phrase.words, key=frequency.__getitem__, default="")].append(phrase)
        return index

    def most_joints(self, words: str) -> int:
        """In any part of `words` that is a phrase."""
        return self._most_joints

    @cached_property
    def _most_joints(self) -> int:
        """A placeholder's value may look like one, as the state `OR` does."""
        counts = (len(JOINT.findall(phrase.text)) + len(phrase.placeholders) for phrase in self.phrases.values())
        return max(counts, default=0)

    def _matching(self, text: str) -> list[Phrase[T]]:
        exact = self.phrases.get(key(text))
        if exact and not exact.placeholders:
            return [exact]
        words = dict.fromkeys(["", *key(text).split()])
        return [phrase for word in words for phrase in self._patterns.get(word, ()) if phrase.pattern.fullmatch(text)]

    def __contains__(self, text: str) -> bool:
        return bool(self._matching(text))

    def find(self, text: str) -> tuple[Phrase[T], JsonObject] | None:
        """The phrase that `text` is, and the values of its placeholders."""
        phrases = self._matching(text)
        if len(phrases) > 1:
            both = " and ".join(f"{quote(phrase.text)} ({phrase.place})" for phrase in phrases[:2])
            help = "reword one of them, or add this exact phrase, which beats both"
            raise Mistake("ambiguous-phrase", f"{quote(text)} matches both {both}", help)
        if not phrases:
            return None
        phrase = phrases[0]
        match = phrase.pattern.fullmatch(text) if phrase.placeholders else None
        captured = zip(phrase.placeholders, match.groups() if match else (), strict=True)
        return phrase, {placeholder.name: placeholder.value(value) for placeholder, value in captured}

    def nearest(self, text: str, cutoff: float = 0.6) -> str | None:
        """The phrase most like `text`, judged with the placeholders' names left out."""
        likenesses: dict[str, str] = {}
        for phrase in self._sharing_words(text):
            example = [
                closest(text[-len(p.choices[0]) - 2 :], p.choices, 0) or "" if p.choices else "0"
                for p in phrase.placeholders
            ]
            likeness = "".join(a + b for a, b in zip(phrase.literals, [*example, ""], strict=True))
            likenesses[likeness] = phrase.text
        match = closest(text, likenesses, cutoff)
        return likenesses[match] if match else None

    @cached_property
    def _by_word(self) -> dict[str, list[Phrase[T]]]:
        index = defaultdict(list)
        for phrase in self.phrases.values():
            for word in dict.fromkeys(phrase.words):
                index[word].append(phrase)
        return index

    def _sharing_words(self, text: str, most: int = 50) -> list[Phrase[T]]:
        if len(self.phrases) <= most:
            return list(self.phrases.values())
        rarest_first = sorted((self._by_word.get(word, []) for word in key(text).split()), key=len)
        return [phrase for phrases in rarest_first for phrase in phrases[:most]][:most]

    def help(self, text: str, section: str) -> str:
        otherwise = f"add it under `{section}:` in remit.yaml"
        match = self.nearest(text)
        return f"did you mean {quote(match)}? Otherwise {otherwise}" if match else otherwise
