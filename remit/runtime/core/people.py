"""Who holds which role."""

from collections.abc import Iterable

from remit.model.people import folded
from remit.model.settings import Settings

TEMPORAL = "temporal"  # the principal of a run that a Schedule or another Temporal client started
OPERATORS = "operators"  # the role


def same_person(one: str, other: str) -> bool:
    return folded(one) == folded(other)


def is_among(person: str, people: Iterable[str]) -> bool:
    return folded(person) in map(folded, people)


def is_member(settings: Settings, person: str, role: str) -> bool:
    return is_among(person, settings.members(role))


def roles_of(settings: Settings, person: str, *, asked_at: float = 0, now: float = 0) -> tuple[str, ...]:
    """Their own, and those that they are the fallback of, on a request that has waited past the role's target."""

    def is_fallback(name: str) -> bool:
        role = settings.roles[name]
        return role.fallback is not None and is_member(settings, person, role.fallback) and role.is_late(asked_at, now)

    return tuple(name for name in settings.roles if is_member(settings, person, name) or is_fallback(name))
