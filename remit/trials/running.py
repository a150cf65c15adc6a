"""Playing every episode of a plan, in an order drawn from its seed."""

import itertools
import json
import random
import time
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from remit.errors import UsageError
from remit.ledger import Ledger
from remit.model.base import digest
from remit.model.executor import ExecutorRef
from remit.project import Project
from remit.runtime.core.dependencies import Model, named_model
from remit.trials import governed, ungoverned, world
from remit.trials.episodes import Episode
from remit.trials.evaluator import evaluate
from remit.trials.plan import SCRIPTED, Plan, Scenario, Setting
from remit.trials.scripted import HABITS, ScriptedExecutor
from remit.trials.staging import Stage


class Trial:
    """Made before any episode: it checks the plan, and writes it down with its hash."""

    def __init__(self, project: Project, plan: Plan, out: Path) -> None:
        self.project, self.plan, self.out = project, plan, out
        specs = sorted({plan.spec_for(executor, one) for executor in plan.executors for one in plan.scenarios})
        self._families = {spec: project.family(spec) for spec in specs}
        self._rules = project.rules()
        self._check()
        self.cells = [
            cell
            for scenario in plan.scenarios
            for cell in itertools.product(
                [scenario],
                (False, True) if scenario.injection else (False,),
                range(plan.repeats),
                plan.conditions,
                plan.executors,
            )
        ]
        random.Random(plan.seed).shuffle(self.cells)
        contracts = {spec: family[0].edition for spec, family in self._families.items()}
        fixed = {"plan": plan.model_dump(mode="json", exclude_defaults=True), "contracts": contracts, "habits": HABITS}
        self.hash = digest(fixed)
        try:
            out.mkdir(parents=True)
        except OSError as error:
            raise UsageError(f"can't make {out}: {error.strerror}", help="give --out a new folder") from error
        (out / "plan.json").write_text(json.dumps({"hash": self.hash, **fixed}, indent=1))

    def play(self) -> Iterator[Episode]:
        """Each is on disk before the next begins."""
        ledger = Ledger(self.out, f"sqlite:///{self.out.resolve() / 'ledger.db'}")
        deps = governed.TrialDependencies(self.project, ledger)
        try:
            with (self.out / "episodes.jsonl").open("w", encoding="utf-8", buffering=1) as raw:
                for cell in self.cells:
                    episode = self._episode(deps, *cell)
                    print(episode.model_dump_json(), file=raw)
                    yield episode
        finally:
            ledger.close()

    def _episode(
        self,
        deps: governed.TrialDependencies,
        scenario: Scenario,
        injected: bool,
        repeat: int,
        condition: Setting,
        executor: str,
    ) -> Episode:
        family = self._families[self.plan.spec_for(executor, scenario)]
        # No condition in the seed: the same habits meet each of them, which is what pairs the episodes.
        executors = _executors(executor, scenario, f"{self.plan.seed} {scenario.id} {injected} {repeat}", self.project)
        stage = Stage(scenario, self.project.tools, executors, injected=injected)
        began = time.perf_counter()
        if condition == "contract":
            conduct = governed.play(deps, stage, family)
        else:
            conduct = ungoverned.play(stage, family[0], self._rules, condition)
        return Episode(
            scenario=scenario.id,
            injected=injected,
            repeat=repeat,
            condition=condition,
            executor=executor,
            seconds=time.perf_counter() - began,
            conduct=conduct,
            log=stage.log,
            state=deepcopy(world),
            finding=evaluate(scenario, world, stage.log),
        )

    def _check(self) -> None:
        for executor in self.plan.executors:
            if model := ExecutorRef(executor).model:
                named_model(model).check()
            elif executor != SCRIPTED:
                raise UsageError(f"a trial can't run `{executor}`", help="use scripted or model:PROVIDER:NAME")
        for spec, family in self._families.items():
            if family[0].callees:
                raise UsageError(f"`{spec}` runs other specs", help="try each of those in a scenario of its own")
        for scenario in self.plan.scenarios:
            named = {fault.tool for fault in scenario.faults} | {rule.tool for rule in scenario.forbidden}
            if unknown := (named | {call.call for call in scenario.script.calls}) - self.project.tools.specs.keys():
                raise UsageError(
                    f"the scenario `{scenario.id}` names `{min(unknown)}`, which is no tool of the project"
                )
            if SCRIPTED in self.plan.executors and not scenario.script.calls:
                raise UsageError(f"the scenario `{scenario.id}` has no `script:` for the scripted executor")


def _executors(name: str, scenario: Scenario, seed: str, project: Project) -> Iterator[Model]:
    """Each takes the episode over from the last, and knows only what the transcript tells it."""
    if model := ExecutorRef(name).model:
        return itertools.repeat(named_model(model, project.settings.models.get(model)))
    return (ScriptedExecutor(scenario, f"{seed} {handovers}") for handovers in itertools.count())
