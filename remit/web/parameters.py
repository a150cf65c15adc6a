"""Query parameters that several routes share."""

from typing import Annotated

from fastapi import Query

LARGEST_NUMBER = 2**31 - 1  # that an integer column takes

Cursor = Annotated[str | None, Query(max_length=1000, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=200)]
After = Annotated[int, Query(ge=0, le=LARGEST_NUMBER, description="Only entries with a higher number.")]
Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the run to end or need a person.")]
