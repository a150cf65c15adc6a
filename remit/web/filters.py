"""The search box and the filters above a list, as they stand in its address."""

from typing import Annotated

from fastapi import Depends, Query

from remit.service.search import Filter
from remit.web.inputs import Words

Choice = Annotated[str, Query(max_length=200)]


def _filter(q: Words = "", spec: Choice = "", kind: Choice = "", risk: Choice = "", tool: Choice = "") -> Filter:
    return Filter(q.strip(), spec, kind, risk, tool)


Narrowed = Annotated[Filter, Depends(_filter)]
