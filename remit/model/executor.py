"""The name of an executor, such as `steps` or `model:openai:gpt-5`. Only this file takes one apart."""

import re
from typing import Any, Literal

from pydantic_core import CoreSchema, core_schema

FORMS = ("steps", "human", "mcp", "script:FILE", "model:PROVIDER:NAME")
_VALID = re.compile(r"steps|human|mcp|script:.+|model:[^:\s]+:\S+")
_SUBMITTERS: dict[str, Literal["person", "agent"]] = {"human": "person", "mcp": "agent"}
_LABELS = {"steps": "the spec\u2019s steps", "human": "a person", "mcp": "an outside agent", "script": "a script"}


class ExecutorRef(str):
    """It is its own text, so it is stored, hashed and shown as it was written."""

    @property
    def kind(self) -> str:
        return self.partition(":")[0]

    @property
    def argument(self) -> str:
        return self.partition(":")[2]

    @property
    def is_valid(self) -> bool:
        return self.isprintable() and _VALID.fullmatch(self) is not None

    @property
    def follows_steps(self) -> bool:
        """Whether its calls are the spec's own, with nothing for it to choose."""
        return self.kind == "steps"

    @property
    def model(self) -> str | None:
        return self.argument if self.kind == "model" else None

    @property
    def script(self) -> str | None:
        """Its file. Empty in a run that an earlier release was handed its script for."""
        return self.argument if self.kind == "script" else None

    @property
    def submitter(self) -> Literal["person", "agent"] | None:
        """Who sends in its proposals, if anyone does."""
        return _SUBMITTERS.get(self.kind)

    @property
    def label(self) -> str:
        return _LABELS.get(self.kind, str(self))

    def for_child(self, stated: "ExecutorRef | None") -> "ExecutorRef":
        """A script is one run's, so no child inherits it."""
        return stated or (self if self.script is None else STEPS_EXECUTOR)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        as_text = core_schema.plain_serializer_function_ser_schema(str, return_schema=core_schema.str_schema())
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema(), serialization=as_text)


STEPS_EXECUTOR = ExecutorRef("steps")
