"""Refusing a request that can be read in two ways, or that asks for something which would be ignored."""

from collections import Counter
from collections.abc import Iterable

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query

from remit.errors import UsageError
from remit.model.base import read_json


async def check_api_request(request: Request) -> None:
    given = [name for name, _ in request.query_params.multi_items()]
    check_each_once(given)
    check_each_once(name for name, _ in request.headers.items() if name in ("authorization", "idempotency-key"))
    fields = get_flat_params(request.scope["route"].dependant)
    known = [field.alias for field in fields if isinstance(field.field_info, Query)]
    for name in given:
        if name not in known:
            takes = f"it takes {', '.join(known)}" if known else "it takes none"
            raise UsageError(f"there is no query parameter `{name[:80]}` here", help=takes)
    check_json(await request.body())


def check_json(body: bytes) -> None:
    try:
        read_json(body or b"null")
    except ValueError as error:
        raise UsageError(f"the body can't be read as JSON in UTF-8: {str(error)[:200]}") from None


def check_each_once(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise UsageError(f"`{name[:80]}` is given twice", help="give it once")
