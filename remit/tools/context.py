"""What Remit tells a Python tool about a call, besides its arguments."""

from dataclasses import dataclass
from typing import NamedTuple, NoReturn


class Origin(NamedTuple):
    """Whose call it is. Each is empty where there is none, as `run` is under `remit decide`."""

    run: str = ""
    principal: str = ""


NO_RUN = Origin()


class ContextInArgument(TypeError):
    """A Context is part of an argument's type, where an executor would fill it in."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """Remit fills in a tool's parameter of this type. No executor sees or sets it.

    Attributes:
        run: the id of the run that makes the call. For an undo, that of the run that made the effect.
        principal: the person who started the top run.
        operation_id: the same for every attempt at one call. Empty when the tool is read as a fact.
    """

    run: str
    principal: str
    operation_id: str = ""

    @classmethod
    def __get_pydantic_json_schema__(cls, *_: object) -> NoReturn:
        raise ContextInArgument
