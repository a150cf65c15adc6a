"""What the sentences of one spec share while it is compiled: its names, and what its expressions reach."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from remit.expressions.analysis import compared_texts
from remit.expressions.values import TYPE_NAMES
from remit.language.bullets import Bullet
from remit.language.catalogue import ALWAYS_IN_SCOPE, Catalogue, Variables, expressions_of
from remit.language.document import MOST_BULLETS
from remit.language.mistakes import Mistake, Place, Report, Reported, closest, one_of, quote, suggest
from remit.language.phrases import Phrase
from remit.language.vocabulary import CallEntry, Code
from remit.model.base import JsonObject
from remit.model.conditions import Expr, Fact
from remit.model.contract import Input, InputType, Result
from remit.model.results import JSON_TYPES
from remit.model.steps import CallTemplate
from remit.model.tools import ToolSpec

T = TypeVar("T")

STRING_OR_STEP = re.compile(
    r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|(?<![\w.])steps\s*\[\s*(-?[0-9]{1,18})\s*\](?:\.(\w+)\b(?!\s*\())?"""
)
MOST_INPUTS = MOST_BULLETS["Inputs"]  # with those that are used without being declared
STEP_FIELDS = ("inputs", "exit", "outputs", "result")


@dataclass(frozen=True)
class Setting:
    """When an expression is evaluated, which decides what it can see."""

    steps_done: int
    variables: Variables = field(default_factory=dict)  # a loop's variable; `args` and `history` in a rule
    permits: bool = False  # a call is permitted if it holds


def meaning_of(phrase: Phrase[T]) -> T:
    if phrase.meaning is None:
        raise Reported
    return phrase.meaning


def _schema(declared: Input | None) -> JsonObject:
    kind = declared.type.kind if declared else "text"
    if kind in ("date", "time") or (declared and declared.presence == "optional"):
        return {}
    return {"type": JSON_TYPES.get(kind, "string")}


class Draft:
    def __init__(self, catalogue: Catalogue, report: Report, step_count: int) -> None:
        self.catalogue = catalogue
        self.vocabulary = catalogue.vocabulary
        self.settings = catalogue.settings
        self.report = report
        self.at_entry = Setting(0)
        self.at_end = Setting(step_count)
        self.broken_preconditions = False
        self.inputs: dict[str, Input] = {}
        self.results: dict[str, Result] = {}
        self.broken_results = False
        self.people: dict[str, Expr] = {}
        self.facts: dict[str, Fact] = {}
        self.tools: dict[str, ToolSpec] = {}

    def each(self, bullets: Iterable[Bullet], read: Callable[["Draft", Bullet], T]) -> list[T]:
        """What each bullet becomes; those with a mistake are reported and left out."""
        results = []
        for bullet in bullets:
            with self.report.at(bullet.place):
                results.append(read(self, bullet))
        return results

    def add_input(self, given: Input) -> None:
        if len(self.inputs) >= MOST_INPUTS:
            raise Mistake("too-large", f"this spec has more than {MOST_INPUTS} inputs", "pass some of them as a list")
        self.inputs[given.name] = given

    def use_tool(self, name: str, place: Place | None = None) -> ToolSpec:
        self.tools[name] = self.catalogue.tool(name, place)
        return self.tools[name]

    def expr(self, code: Code, setting: Setting, bound: JsonObject | None = None) -> Expr:
        paths = code.paths()
        for name in ("args", "history"):
            if name not in setting.variables and any(path[0] == name for path in paths):
                message = f"{quote(code.source)} uses `{name}`, which only a permission can see"
                raise Mistake("misplaced-name", message, "use it after `when` in a permission, or use inputs and facts")
        self._refuse_bare_inputs(code, [*setting.variables, *(bound or ())])
        named = sorted({path[1] for path in paths if path[0] == "inputs" and len(path) > 1})
        if code.place is None:
            self._refuse_misspelt_inputs(named)
        if ("inputs",) in paths:
            named = sorted({*named, *self.inputs})
        inputs = {"type": "object", "properties": {name: _schema(self.inputs.get(name)) for name in named}}
        results = self._results_schema(code) if any(path[0] == "results" for path in paths) else None
        expr = self.catalogue.analyse(code, {**ALWAYS_IN_SCOPE, "inputs": inputs, **setting.variables}, bound, results)
        self.include(expr, setting)
        return expr

    def call(self, entry: CallEntry, setting: Setting, bound: JsonObject) -> CallTemplate:
        args = {name: self.expr(code, setting, bound) for name, code in entry.args.items()}
        return CallTemplate(tool=self.use_tool(entry.tool, entry.place).name, args=args)

    def include(self, expr: Expr, setting: Setting) -> None:
        """Takes the facts and inputs that `expr` reaches into the contract."""
        facts = self.catalogue.reach(expr.facts)
        reached = [expr]
        for fact in facts.values():
            reached += expressions_of(fact)
            if "args" not in setting.variables and any("args" in part.uses for part in expressions_of(fact)):
                message = f"the fact `{fact.name}` is read with a call's `args`, so only a permission can use it"
                raise Mistake("misplaced-name", message, "use a fact that is read with `inputs` here")
        for part in reached:
            self._check_steps(part, setting)
            self._check_results(part)
            for name in part.inputs:
                if name not in self.inputs:
                    self.add_input(Input(text=f"{name}: text", name=name, type=InputType(kind="text")))
        self.facts |= facts
        for fact in facts.values():
            self.use_tool(fact.tool)

    def _results_schema(self, code: Code) -> JsonObject:
        """One that is not declared is left to `_check_results`, which also sees those that a fact reads."""
        named: JsonObject = {path[1]: {} for path in code.paths() if path[0] == "results" and len(path) > 1}
        return {"type": "object", "properties": named | {name: _schema(one) for name, one in self.results.items()}}

    def _check_results(self, expr: Expr) -> None:
        for name in expr.results:
            if name not in self.results and self.broken_results:
                raise Reported
            if name not in self.results:
                help = suggest(name, self.results, f"add `- {name}: TYPE` under `Results:`")
                raise Mistake("unknown-result", f"there is no result {quote(name)}", help)
        for name, value in compared_texts(expr, "results") if expr.results else ():
            if (choices := self.results[name].type.choices) and value not in choices:
                raise Mistake("bad-result", f"the result `{name}` can never be {quote(value)}", one_of(value, choices))

    def _refuse_bare_inputs(self, code: Code, variables: Collection[str]) -> None:
        scopes = (variables, self.vocabulary.facts, ALWAYS_IN_SCOPE, TYPE_NAMES, ["results"])
        for name in sorted({path[0] for path in code.paths()}):
            if name in self.inputs and not any(name in scope for scope in scopes):
                help = f"did you mean `inputs.{name}`?"
                raise Mistake("bad-expression", f"`{name}` is not known here", help, code.place)

    def _refuse_misspelt_inputs(self, names: Iterable[str]) -> None:
        declared = [name for name, given in self.inputs.items() if given.line]
        for name in islice(names, MOST_INPUTS - len(self.inputs) + 1):
            known = name in self.inputs or name in self.vocabulary.input_names
            if not known and (match := closest(name, declared, 0.8)):
                help = f"did you mean `inputs.{match}`? Otherwise add `{name}` under `Inputs:`"
                raise Mistake("unknown-input", f"there is no input `{name}`", help)

    def _check_steps(self, expr: Expr, setting: Setting) -> None:
        if "steps" not in expr.uses:
            return
        for match in STRING_OR_STEP.finditer(expr.source):
            if match[1]:
                continue
            position, last = int(match[2]), self.at_end.steps_done
            if not 1 <= position <= last:
                help = f"steps are counted by position, from 1 to {last}" if last else "this spec has no steps"
                raise Mistake("unknown-step", f"there is no `steps[{position}]`", help)
            if position > setting.steps_done:
                message = f"`steps[{position}]` has not run when this is evaluated"
                raise Mistake("step-not-run", message, "use it in a later step, a goal or an output")
            if match[3] and match[3] not in STEP_FIELDS:
                raise Mistake("bad-expression", f"a step has no `{match[3]}`", one_of(match[3], STEP_FIELDS))
