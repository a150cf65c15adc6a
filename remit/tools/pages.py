"""Reading every page of a list, and noticing one that is not whole."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from remit.errors import CallError
from remit.expressions import Failure, evaluate, parse
from remit.expressions.tree import Name, Node, Select
from remit.model.base import Json, JsonObject
from remit.model.schema import parts_of
from remit.tools.answers import Answer, ServerError
from remit.tools.config import Pages

MAX_PAGES = 500
MAX_ITEMS = 100_000
DECLARE = "say how it pages, under `pages` in remit.yaml"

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
_RANGE = re.compile(r".*/([0-9]{1,18})")
_PAGING_PART = re.compile(r"(response)?meta(data)?|paging|pagination|pageinfo|links|pages")

Fetch = Callable[[JsonObject, str | None], Awaitable[Answer]]  # by arguments, or at a link


class Page(NamedTuple):
    args: JsonObject
    link: str | None = None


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


def items_schema(pages: Pages, returns: JsonObject | None) -> JsonObject | None:
    """Of the joined pages, given that of one answer."""

    def at(node: Node) -> Json:
        if isinstance(node, Select):
            return (at(node.operand) or {}).get("properties", {}).get(node.field)
        return returns if node == Name("answer") else None

    found = returns if pages.items is None else at(parse(pages.items))
    return found if isinstance(found, dict) and found else None


async def read_all(
    fetch: Fetch, args: JsonObject, declared: Pages | None, *, whole: bool, defaults: JsonObject
) -> Json:
    """With `whole`, an answer that shows signs of a further page, and no way to it, is an error."""
    pages, count = declared or Pages(), 0
    page: Page | None = Page(args)
    seen: list[Page] = []
    values: list[Json] = []
    while page is not None:
        if len(seen) >= MAX_PAGES:
            raise ServerError(f"it has more than {MAX_PAGES} pages; narrow it, or ask for larger pages")
        answer = await (_patiently(fetch, page) if seen else fetch(page.args, None))
        if answer.value is None and not seen:
            return None
        names = {"answer": answer.value, "args": defaults | page.args, "headers": _spellings(answer)}
        values.append(answer.value if pages.items is None else _items(pages.items, names))
        seen.append(page)
        count += _count(answer.value)
        page = _following(page, answer, pages, names)
        if page in seen or (len(values) > 1 and values[-1] == values[-2] and _count(values[-1])):
            raise ServerError("it gave the same page twice; check its `next` under `pages`")
        if page is not None and sum(map(_count, values)) > MAX_ITEMS:
            raise ServerError(f"it has more than {MAX_ITEMS:,} items; narrow it")
    if whole and pages.next is None and (sign := _sign_of_more(answer, count, len(seen) if declared else None)):
        raise ServerError(f"this is only part of the list, going by {sign}; {DECLARE}")
    return _joined(values)


async def _patiently(fetch: Fetch, page: Page) -> Answer:
    """A short pause is sat out here, or a list longer than the rate limit could never be read to its end."""
    for _ in range(3):
        try:
            return await fetch(*page)
        except CallError as error:
            if error.retry_after is None or error.retry_after > 5:
                raise
            await asyncio.sleep(error.retry_after)
    return await fetch(*page)


def _items(source: str, names: JsonObject) -> list[Json]:
    items = evaluate(source, names)
    if not isinstance(items, list):
        raise ServerError(f"its `items` gave no list{f': {items.reason}' if isinstance(items, Failure) else ''}")
    return items


def _following(page: Page, answer: Answer, pages: Pages, names: JsonObject) -> Page | None:
    # Once a link has been followed, the arguments no longer say which page this is.
    changes = None if pages.next is None or page.link else evaluate(pages.next, names)
    if isinstance(changes, dict):
        return Page({name: value for name, value in (page.args | changes).items() if changes.get(name, 0) is not None})
    if changes is not None:
        why = f": {changes.reason}" if isinstance(changes, Failure) else ""
        raise ServerError(f"its `next` gave neither arguments nor null{why}")
    return None if answer.link is None else Page(page.args, answer.link)


def _joined(values: list[Json]) -> Json:
    """Objects that each hold one list stay one object."""
    if len(values) == 1:
        return values[0]
    if all(isinstance(value, list) for value in values):
        return [item for value in values for item in value]
    if all(isinstance(value, dict) for value in values):
        keys = {key for value in values for key, field in value.items() if isinstance(field, list)}
        if len(keys) == 1 and all(isinstance(value.get(*keys), list) for value in values):
            return values[-1] | {key: [item for value in values for item in value[key]] for key in keys}
    raise ServerError(f"its pages are not all lists; {DECLARE}, with `items`")


def _count(value: Json) -> int:
    lists = value.values() if isinstance(value, dict) else [value]
    return sum(len(each) for each in lists if isinstance(each, list))


def _sign_of_more(last: Answer, items: int, pages: int | None) -> str | None:
    """`pages` is how many were read, where it is known to be a list. Elsewhere a `total` may be an order's."""
    fields = last.value if isinstance(last.value, dict) else {}
    if not any(isinstance(value, list) for value in (last.value, *fields.values())):
        return None
    for name, text in last.headers.items():
        word = _word(name).removeprefix("x")
        total = _RANGE.fullmatch(text if word == "contentrange" else f"/{text}" * (word in ("total", "totalcount")))
        if (total and int(total[1]) > items) or (word, text) == ("hasmore", "true") or (word == "nextpage" and text):
            return f"its header `{name}`"
    parts = [fields]
    for part in parts:  # grows as it is walked
        parts += [each for name, each in part.items() if _PAGING_PART.fullmatch(_word(name)) and isinstance(each, dict)]
        for name, value in part.items():
            word = _word(name)
            if _leads_on(word, value, is_paging=part is not fields) or (
                pages and _counts_more(word, value, items, pages)
            ):
                return f"its `{name}`"
    return None


def _leads_on(word: str, value: Json, *, is_paging: bool) -> bool:
    if word == "next":
        return bool(value) and (is_paging or str(value).startswith(("http", "/")))
    return bool((value is True and _SAYS_MORE.fullmatch(word)) or (value and _NEXT_PAGE.fullmatch(word)))


def _counts_more(word: str, value: Json, items: int, pages: int) -> bool:
    if type(value) is not int:
        return value is False and word in ("islast", "islastpage", "last", "lastpage")
    return bool((_TOTAL.fullmatch(word) and value > items) or (_PAGE_TOTAL.fullmatch(word) and value > pages))


def _spellings(answer: Answer) -> dict[str, str]:
    """A header's name has no case, and a CEL map's key has."""
    return {key: value for name, value in answer.headers.items() for key in (name, name.lower(), name.title())}


def _word(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
