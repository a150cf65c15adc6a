"""The words of a spec that Remit does not enforce. An executor reads them all, so no change to them is harmless."""

import re
import unicodedata
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from remit.model.conditions import Sentence
from remit.model.contract import Contract
from remit.model.steps import Work
from remit.model.text import one_line
from remit.proofs.difference import Finding

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
YAML_COMMENT = re.compile(r"#.*")
LABEL = re.compile(
    r"[\s#>*_]*(?:[0-9][0-9.):]* *)?(?:where we are|where we need to be|how we get there"
    r"|inputs|outputs|results|permissions|limits|failure|always|assume|whatever happens)[\s#*_:]*",
    re.IGNORECASE,
)
MARGIN = re.compile(r"[\s>#]*")
BULLET = re.compile(r"[\s>]*(?:[^\w\s`]|[0-9]+[.)])\s*(?:\[[ xX]?\]\s)?")
LINK_TO_SPEC = re.compile(r"\]\([\w./-]{1,200}\.spec\)")
TOKEN = re.compile(r"[^\W_]+|[^\s*_`\[\]\\]")
QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
SHOWN_WORDS = 8


@dataclass(frozen=True)
class Word:
    step: int
    text: str
    space: str = field(default=" ", compare=False)  # before it, for quoting it


def findings(old: Contract, new: Contract) -> Iterator[Finding]:
    if old.text == new.text:
        return
    was, now = guidance(old), guidance(new)
    if was != now:
        first = next(index for index, (one, other) in enumerate(zip_longest(was, now)) if one != other)
        words = (now if len(now) >= len(was) else was)[first:]
        near = one_line(" ".join("".join(word.space + word.text for word in words).split()[:SHOWN_WORDS]))
        yield Finding("unknown", f"its prose, which guides the executor, has changed at `{near}`")


def guidance(contract: Contract) -> list[Word]:
    """What is left of the text without its sentences, labels and front matter, whatever Markdown makes of the rest.

    Each word comes with the number of the executor's steps above it, since "skip this one" depends on its place.
    """
    text = re.sub(r"\r\n?", "\n", contract.text.removeprefix("\ufeff"))
    front = found[0] if (found := FRONT_MATTER.match(text)) else ""
    words = [word for comment in YAML_COMMENT.findall(front) for word in _words(comment)]
    sentences = {sentence.line: sentence for sentence in _sentences(contract)}
    steps = sorted(step.line for step in contract.steps if isinstance(step, Work))
    due: deque[str] = deque()
    for number, line in enumerate(text[len(front) :].split("\n"), 1 + front.count("\n")):
        if number in sentences:
            due = deque(word.text.casefold() for word in _words(sentences[number].text))
        elif not due and LABEL.fullmatch(line):
            continue
        margin = (BULLET if number in sentences else MARGIN).match(line)
        line = line[margin.end() if margin else 0 :]
        for word in _words(LINK_TO_SPEC.sub("]", line) if due else line, bisect_right(steps, number)):
            if due and word.text.casefold() == due[0]:
                due.popleft()
            else:
                words.append(word)
    return words


def _sentences(contract: Contract) -> list[Sentence]:
    return [
        *(*contract.inputs, *contract.outputs, *contract.preconditions, *contract.assumptions, *contract.invariants),
        *(*contract.goals, *contract.steps, *contract.rules, *contract.limits, *contract.failure),
        *contract.results,
        *contract.budgets.stated.values(),
    ]


def _words(text: str, step: int = 0) -> Iterator[Word]:
    for part in unicodedata.normalize("NFC", text).translate(QUOTES).split():
        yield from (Word(step, token, "" if index else " ") for index, token in enumerate(TOKEN.findall(part)))
