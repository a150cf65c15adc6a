"""Keeping private facts from an executor, where Remit itself has worked something out from one."""

from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel

from remit.ledger.runs import Run
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.people import Actor
from remit.runtime.core.facts import reached

WITHHELD = "(private)"
V = TypeVar("V", bound=BaseModel)


class PrivateFactFilter:
    """No private fact is shown to anyone. Outputs and closing calls made from one are never shown to the executor.

    Where a person or an outside agent is the executor, they are shown only to operators who took no part.
    """

    def __init__(self, run: Run, contract: Contract, actor: Actor | None = None) -> None:
        """With no actor, it is for the executor itself."""

        def is_private(expressions: Iterable[Expr]) -> bool:
            return any(fact.private for fact in reached(contract, expressions))

        took_part = (run.principal, *run.progress.people.involved)
        bystander = actor is not None and actor.operator and run.ended and actor.name not in took_part
        hides = actor is None or (run.executor.submitter is not None and not bystander)
        closings = [goal.closing for goal in contract.goals if goal.closing]
        self._tools = {call.tool for call in closings if hides and is_private(call.args.values())}
        self._outputs = {output.name for output in contract.outputs if hides and is_private([output.value])}

    def over(self, view: V) -> V:
        return type(view).model_validate(self.over_json(view.model_dump())) if self._tools or self._outputs else view

    def over_json(self, part: Any) -> Any:
        if isinstance(part, list | tuple):
            return [self.over_json(item) for item in part]
        if not isinstance(part, dict):
            return part
        covered = {key: self.over_json(value) for key, value in part.items()}
        if isinstance(part.get("tool"), str) and part["tool"] in self._tools:
            covered |= {key: WITHHELD for key in ("args", "result", "error") if part.get(key) is not None}
        if isinstance(outputs := part.get("outputs"), dict):
            covered["outputs"] = outputs | dict.fromkeys(self._outputs & outputs.keys(), WITHHELD)
        return covered
