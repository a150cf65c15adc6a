"""What a guard needs to know of the LangGraph node that it is called in, which runs again after each pause."""

import asyncio
import logging
import threading
import uuid
from collections import Counter, OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import var_child_runnable_config
from langgraph.checkpoint.base import BaseCheckpointSaver, empty_checkpoint

MOST_NODES = 1000  # whose calls are remembered
log = logging.getLogger(__name__)


@dataclass
class _Calls:
    """Of one run of a node."""

    scratchpad: object  # kept, so that its id stays its own
    counts: Counter[str] = field(default_factory=Counter)
    under_way: set[Future[None]] = field(default_factory=set)


_nodes: OrderedDict[int, _Calls] = OrderedDict()
_lock = threading.Lock()
_is_in_call = ContextVar("is_in_call", default=False)


class Node:
    def __init__(self, given: RunnableConfig | None) -> None:
        current = var_child_runnable_config.get() or {}
        self._settings = {**(given or {}).get("configurable", {}), **current.get("configurable", {})}
        self.can_pause = "checkpoint_ns" in current.get("configurable", {})
        self._calls = _calls_of(self._settings.get("__pregel_scratchpad"))

    @contextmanager
    def calling(self) -> Iterator[None]:
        over, entered = Future[None](), _is_in_call.set(True)
        self._calls.under_way.add(over)
        try:
            yield
        finally:
            _is_in_call.reset(entered)
            self._calls.under_way.remove(over)
            over.set_result(None)

    async def let_other_calls_end(self) -> None:
        """Before a pause, after which they would run on unseen, and perhaps be killed."""
        while self.can_pause and not _is_in_call.get() and (others := self._calls.under_way.copy()):
            await asyncio.wait([asyncio.wrap_future(other) for other in others])

    def name_of_call(self, call_id: str | None, call: str) -> str:
        """The same when the node runs again, and another for an equal call that is meant as a second one."""
        if call_id is not None:  # some models give a later call the id of an earlier one
            answers = (one for one in self._messages() if isinstance(one, ToolMessage))
            return f"{call_id} {sum(answer.tool_call_id == call_id for answer in answers)}"
        info = getattr(self._settings.get("__pregel_runtime"), "execution_info", None)
        if info is None:
            return str(uuid.uuid4())
        with _lock:
            self._calls.counts[equal := f"{info.node_attempt} {call}"] += 1
            return f"{info.task_id} {self._calls.counts[equal]}"

    def keep(self, key: str, result: Any) -> None:
        """With the graph's checkpoints, since Remit's record has only a result's JSON."""
        if saver := self._saver():
            versions = {"result": saver.get_next_version(None, None)}
            checkpoint = empty_checkpoint()
            checkpoint["channel_values"], checkpoint["channel_versions"] = {"result": result}, versions
            try:
                saver.put(self._place(key), checkpoint, {}, versions)
            except Exception:  # the call has been made, so its result must reach the agent
                log.exception("a result could not be checkpointed; if its node runs again, it gets the recorded one")

    def kept(self, key: str) -> Any:
        checkpoint = (saver := self._saver()) and saver.get(self._place(key))
        return checkpoint["channel_values"].get("result") if checkpoint else None

    def _saver(self) -> BaseCheckpointSaver[Any] | None:
        return self._settings.get("__pregel_checkpointer")

    def _place(self, key: str) -> RunnableConfig:
        return {"configurable": {"thread_id": self._settings["thread_id"], "checkpoint_ns": f"remit:{key}"}}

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
