"""Taking out of what a run shows whatever was made from a private fact."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, TypeVar, cast

from pydantic import BaseModel

from remit.expressions.private_flow import Member, PrivateFlow
from remit.gate.decision import INVALID
from remit.ledger.runs import Run
from remit.model.base import JsonObject
from remit.model.conditions import Sentence
from remit.model.contract import values_in
from remit.model.decisions import Call
from remit.model.executor import ExecutorRef
from remit.model.steps import Parallel, Timer
from remit.model.turns import Turn
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.facts import needs_args

T = TypeVar("T")
Part = Literal["inputs", "outputs", "calls"]

WITHHELD = "(private)"
# A view is read by the names of its fields. These hold a tool's or a user's own values, whose keys mean nothing here.
DATA = ("args", "result", "inputs", "outputs", "facts", "evidence", "results", "agreed")
ANSWERED = ("result", "error", "lookup_error", "resource")  # of a call: each can repeat its arguments
PROSE = ("reason", "text", "obstacle", "why", "questions")
# Remit's sentences name the tool or the spec first, and quote its data only after one of these.
QUOTING = re.compile(r""": |[({\[="]""")
LEASE = re.compile(r"`.*`(?= was still held by run)", re.DOTALL)
ANSWER = re.compile(r"(.*? answered `)(.*)(`: .*)", re.DOTALL)


def flow_of(deps: Dependencies, edition: str, executor: ExecutorRef) -> PrivateFlow:
    """Of a process whose top run has this contract and this executor."""
    return PrivateFlow(deps.contract(edition), executor, deps.contract)


def member_of(flow: PrivateFlow, line: Sequence[Run]) -> Member:
    """`line` is a run, and then its ancestors."""
    member = flow.top
    for run in reversed(line[:-1]):
        is_parallel = isinstance(member.contract.steps[run.position - 1], Parallel)
        member = member.below[run.position][run.item - 1 if is_parallel else 0]
    return member


class Screen:
    """For one run. A private fact is always taken out, and the other parts unless they are `shown`."""

    def __init__(self, flow: PrivateFlow, member: Member, shown: Collection[Part] = ()) -> None:
        self.flow, self.member = flow, member
        self._calls = {} if "calls" in shown else flow.calls
        self._names = {
            "inputs": frozenset() if "inputs" in shown else member.inputs,
            "outputs": frozenset() if "outputs" in shown else member.outputs,
        }
        self._cuts_prose = "calls" not in shown
        self.limits = {limit.text for limit in flow.limits} if self._calls else set()
        times = [step.time for step in member.contract.steps if isinstance(step, Timer)]
        self._hides_timers = "calls" not in shown and any(map(member.is_private, times))
        is_private = "calls" not in shown and member.is_private(member.contract.budgets.finish_by)
        self.hides_deadline = is_private or self._hides_timers  # a timer puts the deadline off by its own length

    @cached_property
    def reads(self) -> set[str]:
        """The tools whose answers are withheld when the executor calls them."""
        return self.flow.private_reads(self.member) if self._cuts_prose else set()

    @cached_property
    def people(self) -> set[str]:
        """The roles whose people are named by a private fact, anywhere in the process."""
        named = ((member, *pair) for member in self.flow.members for pair in member.contract.people.items())
        return {
            role for member, role, expr in named if member.is_private(expr) or (self._calls and "args" in expr.uses)
        }

    def over(self, view: T) -> T:
        """A view of the run, or any part of one."""
        return cast(T, self._over(view)) if self.flow.sources else view

    def inputs(self, inputs: JsonObject) -> JsonObject:
        return _without(inputs, self._names["inputs"])

    def turn(self, turn: Turn) -> Turn:
        """The proposal is the executor's own, so only the answer can tell it anything."""
        told, proposal = turn.feedback, turn.proposal
        if told is None or not isinstance(proposal, Call):
            return turn
        changes: JsonObject = {"message": self._without_sums(told.message)}
        if proposal.tool in self.reads and told.status in ("ok", "failed", "unknown"):
            changes = {"result": WITHHELD} if told.status == "ok" else {"message": WITHHELD}
        return turn.model_copy(update={"feedback": told.model_copy(update=changes)})

    def answer(self, remembered: str) -> str:
        """A person's answer is meant for the executor, but their question may have quoted a failure."""
        parts = ANSWER.fullmatch(remembered)
        return parts[1] + self.prose(parts[2]) + parts[3] if parts else self.prose(remembered)

    def prose(self, text: str) -> str:
        """A reason or a request, up to where it may begin to quote a private call or a child's private input."""
        if self._subjects is None or text in self._sentences:
            return text
        text = LEASE.sub(WITHHELD, text) if self._calls else text
        named = self._subjects.search(text)
        quoting = QUOTING.search(text, named.end()) if named else None
        return f"{text[: quoting.start()].rstrip()} {WITHHELD}" if quoting else text

    @cached_property
    def _subjects(self) -> re.Pattern[str] | None:
        if not (self._cuts_prose and self.flow.sources):
            return None
        names = {*self._calls, *self._all_reads, *(one.contract.name for one in self.flow.members if one.inputs)}
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE) if names else None

    @cached_property
    def _all_reads(self) -> set[str]:
        members = self.flow.members if self._cuts_prose else ()
        return {tool for one in members if not one.executor.follows_steps for tool in self.flow.private_reads(one)}

    @cached_property
    def _sentences(self) -> set[str]:
        return {part.text for part in values_in(self.member.contract) if isinstance(part, Sentence)}

    def _over(self, part: Any, key: str = "") -> Any:
        if isinstance(part, str):
            return self.prose(part) if key in PROSE else part
        if isinstance(part, list | tuple):
            return type(part)(self._over(item, key) for item in part)
        if isinstance(part, BaseModel):
            return part.model_copy(update=self._fields(dict(part)))
        return self._fields(part) if isinstance(part, dict) else part

    def _fields(self, part: Mapping[str, Any]) -> JsonObject:
        shown = {key: value if key in DATA else self._over(value, key) for key, value in part.items()}
        for key, names in self._names.items():
            if isinstance(values := part.get(key), dict):
                shown[key] = _without(values, names)
        if part.get("people") and part.get("role") in self.people:
            shown["people"] = (WITHHELD,)
        if self._hides_timers and "ends_at" in part:
            shown["ends_at"] = None
        hidden, tool = self.member.facts, part.get("tool")
        if isinstance(tool, str) and (tool in self._calls or tool in self._all_reads):
            shown |= self._call(part, self._calls.get(tool, set()))
            hidden = hidden | {name for name, fact in self.member.contract.facts.items() if needs_args(fact)}
        for key in ("facts", "evidence"):
            if isinstance(values := part.get(key), dict):
                shown[key] = {name: value for name, value in values.items() if name not in hidden}
        return shown

    def _call(self, call: Mapping[str, Any], private: set[str]) -> JsonObject:
        shown: JsonObject = {key: WITHHELD for key in ANSWERED if call.get(key) is not None}
        if isinstance(args := call.get("args"), dict):
            shown["args"] = _without(args, private)
        elif args is not None:
            shown["args"] = WITHHELD
        if because := call.get("because"):
            # What is wrong with an argument can name its keys.
            reasons = (f"{INVALID} {WITHHELD}" if one.startswith(INVALID) else one for one in because)
            shown["because"] = type(because)(map(self._without_sums, reasons))
        return shown

    def _without_sums(self, text: str) -> str:
        for limit in self.limits:
            text = re.sub(rf"(?<={re.escape(limit)} )\([^()]*\d[^()]*\)", WITHHELD, text)
        return text


def _without(values: JsonObject, names: Collection[str]) -> JsonObject:
    return {name: WITHHELD if name in names else value for name, value in values.items()}


def executors_screen(deps: Dependencies, line: Sequence[Run]) -> Screen:
    """Of the first run, for its executor or its judge. The rest are its ancestors."""
    flow = flow_of(deps, line[-1].edition, line[-1].executor)
    return Screen(flow, member_of(flow, line))
