"""CEL's functions of text, on Python's own strings, which hold a NUL like any other character."""

import re
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from remit.expressions import library
from remit.expressions.budget import ITEM_BYTES, Budget, size_of
from remit.expressions.errors import Misfit
from remit.expressions.values import Kind, Maybe, to_json, unsuited, whole

LOWER, UPPER = str.maketrans(ascii_uppercase, ascii_lowercase), str.maketrans(ascii_lowercase, ascii_uppercase)
SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
LONGEST_CLAUSE = 1_400  # characters that one `%f` can give
PATTERN_PART = re.compile(
    r"\{(\d{1,4})(?:,(\d{0,4}))?\}"  # a repeat
    r"|\\Q.*?(?:\\E|\Z)|\\[pP](?:\{\^?\w*\}|.)|\\."  # an escape
    r"|\[\^?\]?(?>(?:\\.|[^\]\\])*)\]?|.",  # a class, or a character
    re.DOTALL,
)
UNICODE_CLASS = 10_000  # steps to compile one, such as `\pL`


def _bare(value: Any) -> Any:
    """An optional stands for what it holds, as in `order.?note.trim()`."""
    while type(value) is Maybe:
        value = value.value
    return value.name if type(value) is Kind else value


def as_text(value: Any) -> str:
    if type(text := _bare(value)) is not str:
        raise unsuited(value)
    return text


def _position(text: str, at: Any) -> int:
    if not 0 <= (position := whole(_bare(at))) <= len(text):
        raise Misfit("the index is out of range")
    return position


def char_at(text: Any, at: Any) -> str:
    position = _position(as_text(text), at)
    return as_text(text)[position : position + 1]


def index_of(text: Any, part: Any, start: Any = 0) -> int:
    return as_text(text).find(as_text(part), _position(as_text(text), start))


def last_index_of(text: Any, part: Any, *start: Any) -> int:
    text, part = as_text(text), as_text(part)
    before = text[: _position(text, *start) + len(part)] if start else text
    found = before[::-1].find(part[::-1])  # `rfind` can take the product of the two lengths
    return -1 if found < 0 else len(before) - found - len(part)


def substring(text: Any, start: Any, *end: Any) -> str:
    first, last = _position(as_text(text), start), _position(as_text(text), *end or [len(as_text(text))])
    if first > last:
        raise Misfit("the index is out of range")
    return as_text(text)[first:last]


def lower(text: Any) -> str:
    return as_text(text).translate(LOWER)


def upper(text: Any) -> str:
    return as_text(text).translate(UPPER)


def trim(text: Any) -> str:
    return as_text(text).strip(SPACES)


def replace(budget: Budget, text: Any, old: Any, new: Any, most: Any = -1) -> Any:
    text, old, new, most = as_text(text), as_text(old), as_text(new), whole(_bare(most))
    count = text.count(old) if most < 0 else min(text.count(old), most)
    budget.require_room((len(text) + count * (len(new) - len(old))) * _width(text, new))
    return text.replace(old, new, count)


def split(budget: Budget, text: Any, separator: Any, most: Any = -1) -> list[str]:
    text, separator, most = as_text(text), as_text(separator), whole(_bare(most))
    if most == 0:
        return []
    cuts = text.count(separator) if separator else max(len(text) - 1, 0)
    cuts = cuts if most < 0 else min(cuts, most - 1)
    budget.build(size_of(text) + cuts * ITEM_BYTES)  # the pieces; the list is paid for as any result is
    budget.require_room(cuts * ITEM_BYTES)
    return text.split(separator, cuts) if separator else [*text[:cuts], text[cuts:]]


def join(budget: Budget, items: Any, separator: Any = "") -> str:
    if type(items := _bare(items)) is not list:
        raise unsuited(items)
    budget.require_room(budget.read(items))
    texts = [as_text(to_json(item)) for item in items]
    between = as_text(separator)
    budget.require_room((sum(map(len, texts)) + len(texts) * len(between)) * _width(between, *texts))
    return between.join(texts)


def format_(budget: Budget, template: Any, values: Any) -> Any:
    budget.require_room(4 * budget.read(values) + as_text(template).count("%") * LONGEST_CLAUSE)
    return library.call(budget, "format", template, values, method=True)


def matches(budget: Budget, text: Any, pattern: Any) -> Any:
    """RE2 never backtracks, but at worst it tries each part of the pattern on each character."""
    budget.spend(2 * len(as_text(pattern)))
    parts, compiling = _pattern_size(as_text(pattern))
    budget.spend(compiling + size_of(as_text(text)) * parts // 16)
    return library.call(budget, "matches", text, pattern)


def _pattern_size(pattern: str) -> tuple[int, int]:
    """With each `{n,m}` written out: its parts, and the steps to compile it."""
    groups = [(0, 0)]
    last = (0, 0)
    for part in PATTERN_PART.finditer(pattern):
        if part[0] == "(":
            groups.append((0, 0))
            continue
        if part[1]:
            more = max(int(part[1]), int(part[2] or 0), 1) - 1
            last = (last[0] * more, last[1] * more)
        elif part[0] == ")" and len(groups) > 1:
            last = groups.pop()
        else:
            classes = part[0].lower().count("\\p")
            last = (len(part[0]) if part[0].startswith("\\Q") else 1, len(part[0]) + classes * UNICODE_CLASS)
        groups[-1] = (groups[-1][0] + last[0], groups[-1][1] + last[1])
    return sum(parts for parts, _ in groups), sum(steps for _, steps in groups)


def _width(*texts: str) -> int:
    return 1 if all(map(str.isascii, texts)) else 4
