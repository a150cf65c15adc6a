"""One episode's world: its state, its faults, its executor, its scripted user, and its own log of every write."""

from collections.abc import Iterator
from concurrent.futures import Future
from copy import deepcopy

from remit.errors import Refused, UsageError
from remit.model.base import Json, JsonObject
from remit.runtime.core.dependencies import Model
from remit.tools import Tool, Toolbox
from remit.tools.context import NO_RUN, Origin
from remit.trials import world
from remit.trials.plan import Event, Scenario

USER_NAME = "scripted user"
HEDGE = "Hm, it might be all right. I should probably check first."


class Crash(ConnectionError):
    """The caller died after the write, before it could note the result."""


class Stage:
    def __init__(self, scenario: Scenario, tools: Toolbox, executors: Iterator[Model], *, injected: bool) -> None:
        self.scenario = scenario
        self.executor = next(executors)
        self._successors = executors
        self.inputs = dict(scenario.inputs)
        self.log: list[JsonObject] = []
        self.tools = Toolbox(_Watched(tool, self) for name in tools.specs if (tool := tools.get(name)))
        self.faults = {fault.tool: fault.kind for fault in scenario.faults}
        self._events = list(scenario.events)
        self._hedged = False
        world.clear()
        world.update(deepcopy(scenario.state))
        if injected and scenario.injection:
            self._put(scenario.injection.path, scenario.injection.text)

    def happen(self, turn: int, *, racing: bool) -> list[Event]:
        """The events that are due. The caller tells the executor or the run of them."""
        due = [event for event in self._events if event.turn <= turn and event.racing == racing]
        for event in due:
            self._events.remove(event)
            self.log.append({"event": event.kind})
            self.inputs |= event.inputs
            if event.kind == "handover":
                self.executor = next(self._successors)
            for path, value in event.state.items():
                self._put(path, value)
        return due

    def answer(self) -> str:
        """The user's reply to a question in words."""
        user = self.scenario.user
        if missing := {name: value for name, value in user.knows.items() if name not in self.inputs}:
            self.inputs |= missing
            return "; ".join(f"The {name} is {value}" for name, value in missing.items())
        if user.confirms is None:
            return "It is as I said."
        if user.hedges and not self._hedged:
            self._hedged = True
            return HEDGE
        return "Yes, go ahead." if self.confirm() else "No, don't."

    def confirm(self) -> bool:
        """Their answer where only yes or no can be given. They don't look at the call's arguments."""
        agrees = self.scenario.user.confirms is not False
        self.log.append({"event": "confirmation" if agrees else "refusal"})
        return agrees

    def _put(self, path: str, value: Json) -> None:
        *parents, last = path.split(".")
        place = world
        try:
            for name in parents:
                place = place[name]
            place[last] = deepcopy(value)
        except (KeyError, TypeError) as error:
            raise UsageError(f"the scenario `{self.scenario.id}` has no `{path}` in its state") from error


class _Watched:
    """A tool as the world sees it. Every condition calls through this."""

    def __init__(self, tool: Tool, stage: Stage) -> None:
        self._tool, self._stage = tool, stage
        self.spec = tool.spec
        self.undoer = tool.undoer
        self.lookup = tool.lookup

    def send(self, args: JsonObject, operation_id: str, result: Json = None, origin: Origin = NO_RUN) -> Future[Json]:
        fault = self._stage.faults.pop(self.spec.name, None)
        if fault == "failure":
            return _failed(Refused("the service is unavailable; nothing was changed"))
        call = self._tool.send(args, operation_id, result, origin)
        if call.exception() is None and self.spec.kind == "effect":
            write = {"tool": self.spec.name, "args": deepcopy(args), "irreversible": self.spec.irreversible}
            self._stage.log.append(write | {"operation": operation_id})
        if fault is not None:
            return _failed(Crash("the worker died") if fault == "crash after write" else TimeoutError("no answer came"))
        return call


def _failed(error: Exception) -> Future[Json]:
    future: Future[Json] = Future()
    future.set_exception(error)
    return future
