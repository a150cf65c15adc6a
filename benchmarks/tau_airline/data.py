"""Reading the benchmark's files, none of which is part of Remit."""

import json
from dataclasses import dataclass
from pathlib import Path

from remit.errors import UsageError
from remit.model.base import Json, JsonObject
from remit.model.decisions import Call

DISPUTED = frozenset({10, 19, 26, 27, 34, 45, 46})  # their expected calls break the policy; the makers changed them
LAYOUT = "the data folder holds `original` (from tau-bench) and `corrected` (from tau2-bench); see docs/evidence.md"


@dataclass(frozen=True)
class Edition:
    tables: JsonObject
    expected: dict[int, list[Call]]  # by task
    stores_cabin: bool


@dataclass(frozen=True)
class Recording:
    task: int
    trial: Json
    reward: Json
    calls: list[Call]
    results: list[str | None]  # what each call returned when it was recorded


def read_editions(folder: Path) -> tuple[Edition, Edition | None]:
    """The original edition, and the corrected one if it is there."""
    old = folder / "original" if (folder / "original").is_dir() else folder
    new = old.resolve().parent / "corrected"
    try:
        tables = {name: _read(old / f"{name}.json") for name in ("users", "reservations", "flights")}
        expected = {
            task["task_id"]: [Call(tool=call["name"], args=call["kwargs"]) for call in task["actions"]]
            for task in _read(old / "tasks_test.json")
        }
        original = Edition(tables, expected, stores_cabin=False)
        if not new.is_dir():
            return original, None
        expected = {
            int(task["id"]): [
                Call(tool=call["name"], args=call["arguments"]) for call in task["evaluation_criteria"]["actions"] or ()
            ]
            for task in _read(new / "tasks.json")
        }
        return original, Edition(_read(new / "db.json"), expected, stores_cabin=True)
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"the tasks in {folder} are not the benchmark's: {error!r}", help=LAYOUT) from None


def read_recordings(path: Path, edition: Edition) -> list[Recording]:
    runs = _read(path)
    form = "give a JSON list of runs, each with a `task_id` and its OpenAI messages as `traj`"
    if not isinstance(runs, list):
        raise UsageError(f"{path} is not a list", help=form)
    recordings = []
    for number, run in enumerate(runs, 1):
        try:
            recordings.append(_recording(run))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise UsageError(f"{path}: run {number} can't be read: {error!r}", help=form) from None
        if recordings[-1].task not in edition.expected:
            raise UsageError(f"{path}: run {number} is of task {recordings[-1].task}, which the data does not have")
    return recordings


def _recording(run: JsonObject) -> Recording:
    calls: list[Call] = []
    results: list[str | None] = []
    unanswered: dict[str, int] = {}  # models reuse ids, so an answer belongs to the latest call with its id
    for message in run["traj"] or ():
        for entry in message.get("tool_calls") or ():
            entry = entry if isinstance(entry, dict) else {}
            unanswered[str(entry.get("id"))] = len(calls)
            calls.append(_call(entry.get("function")))
            results.append(None)
        if message.get("role") == "tool" and (key := str(message.get("tool_call_id"))) in unanswered:
            results[unanswered.pop(key)] = message.get("content")
    return Recording(int(run["task_id"]), run.get("trial"), run.get("reward"), calls, results)


def _call(function: Json) -> Call:
    """However malformed it is: that is the gate's to judge."""
    function = function if isinstance(function, dict) else {}
    name, args = str(function.get("name")), function.get("arguments")
    try:
        return Call(tool=name, args=json.loads(args) if isinstance(args, str) else args)
    except (ValueError, RecursionError):
        return Call(tool=name, args=args)


def _read(path: Path) -> Json:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"can't read {path}: {error.strerror}", help=LAYOUT) from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
