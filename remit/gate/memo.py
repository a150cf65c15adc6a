"""Remembers work per object, for immutable values that are too costly to hash."""

import weakref
from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Result = TypeVar("Result")


def per_object(work: Callable[[Key], Result]) -> Callable[[Key], Result]:
    """The result is dropped when the object is, so it must not refer to the object."""
    results: dict[int, Result] = {}

    def remembered(key: Key) -> Result:
        try:
            return results[id(key)]
        except KeyError:
            result = results[id(key)] = work(key)
            weakref.finalize(key, results.pop, id(key), None)
            return result

    return remembered
