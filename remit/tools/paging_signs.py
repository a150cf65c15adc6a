"""The usual signs, in an operation's arguments or its answer, that a list has more pages."""

import re

from remit.model.base import Json, JsonObject
from remit.model.schema import parts_of
from remit.tools.answers import Answer

# Names are compared in lower case, without punctuation.
_PAGING_ARGUMENT = re.compile(
    r"(next)?page(number|num|no|index|size|token|cursor|offset|limit|after|info)?|perpage|limit|offset|skip(token)?"
    r"|(next|start|after)?cursor|(next|continuation|pagination)token|continu(e|ation)|marker|startingafter|endingbefore"
    r"|start(at|index|key)|(since|after|max)id|max(results|items|keys|records)|top|pagination|paging"
)
_NUMBERED_OR_NAMED = {"start": "integer", "first": "integer", "after": "string"}  # where they are no dates
_SAYS_MORE = re.compile(r"(has)?more(results|items)?|hasnext(page)?|(is)?truncated|incompleteresults")
_NEXT_PAGE = re.compile(r"(odata)?next(page|cursor|link|url|uri|token|offset|marker|records)+|continuationtoken")
_TOTAL = re.compile(r"(total)?count|total(size|results|items|entries|elements|records|hits)?")
_PAGE_TOTAL = re.compile(r"totalpages|pagecount|pages|lastpage")
_PAGING_PART = re.compile(r"(response)?meta(data)?|paging|pagination|pageinfo|links|pages")


def paging_argument(parameters: JsonObject) -> str | None:
    """An argument that suggests that the answer is one page of several."""
    for part in parts_of(parameters):
        for name, schema in sorted(part.get("properties", {}).items(), key=lambda field: field[0].lower() != "page"):
            word, kinds = _word(name), [each.get("type") for each in parts_of(schema) if "format" not in each]
            if _PAGING_ARGUMENT.fullmatch(word) or _NUMBERED_OR_NAMED.get(word, "") in kinds:
                return str(name)
            if name == "body" and (inner := paging_argument(schema)):
                return inner
    return None


def sign_of_more(last: Answer, items: int, pages: int | None) -> str | None:
    """`pages` is how many were read, where it is known to be a list. Elsewhere a `total` may be an order's."""
    fields = last.value if isinstance(last.value, dict) else {}
    if not any(isinstance(value, list) for value in (last.value, *fields.values())):
        return None
    for name, text in last.headers.items():
        if _header_says_more(_word(name).removeprefix("x"), text, items):
            return f"its header `{name}`"
    parts = [fields]
    for part in parts:  # grows as it is walked
        parts += [each for name, each in part.items() if _PAGING_PART.fullmatch(_word(name)) and isinstance(each, dict)]
        for name, value in part.items():
            is_sign = pages is not None and _counts_more(_word(name), value, items, pages)
            if _word(name) == "cursor" and not any(_SAYS_MORE.fullmatch(_word(other)) for other in part):
                is_sign = pages is not None and bool(value)
            if is_sign or _leads_on(_word(name), value, is_paging=part is not fields):
                return f"its `{name}`"
    return None


def _header_says_more(word: str, text: str, items: int) -> bool:
    if word in ("total", "totalcount", "contentrange"):
        total = text.rpartition("/")[2]
        return total.isdecimal() and int(total) > items
    return (word, text) == ("hasmore", "true") or (word == "nextpage" and bool(text))


def _leads_on(word: str, value: Json, *, is_paging: bool) -> bool:
    if word == "next":
        return bool(value) and (is_paging or str(value).startswith(("http", "/")))
    return bool((value is True and _SAYS_MORE.fullmatch(word)) or (value and _NEXT_PAGE.fullmatch(word)))


def _counts_more(word: str, value: Json, items: int, pages: int) -> bool:
    if type(value) is not int:
        return value is False and word in ("islast", "islastpage", "last", "lastpage")
    return bool((_TOTAL.fullmatch(word) and value > items) or (_PAGE_TOTAL.fullmatch(word) and value > pages))


def _word(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
