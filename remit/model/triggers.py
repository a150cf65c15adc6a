"""A signed webhook that starts a run, or wakes one."""

from typing import Literal

from remit.model.base import Value

Scheme = Literal["github", "stripe", "standard"]


class Trigger(Value):
    """Its expressions are CEL over `body`."""

    scheme: Scheme
    secret_variable: str
    when: str | None = None
    spec: str | None = None
    id: str | None = None
    inputs: dict[str, str] = {}
    wakes: str | None = None


def principal_of(trigger: str) -> str:
    return f"trigger:{trigger}"
