"""Failures in words, which quote the expression and never the data."""

from typing import Any

from remit.expressions.errors import Fault
from remit.expressions.tree import Node, render
from remit.expressions.values import kind_of


def fault_in(node: Node, cause: object) -> Fault:
    if isinstance(cause, OverflowError):
        cause = "the result is out of range"
    return Fault(f"`{render(node)}` can't be worked out: {cause}")


def not_boolean(value: Any, node: Node) -> Fault:
    return Fault(f"`{render(node)}` is {kind_of(value)}, not true or false")


def truth(value: Any, node: Node) -> bool:
    if value is True or value is False:
        return value
    raise not_boolean(value, node)
