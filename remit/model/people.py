"""People, and what they can say."""

import unicodedata
from operator import not_
from typing import Literal

from pydantic import Field, field_validator

from remit.errors import UsageError
from remit.model.base import Value

Verb = Literal["approve", "reject", "answer", "happened", "did-not-happen", "keep", "retry", "undo", "fail"]
HandoffVerb = Literal["accept", "reject", "pass", "done"]
LONGEST_NAME = 200
LONGEST_ANSWER = 20_000


class Actor(Value):
    """A person, as a door knows them. On the command line the name is an operator's claim."""

    name: str
    door: str
    operator: bool = False

    @field_validator("name")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        check_name(name)
        return name


class Vote(Value):
    """One person's yes, with the roles that they held when they gave it."""

    person: str
    roles: tuple[str, ...]
    requester: bool = False
    at: float
    involved: bool = Field(default=False, exclude_if=not_)  # they steered the run
    stands_in_for: dict[str, tuple[str, ...]] = Field(default={}, exclude_if=not_)  # who is away, with their roles
    struck: dict[int, str] = Field(default={}, exclude_if=not_)  # the items of a batch that it is not for, and by whom


def folded(name: str) -> str:
    """Case and spacing don't make a second person."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_name(text: str) -> bool:
    return bool(text.strip()) and text.isprintable() and len(text) <= LONGEST_NAME


def check_name(name: str) -> None:
    if not is_name(name):
        raise UsageError(f"{name[:LONGEST_NAME]!r} can't be a person's name", help="give it as it is under `roles:`")


def check_text(text: str) -> None:
    if len(text) > LONGEST_ANSWER or "\0" in text or text != text.encode(errors="replace").decode():
        raise UsageError(f"an answer or reason is plain text of at most {LONGEST_ANSWER:,} characters")
