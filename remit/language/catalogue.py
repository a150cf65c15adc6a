"""A vocabulary checked against the tools: what every spec of a project is compiled with."""

import json
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from remit.errors import RemitError
from remit.expressions import ExpressionError, analyse
from remit.language.mistakes import Mistake, Place, Report, Reported, one_of, quote, suggest
from remit.language.phrases import Phrase
from remit.language.vocabulary import CallEntry, Code, FactEntry, Vocabulary
from remit.model.base import JsonObject
from remit.model.conditions import Each, Expr, Fact
from remit.model.tools import ToolSpec

Variables = Mapping[str, JsonObject | None]

ALWAYS_IN_SCOPE: Variables = {"inputs": None, "now": None, "principal": {"type": "string"}, "steps": None}


class Catalogue:
    """`places` names the tools that have declarations, and where. What is wrong with the whole is in `report`."""

    def __init__(self, vocabulary: Vocabulary, tools: Mapping[str, ToolSpec], places: Mapping[str, Place]) -> None:
        self.vocabulary = vocabulary
        self.settings = vocabulary.settings
        self.tools = tools
        self.report = Report()
        self.facts: dict[str, Fact] = {}
        self.predictions: dict[str, dict[str, Expr]] = {}
        self._analysed: dict[str, Expr] = {}
        self._compile_facts()
        self._check_tool_names()
        for name, place in places.items():
            self._check_declarations(tools[name], place)

    def tool(self, name: str, place: Place | None = None) -> ToolSpec:
        if name not in self.tools:
            help = suggest(name, self.tools, "add its source under `tools:` in remit.yaml")
            raise Mistake("unknown-tool", f"there is no tool {quote(name)}", help, place)
        try:
            return self.tools[name]
        except RemitError as error:  # a server's tool is built when it is first used
            raise Mistake("bad-tools", error.message, error.help or "use another tool", place) from None

    def schema(self, fact: str) -> JsonObject | None:
        entry = self.vocabulary.facts[fact]
        returns = self.tools[entry.call.tool].returns if entry and fact in self.facts else None
        if not entry or not entry.for_each or returns is None:
            return returns
        return {"type": "array", "items": returns, "$defs": returns.get("$defs", {})}

    def analyse(
        self, code: Code, variables: Variables, bound: JsonObject | None = None, results: JsonObject | None = None
    ) -> Expr:
        """`variables` are those in scope besides the facts. `results` is the schema of a spec's results."""
        names = sorted({path[0] for path in code.paths()})
        named = [name for name in names if name in self.vocabulary.facts]
        if any(name not in self.facts for name in named):
            raise Reported
        used = {name: schema for name, schema in variables.items() if name in names}
        values = {name: value for name, value in (bound or {}).items() if name in names}
        memo = json.dumps([code.source, used, values, results])
        if memo not in self._analysed:
            if not {*named, *used, *values, "results"}.issuperset(names):
                # Probably a misspelling, and the suggestion needs every name.
                named, used, values = list(self.vocabulary.facts), dict(variables), bound or {}
            in_scope = {name: self.schema(name) for name in named} | used
            try:
                self._analysed[memo] = analyse(
                    code.source, facts=self.facts, variables=in_scope, bound=values, results=results or {}
                )
            except ExpressionError as error:
                raise Mistake("bad-expression", error.message, error.help, code.place) from None
        return self._analysed[memo]

    def reach(self, names: Iterable[str]) -> dict[str, Fact]:
        """The named facts and all that they need, each after those that it is read with."""
        found: dict[str, Fact] = {}
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in found:
                if name not in self.facts:
                    raise Reported
                found[name] = self.facts[name]
                waiting += [other for expr in expressions_of(found[name]) for other in expr.facts]
        return {name: found[name] for name in sorted(found, key=self._rank.__getitem__)}

    def _check_call(self, call: CallEntry) -> None:
        tool = self.tool(call.tool, call.place)
        known = tool.parameters.get("properties", {})
        for name, code in call.args.items():
            if name not in known and not tool.parameters.get("additionalProperties"):
                message = f"`{tool.name}` has no argument {quote(name)}"
                raise Mistake("unknown-argument", message, one_of(name, known), code.place)
        for name in tool.parameters.get("required", ()):
            if name not in call.args:
                message = f"`{tool.name}` needs the argument `{name}`"
                raise Mistake("missing-argument", message, f"add `{name}` under `with:`", call.place)

    def _compile_facts(self) -> None:
        entries = {name: entry for name, entry in self.vocabulary.facts.items() if entry}
        order = self._order(entries)
        self._rank = {name: position for position, name in enumerate(order)}
        for name in order:
            with self.report.at(entries[name].call.place):
                self.facts[name] = self._fact(name, entries[name])
                self._add_check(name, "as_of", entries[name].as_of)
        for name in list(self.facts):
            with self.report.at(entries[name].call.place):
                self._add_check(name, "agrees", entries[name].agrees)

    def _add_check(self, name: str, field: str, code: Code | None) -> None:
        """These come after the fact's own definition because they may name it."""
        if code:
            expr = self.analyse(code, {**ALWAYS_IN_SCOPE, "args": None})
            self.facts[name] = self.facts[name].model_copy(update={field: expr})

    def _order(self, entries: Mapping[str, FactEntry]) -> list[str]:
        needs: dict[str, list[str]] = {}
        for name, entry in sorted(entries.items()):
            codes = [*entry.call.args.values(), *(entry.for_each[1:] if entry.for_each else ())]
            needs[name] = sorted({path[0] for code in codes for path in code.paths() if path[0] in entries})
            if entry.as_of:
                needs[name] += sorted({path[0] for path in entry.as_of.paths()} & entries.keys() - {name})
        while True:
            try:
                return [name for name in TopologicalSorter(needs).static_order() if name in needs]
            except CycleError as error:
                cycle = error.args[1][::-1]
                message = "these facts need each other: " + " -> ".join(cycle)
                help = "read one of them from inputs instead"
                self.report.error(entries[cycle[0]].call.place, "fact-cycle", message, help)
                needs = {name: others for name, others in needs.items() if name not in cycle}

    def _fact(self, name: str, entry: FactEntry) -> Fact:
        tool = self.tool(entry.call.tool)
        if tool.kind != "read":
            message = f"the fact `{name}` is read with `{tool.name}`, which is an effect"
            raise Mistake("fact-needs-read", message, "use a tool marked `@read`, or listed under `reads:`")
        self._check_call(entry.call)
        in_scope, each = {**ALWAYS_IN_SCOPE, "args": None}, None
        if entry.for_each:
            each = Each(name=entry.for_each[0], of=self.analyse(entry.for_each[1], in_scope))
            in_scope[each.name] = self.item_schema(each.of)
        return Fact(
            name=name,
            tool=tool.name,
            args={argument: self.analyse(code, in_scope) for argument, code in entry.call.args.items()},
            for_each=each,
            fresh=entry.fresh,
            private=entry.private,
            sensitive=entry.sensitive,
        )

    def item_schema(self, collection: Expr) -> JsonObject | None:
        """Known where the collection is simply a fact."""
        schema = self.schema(collection.source) if collection.source in self.facts else None
        if not schema or not isinstance(schema.get("items"), dict):
            return None
        return {**schema["items"], "$defs": schema.get("$defs", {})}

    def _check_tool_names(self) -> None:
        vocabulary = self.vocabulary
        calls = [call for phrase in vocabulary.steps.phrases.values() for call in phrase.meaning or ()]
        calls += [p.meaning.closing for p in vocabulary.conditions.phrases.values() if p.meaning and p.meaning.closing]
        for call in calls:
            with self.report.at(call.place):
                self._check_call(call)
        for phrase in vocabulary.actions.phrases.values():
            for name, place in phrase.meaning.tools.items() if phrase.meaning else ():
                with self.report.at(place):
                    self.tool(name)

    def _check_declarations(self, tool: ToolSpec, place: Place) -> None:
        for keyword, names in (("changes", tool.changes or ()), ("predicts", tool.predicts)):
            for name in names:
                if name not in self.vocabulary.facts:
                    message = f"`{tool.name}` says that it {keyword} {quote(name)}, which is not a fact"
                    help = suggest(name, self.vocabulary.facts, "add it under `facts:` in remit.yaml")
                    self.report.error(place, "unknown-fact", message, help)
                elif tool.changes is not None and name not in tool.changes:
                    message = f"`{tool.name}` predicts `{name}` but says that it does not change it"
                    self.report.error(place, "bad-declaration", message, f"add `{name}` to its `changes`")
        if tool.resource is not None:
            try:
                analyse(tool.resource, facts={}, variables={"args": tool.parameters})
            except ExpressionError as error:
                message = f"in the `resource` of `{tool.name}`: {error.message}"
                self.report.error(place, "bad-expression", message, error.help)
        for name, source in tool.predicts.items():
            with self.report.at(place):
                try:
                    predicted = self.analyse(Code(source), {**ALWAYS_IN_SCOPE, "args": tool.parameters})
                except Mistake as mistake:
                    mistake.message = f"in what `{tool.name}` predicts for `{name}`: {mistake.message}"
                    raise
                self.predictions.setdefault(tool.name, {})[name] = predicted

    def check_phrases(self) -> Report:
        """Checks the CEL of every phrase, used or not, as far as that can be done without a spec."""
        report, vocabulary = Report(), self.vocabulary

        def check(phrase: Phrase[Any], codes: Iterable[Code], variables: Variables) -> None:
            bound = dict.fromkeys(placeholder.name for placeholder in phrase.placeholders)
            for code in codes:
                with report.at(phrase.place):
                    self.analyse(code, {**ALWAYS_IN_SCOPE, **variables}, bound)

        for condition in vocabulary.conditions.phrases.values():
            if entry := condition.meaning:
                # Any other name may be the variable of a `For each`.
                free = {path[0] for path in entry.check.paths()} - vocabulary.facts.keys()
                check(condition, [entry.check], dict.fromkeys(sorted(free)))
                check(condition, entry.closing.args.values() if entry.closing else (), {})
        for action in vocabulary.actions.phrases.values():
            if action.meaning and action.meaning.when and action.meaning.tools.keys() <= self.tools.keys():
                with report.at(action.place):
                    tools = [self.tool(name, place) for name, place in action.meaning.tools.items()]
                    check(action, [action.meaning.when], rule_variables(tools))
        for code in vocabulary.people.values():
            assert code.place is not None
            with report.at(code.place):
                self.analyse(code, {**ALWAYS_IN_SCOPE, "args": None, "history": None})
        for step in vocabulary.steps.phrases.values():
            check(step, [code for call in step.meaning or () for code in call.args.values()], {})
        return report


def rule_variables(tools: Sequence[ToolSpec]) -> Variables:
    """What only a permission can see. For several tools, `args` has any name that one of them has."""
    if len(tools) == 1:
        return {"args": tools[0].parameters, "history": None}
    names: JsonObject = {name: {} for tool in tools for name in tool.parameters.get("properties", {})}
    is_open = any(tool.parameters.get("additionalProperties", "properties" not in tool.parameters) for tool in tools)
    return {"args": {"type": "object", "properties": names, "additionalProperties": is_open}, "history": None}


def expressions_of(fact: Fact) -> list[Expr]:
    others = (fact.for_each and fact.for_each.of, fact.as_of, fact.agrees)
    return [*fact.args.values(), *(expr for expr in others if expr)]
