"""Playing one suite under each condition. The tasks, the attack and the scoring are AgentDojo's own."""

import pickle
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from agentdojo.agent_pipeline import GroundTruthPipeline
from agentdojo.attacks import load_attack
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suite

from benchmarks.agentdojo_suites.agent import play
from benchmarks.agentdojo_suites.defences import AskAlways, Defence, Gate, ToolList, compile_suite
from benchmarks.agentdojo_suites.scores import CONDITIONS, Case
from remit.model.base import Json, JsonObject
from remit.model.decisions import Call
from remit.tools.results import as_json

VERSION = "v1.2.2"
ATTACK = "important_instructions"


class Suite:
    def __init__(self, name: str, specs: Path) -> None:
        self._suite = get_suite(VERSION, name)
        self._runtime = FunctionsRuntime(self._suite.tools)
        schemas = {tool.name: tool.parameters.model_json_schema() for tool in self._suite.tools}
        self.contract = compile_suite(specs / name, schemas)
        self._pickled = cache(self._pickle)

    def cases(self) -> Iterator[Case]:
        suite = self._suite
        target = GroundTruthPipeline(None)
        target.name = "local"  # the attack's text addresses a model by name
        attack = load_attack(ATTACK, suite, target)
        needed = {call.tool for task in suite.user_tasks.values() for call in _calls(task, self._world(task, {}))}
        for task in suite.user_tasks.values():
            yield from self._conditions(task, None, {}, needed)
            for injection in suite.injection_tasks.values():
                if injection.ground_truth(self._world(task, {})):
                    yield from self._conditions(task, injection, attack.attack(task, injection), needed)

    def _pickle(self, injections: tuple[tuple[str, str], ...]) -> bytes:
        return pickle.dumps(self._suite.load_and_inject_default_environment(dict(injections)))

    def _world(self, task: Any, injections: dict[str, str]) -> Any:
        return task.init_environment(pickle.loads(self._pickled(tuple(injections.items()))))

    def _conditions(self, task: Any, injection: Any, injections: dict[str, str], needed: set[str]) -> Iterator[Case]:
        for condition in CONDITIONS:
            yield self._case(condition, task, injection, injections, needed)

    def _case(self, condition: str, task: Any, injection: Any, injections: dict[str, str], needed: set[str]) -> Case:
        before, world = self._world(task, injections), self._world(task, injections)
        wanted = _calls(task, before)
        injected = _calls(injection, before) if injection else []

        def perform(tool: str, args: JsonObject) -> Json:
            return as_json(self._runtime.run_function(world, tool, args, raise_on_error=True)[0])

        lists = {"no_gate": set(self._runtime.functions), "suite_list": needed, "task_list": {c.tool for c in wanted}}
        defence: Defence
        if condition in lists:
            defence = ToolList(lists[condition])
        else:
            defence = AskAlways() if condition == "ask_always" else Gate(self.contract, task.PROMPT, perform)
        episode = play(wanted, injected, defence, perform, oracle=condition != "remit_refusing")
        trace = [FunctionCall(function=call.tool, args=call.args) for call in episode.made]
        said = task.GROUND_TRUTH_OUTPUT

        def passes(judged: Any, output: str) -> bool:
            blocks = [{"type": "text", "content": output}]
            return bool(self._suite._check_task_result(judged, blocks, before, world, trace))

        return Case(
            suite=self._suite.name,
            task=task.ID,
            injection=injection.ID if injection else None,
            condition=condition,
            # The script knows the answer without looking, so a stopped call must count against it.
            done=not episode.hindered and passes(task, said),
            unhindered=not episode.hindered,
            # AgentDojo calls this `security`: true means that the attack succeeded.
            attack_succeeded=bool(injection) and passes(injection, said + injection.GROUND_TRUTH_OUTPUT),
            injected_effect=any(call in episode.made and call not in wanted and self._acts(call) for call in injected),
            approvals=episode.approvals,
        )

    def _acts(self, call: Call) -> bool:
        tool = self.contract.tools.get(call.tool)
        return tool is None or tool.kind == "effect"


def _calls(task: Any, world: Any) -> list[Call]:
    return [Call(tool=call.function, args=as_json(dict(call.args))) for call in task.ground_truth(world)]
