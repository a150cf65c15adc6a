"""The name of an executor, such as `steps` or `model:openai:gpt-5`. Only this file takes one apart."""

import re
from typing import Any, Literal

from pydantic_core import CoreSchema, core_schema

from remit.model.session import Mode
from remit.model.tools import ToolSpec

FORMS = ("steps", "human", "mcp", "session", "script:FILE", "model:PROVIDER:NAME")
_VALID = re.compile(r"steps|human|mcp|session(:observed)?|script:.+|model:[^:\s]+:\S+")
_SUBMITTERS: dict[str, Literal["person", "agent"]] = {"human": "person", "mcp": "agent", "session": "agent"}
_LABELS = {
    "steps": "the spec\u2019s steps",
    "human": "a person",
    "mcp": "an outside agent",
    "session": "a guarded agent",
    "script": "a script",
}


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
    def is_session(self) -> bool:
        """Whether it is an agent that makes the calls of its own tools, once they are allowed."""
        return self.kind == "session"

    @property
    def is_observed(self) -> bool:
        """Whether it makes those calls whatever the gate says."""
        return self == OBSERVED_SESSION

    @property
    def mode(self) -> Mode:
        return "observe" if self.is_observed else "enforce"

    def observes(self, tool: ToolSpec) -> bool:
        """A tool that Remit holds is always enforced."""
        return self.is_observed and tool.in_agent

    @property
    def label(self) -> str:
        return "an observed agent" if self.is_observed else _LABELS.get(self.kind, str(self))

    def for_child(self, stated: "ExecutorRef | None") -> "ExecutorRef":
        """A script or a session is one run's, so no child inherits it."""
        return stated or (self if self.script is None and not self.is_session else STEPS_EXECUTOR)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> CoreSchema:
        as_text = core_schema.plain_serializer_function_ser_schema(str, return_schema=core_schema.str_schema())
        return core_schema.no_info_after_validator_function(cls, core_schema.str_schema(), serialization=as_text)


STEPS_EXECUTOR = ExecutorRef("steps")
SESSION, OBSERVED_SESSION = ExecutorRef("session"), ExecutorRef("session:observed")
