"""What a guard needs to know of the LangGraph node that it is called in, which runs again after each pause."""

import asyncio
import logging
import re
import threading
import uuid
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

from remit.model.base import digest
from remit.sdk.own_calls import under_way

MOST_NODES = 1000  # whose calls are remembered
TASK_ID = re.compile(r":[^|]*")
log = logging.getLogger(__name__)


@dataclass
class _Calls:
    """Of one run of a node."""

    scratchpad: object  # kept, so that its id stays its own
    taken: set[tuple[str, int]] = field(default_factory=set)  # each call, with its number among equal ones
    under_way: set[Future[None]] = field(default_factory=set)
    first_run: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


_nodes: OrderedDict[int, _Calls] = OrderedDict()  # not a `Recent`, which forgets a node that is merely slow
_lock = threading.Lock()
_is_in_call = ContextVar("is_in_call", default=False)


class Node:
    """Made for one call. Whatever reads or writes the checkpointer blocks."""

    def __init__(self, given: RunnableConfig | None, call_id: str | None, call: str) -> None:
        current = var_child_runnable_config.get() or {}
        self._settings = {**(given or {}).get("configurable", {}), **current.get("configurable", {})}
        self._metadata = {**(given or {}).get("metadata", {}), **current.get("metadata", {})}
        self.can_pause = "checkpoint_ns" in current.get("configurable", {})
        self._calls = _calls_of(self._settings.get("__pregel_scratchpad"))
        self._info = getattr(self._settings.get("__pregel_runtime"), "execution_info", None)
        self._call_id, messages = call_id, self._messages()
        self._answered = sum(isinstance(one, ToolMessage) and one.tool_call_id == call_id for one in messages)
        asked = (one["id"] for message in messages if isinstance(message, AIMessage) for one in message.tool_calls)
        # An id that the node has made up would be another when it runs again.
        self.goes_by_place = self._info is not None and (call_id is None or call_id not in asked)
        self._place = self._take_place(f"{self._info.node_attempt} {call}") if self._info else None

    def name_of_call(self) -> str:
        """The same when the node runs again, and another for an equal call that is meant as a second one."""
        if self.goes_by_place and self._place:
            return f"{self._first_run()} {self._place[1]}"
        # Some models give a later call the id of an earlier one.
        return str(uuid.uuid4()) if self._call_id is None else f"{self._call_id} {self._answered}"

    def give_up_place(self) -> None:
        """It was not made, so an equal call after it is the same one, tried again."""
        self._calls.taken.discard(self._place)

    def note_pause(self) -> None:
        """A change of state gives a paused node a new task, which must go on with the old one's calls."""
        if self.goes_by_place:
            self.keep(self._whereabouts(), self._first_run())

    @contextmanager
    def calling(self) -> Iterator[None]:
        entered = _is_in_call.set(True)
        try:
            with under_way(self._calls.under_way):
                yield
        finally:
            _is_in_call.reset(entered)

    async def let_other_calls_end(self) -> None:
        """Before a pause, after which they would run on unseen, and perhaps be killed."""
        while self.can_pause and not _is_in_call.get() and (others := self._calls.under_way.copy()):
            await asyncio.wait([asyncio.wrap_future(other) for other in others])

    def keep(self, key: str, value: Any) -> None:
        """With the graph's checkpoints, since Remit's record has only a result's JSON."""
        if saver := self._saver():
            versions = {"value": saver.get_next_version(None, None)}
            checkpoint = empty_checkpoint()
            checkpoint["channel_values"], checkpoint["channel_versions"] = {"value": value}, versions
            try:
                saver.put(self._shelf(key), checkpoint, {}, versions)
            except Exception:  # the call has been made, so its result must reach the agent
                log.exception("a result could not be checkpointed; if its node runs again, it gets the recorded one")

    def kept(self, key: str) -> Any:
        checkpoint = (saver := self._saver()) and saver.get(self._shelf(key))
        return checkpoint["channel_values"].get("value") if checkpoint else None

    def _first_run(self) -> str:
        """Names the task that this one is, or that it goes on from."""
        with self._calls.lock:
            self._calls.first_run = self._calls.first_run or self._find_first_run()
            return self._calls.first_run

    def _find_first_run(self) -> str:
        task = self._settings["checkpoint_ns"]
        if above := task.rpartition("|")[0]:  # a subgraph with no checkpoints has new tasks each time that it runs
            task = f"{above} {self._whereabouts()} {self._metadata.get('langgraph_step')}"
        if paused := self.kept(self._whereabouts()):
            self.keep(f"task {task}", paused)
            self.keep(self._whereabouts(), None)  # for one task only: the next is new work
        return str(paused or self.kept(f"task {task}") or task)

    def _whereabouts(self) -> str:
        return f"node {TASK_ID.sub('', self._settings['checkpoint_ns'])} {self._metadata.get('langgraph_path')}"

    def _take_place(self, call: str) -> tuple[str, int]:
        with _lock:
            place = next((call, number) for number in count() if (call, number) not in self._calls.taken)
            self._calls.taken.add(place)
            return place

    def _saver(self) -> BaseCheckpointSaver[Any] | None:
        return self._settings.get("__pregel_checkpointer")

    def _shelf(self, key: str) -> RunnableConfig:
        return {"configurable": {"thread_id": self._settings["thread_id"], "checkpoint_ns": f"remit:{digest(key)}"}}

    def _messages(self) -> list[Any]:
        try:
            messages = self._settings["__pregel_read"]("messages")
        except KeyError:  # no graph, or one that keeps them under another name
            return []
        return messages if isinstance(messages, list) else []


def _calls_of(scratchpad: object) -> _Calls:
    with _lock:
        calls = _nodes.setdefault(id(scratchpad), _Calls(scratchpad))
        _nodes.move_to_end(id(scratchpad))
        if len(_nodes) > MOST_NODES:
            _nodes.popitem(last=False)
        return calls
