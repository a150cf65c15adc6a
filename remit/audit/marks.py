"""The marked values of a tree of runs, and recognising them wherever they are echoed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal

from remit.audit.chain import Chain, Seen, typed_answer, values_of_tree
from remit.audit.echoes import Echoes, leaves
from remit.ledger import Db, auditing, contracts, requests, runs, sensitive_readings, turns
from remit.ledger.parts import DATA, DATA_FORMS, ERASED, REFERENCE, Rewriter, canonical, named_within
from remit.ledger.requests import Request
from remit.ledger.run_ids import top_of
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr, Fact
from remit.model.contract import Contract
from remit.model.steps import CallTemplate


class Marks(Rewriter):
    """Rewrites a body with `instead` for each datum that is, or echoes, a marked value."""

    def __init__(self, family: Mapping[str, Contract], instead: str = ERASED) -> None:
        self._instead = instead
        self._by_edition = family
        sensitive = [fact for contract in family.values() for fact in contract.facts.values() if fact.sensitive]
        self._facts = {fact.name for fact in sensitive}
        self._reads = {fact.tool for fact in sensitive}
        self._exact: set[str] = set()
        self._known = Echoes()
        self._collected: dict[int, Json] = {}  # by identity, since bodies share what they repeat
        self._added: dict[int, Json] = {}
        self._names: set[str] = set()  # the contracts' own, which are no secret
        self._arguments: defaultdict[str, set[str]] = defaultdict(set)
        self._derived: defaultdict[str, set[str]] = defaultdict(set)  # arguments, by tool
        self._inputs: defaultdict[str, set[str]] = defaultdict(set)  # by spec, as are the outputs
        self._outputs: defaultdict[str, set[str]] = defaultdict(set)
        for contract in family.values():
            self._names |= {*contract.tools, *contract.facts}
            self._names |= {given.name for given in contract.inputs} | {output.name for output in contract.outputs}
            self._names |= {result.name for result in contract.results}
            for tool in contract.tools.values():
                self._arguments[tool.name] |= set(tool.sensitive)
                self._names |= set(tool.parameters.get("properties", ()))
            self._follow(contract)

    @property
    def declared(self) -> bool:
        return bool(self._facts) or any(self._arguments.values())

    def collect(self, bodies: Iterable[Json]) -> None:
        for body in bodies:
            if id(body) in self._collected or not isinstance(body, list | dict):
                continue
            self._collected[id(body)] = body
            if isinstance(body, list):
                self.collect(body)
                continue
            for value in self._marked_in(body):
                self.add(value)
            self.collect(item for name, item in body.items() if name not in DATA and name not in ("args", "inputs"))

    def collect_inputs(self, contract: Contract, inputs: JsonObject) -> None:
        """Those that the spec passes to a marked argument count even if the run never got that far."""
        for name in self._inputs[contract.name] | self._bound_for_marks(contract):
            self.add(inputs.get(name))

    def collect_results(self, contract: Contract, bodies: Iterable[Json]) -> None:
        """Likewise, with the answer in which a person typed them."""
        marked = self._bound_for_marks(contract, "results")
        for body in bodies:
            results = body.get("proposal", body).get("results")
            for name, value in results.items() if isinstance(results, dict) else ():
                if name in marked or self.datum(value) is not value:
                    self.add(value)
                    if body.get("text"):
                        self.hide_exactly(body["text"])

    def collect_outputs(self, contract: Contract, outputs: JsonObject) -> None:
        for name in self._outputs[contract.name]:
            self.add(outputs.get(name))

    def collect_answers(self, contract: Contract, asked: Iterable[Request]) -> None:
        """An answer may spell an input in another way, as `$4,000` does 4000."""
        for request in asked:
            if request.input and request.answer not in (None, ERASED):
                typed = typed_answer(contract, request.input, request.answer)
                if typed is None or self.datum(typed) in (self._instead, ERASED):
                    self.add(request.answer)

    def add(self, value: Json) -> None:
        if id(value) in self._added or value in (None, "", [], {}, ERASED):
            return
        self._added[id(value)] = value
        if canonical(value) not in self._exact:
            self.hide_exactly(value)
            self._known.add(value)

    def hide_exactly(self, value: Json) -> None:
        self._exact.add(canonical(value))

    def hidden(self, chains: Sequence[Chain]) -> dict[str, list[str]]:
        """The digests of the data that must go, each under the first run that names it."""
        seen = Seen()
        return {chain.run_id: sorted(self._hidden_in(chain, seen)) for chain in chains}

    def datum(self, value: Json) -> Json:
        is_hidden = canonical(value) in self._exact or any(map(self._echoes, leaves(value, keys=True)))
        return self._instead if is_hidden else value

    def named(self, data: JsonObject) -> Json:
        return self._instead if any(map(self._echoes, data)) else data

    def _hidden_in(self, chain: Chain, seen: Seen) -> Iterator[str]:
        values, met = chain.pieces, seen.of(chain)
        named = [reference for entry in chain.entries for reference in REFERENCE.findall(entry.body)]
        for form, digest in named:
            if (form, digest) in met or digest not in values:
                continue
            met.add((form, digest))
            is_datum, found = form in DATA_FORMS, values.resolve(form, digest).value
            if is_datum and self.datum(found) is not found:
                yield digest
            elif not is_datum:
                named += named_within(form, values[digest])
                if form == "part" and self.named(found) is not found:
                    yield digest

    def _marked_in(self, body: JsonObject) -> Iterator[Json]:
        if isinstance(tool := body.get("tool"), str):
            marked, args = self._arguments.get(tool), body.get("args")
            for one in args if isinstance(args, list) else [args]:
                if isinstance(one, dict):
                    yield from (one.get(name) for name in self._derived.get(tool, ()))
                if marked and isinstance(one, dict):
                    # A misspelt name may have been meant for a marked argument.
                    yield from (value for name, value in one.items() if name in marked or name not in self._names)
                elif marked:
                    yield one
            if tool in self._reads:  # an executor's own read of the same
                yield body.get("result")
        if isinstance(edited := body.get("edited"), dict):
            yield from (edited.get(name) for marked in self._arguments.values() for name in marked)
        if isinstance(facts := body.get("facts"), dict):
            yield from (facts[name]["value"] for name in self._facts & facts.keys())
        if isinstance(evidence := body.get("evidence"), dict):
            yield from (evidence[name] for name in self._facts & evidence.keys())

    def _echoes(self, leaf: str | float) -> bool:
        return leaf not in self._names and leaf != ERASED and self._known.found_in(leaf)

    def _bound_for_marks(self, contract: Contract, part: Literal["inputs", "results"] = "inputs") -> set[str]:
        passed = [
            call.args[name] for call in _calls(contract) for name in self._arguments[call.tool] & call.args.keys()
        ]
        for callee in contract.callees:
            wanted = self._bound_for_marks(self._by_edition[callee.edition])
            passed += [callee.inputs[name] for name in wanted & callee.inputs.keys()]
        return {name for expr in passed if not expr.facts for name in getattr(expr, part)}

    def _follow(self, contract: Contract) -> None:
        """Marks what the contract works out from a sensitive fact, which need not look like it any more."""

        def derived(expressions: Mapping[str, Expr]) -> set[str]:
            return {name for name, expr in expressions.items() if self._facts.intersection(expr.facts)}

        for call in _calls(contract):
            self._derived[call.tool] |= derived(call.args)
        for callee in contract.callees:
            self._inputs[callee.spec] |= derived(callee.inputs)
        self._outputs[contract.name] |= derived({output.name: output.value for output in contract.outputs})


def _calls(contract: Contract) -> list[Fact | CallTemplate]:
    """Everything that gives a tool its arguments by expressions."""
    return [*contract.facts.values(), *contract.planned_calls, *filter(None, (goal.closing for goal in contract.goals))]


def marks_of(db: Db, root_id: str, instead: str = ERASED) -> tuple[Marks, list[Chain]]:
    """With the chains of the whole tree, in each of its tries, since one takes values over from another."""
    tops = [top.id for top in auditing.tries(db, root_id)]
    members = [run for top in tops for run_id in auditing.members(db, top) if (run := runs.get(db, run_id))]
    shared = {top: values_of_tree(db, top) for top in tops}
    chains = [Chain.load(db, run.id, run.head, shared[top_of(run.id)]) for run in members]
    readings = [value for top in tops for value in sensitive_readings.of_tree(db, top)]
    # The organisation's rules may have read a marked fact, and only the record says which of them had a say.
    ruling = (edition for chain in chains for edition in chain.editions) if readings else ()
    own = {
        run.id: [*(body["before"]["edition"] for body in chain.bodies("migration")), run.edition]
        for run, chain in zip(members, chains, strict=True)
    }
    editions = list({*(edition for had in own.values() for edition in had), *ruling})
    family = {}
    for edition in editions:
        family[edition] = contracts.get(db, edition)
        editions += {callee.edition for callee in family[edition].callees} - set(editions)
    marks = Marks(family, instead)
    for value in readings:
        marks.add(value)
    for run, chain in zip(members, chains, strict=True) if marks.declared else ():
        marks.collect(chain.bodies())
        marks.collect(body["args"] for body in chain.bodies("batch"))
        marks.collect(turn.proposal.model_dump(mode="json") for turn in turns.after(db, run.id, 0))
        given = (body["inputs"] for body in chain.bodies("admitted", "amend", "migration"))
        for edition, inputs in product(own[run.id], (run.inputs, *given)):
            marks.collect_inputs(family[edition], inputs)
        marks.collect_results(family[run.edition], chain.bodies("proposal", "person", "results"))
        marks.collect_outputs(family[run.edition], run.outputs or {})
        # An approval's digest has no salt, so a guess at the arguments could be tested against it.
        for digest in filter(None, (body["digest"] for body in chain.bodies("request"))):
            marks.hide_exactly(digest)
    for run in members if marks.declared else ():
        for edition in own[run.id]:
            declared = {one.name for one in family[edition].inputs}
            marks.collect_answers(
                family[edition], (one for one in requests.of_run(db, run.id) if one.input in declared)
            )
    return marks, chains
