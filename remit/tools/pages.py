"""Reading every page of a list."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import tzinfo
from typing import NamedTuple

from remit.errors import CallError
from remit.expressions import Failure, evaluate, parse
from remit.expressions.tree import Name, Node, Select
from remit.model.base import Json, JsonObject
from remit.tools.answers import Answer, ServerError
from remit.tools.config import Pages
from remit.tools.paging_signs import sign_of_more

MAX_PAGES = 500
MAX_ITEMS = 100_000
DECLARE = "say how it pages, under `pages` in remit.yaml"

Fetch = Callable[[JsonObject, str | None], Awaitable[Answer]]  # by arguments, or at a link


class Page(NamedTuple):
    args: JsonObject
    link: str | None = None


def items_schema(pages: Pages, returns: JsonObject | None) -> JsonObject | None:
    """Of the joined pages, given that of one answer."""

    def at(node: Node) -> Json:
        if isinstance(node, Select):
            return (at(node.operand) or {}).get("properties", {}).get(node.field)
        return returns if node == Name("answer") else None

    found = returns if pages.items is None else at(parse(pages.items))
    return found if isinstance(found, dict) and found else None


async def read_all(
    fetch: Fetch, args: JsonObject, declared: Pages | None, *, whole: bool, defaults: JsonObject, zone: tzinfo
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
        values.append(answer.value if pages.items is None else _items(pages.items, names, zone))
        seen.append(page)
        count += _count(answer.value)
        page = _following(page, answer, pages, names, zone)
        if page in seen or (len(values) > 1 and values[-1] == values[-2] and _count(values[-1])):
            raise ServerError("it gave the same page twice; check its `next` under `pages`")
        if page is not None and sum(map(_count, values)) > MAX_ITEMS:
            raise ServerError(f"it has more than {MAX_ITEMS:,} items; narrow it")
    if whole and pages.next is None and (sign := sign_of_more(answer, count, len(seen) if declared else None)):
        raise ServerError(f"this is only part of the list, going by {sign}; {DECLARE}")
    return _without_partial_lists(_joined(values)) if whole else _joined(values)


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


def _items(source: str, names: JsonObject, zone: tzinfo) -> list[Json]:
    items = evaluate(source, names, zone)
    if not isinstance(items, list):
        raise ServerError(f"its `items` gave no list{f': {items.reason}' if isinstance(items, Failure) else ''}")
    return items


def _following(page: Page, answer: Answer, pages: Pages, names: JsonObject, zone: tzinfo) -> Page | None:
    # Once a link has been followed, the arguments no longer say which page this is.
    changes = None if pages.next is None or page.link else evaluate(pages.next, names, zone)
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


def _without_partial_lists(value: Json, *, is_field: bool = False) -> Json:
    """Such as an invoice's first ten lines. As null, it fails the expressions that use it, and no others."""
    if isinstance(value, list):
        return [_without_partial_lists(item) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {name: _without_partial_lists(item, is_field=True) for name, item in value.items()}
    lists = [name for name, item in value.items() if isinstance(item, list)]
    return fields | dict.fromkeys(lists) if is_field and lists and sign_of_more(Answer(value), 0, None) else fields


def _count(value: Json) -> int:
    lists = value.values() if isinstance(value, dict) else [value]
    return sum(len(each) for each in lists if isinstance(each, list))


def _spellings(answer: Answer) -> dict[str, str]:
    """A header's name has no case, and a CEL map's key has."""
    return {key: value for name, value in answer.headers.items() for key in (name, name.lower(), name.title())}
