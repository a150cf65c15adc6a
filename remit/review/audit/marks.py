"""The marked values of a tree of runs, and recognising them wherever they are echoed."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from remit.gate import parse_inputs
from remit.ledger import Db, auditing, contracts, requests, runs, turns
from remit.ledger.parts import DATA, ERASED, MARK, REFERENCE, Piece, Rewriter, canonical
from remit.ledger.requests import Request
from remit.model.base import Json, JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Contract
from remit.model.steps import Work, callees_of
from remit.review.audit.chain import Chain

SHORT = 4  # characters; a shorter text is an echo only as a word of its own
OPENING = 32  # characters by which a long text is known, since messages quote only its start


class Marks(Rewriter):
    """Rewrites a body with ERASED for each datum that is, or echoes, a marked value."""

    def __init__(self, family: Iterable[Contract]) -> None:
        self.family = list(family)
        self._arguments: defaultdict[str, set[str]] = defaultdict(set)
        self._facts = {fact.name for one in self.family for fact in one.facts.values() if fact.sensitive}
        self._names: set[str] = set()  # the contracts' own, which are no secret
        for contract in self.family:
            self._names |= {*contract.tools, *contract.facts}
            self._names |= {given.name for given in contract.inputs} | {output.name for output in contract.outputs}
            for tool in contract.tools.values():
                self._arguments[tool.name] |= set(tool.sensitive)
                self._names |= set(tool.parameters.get("properties", ()))
        self._exact: set[str] = set()
        self._texts: set[str] = set()
        self._words: set[str] = set()

    @property
    def declared(self) -> bool:
        return bool(self._facts) or any(self._arguments.values())

    def collect(self, body: Json) -> None:
        if isinstance(body, list):
            for item in body:
                self.collect(item)
        elif isinstance(body, dict):
            for value in self._marked_in(body):
                self._add(value)
            self.collect([item for name, item in body.items() if name not in DATA and name not in ("args", "inputs")])

    def collect_inputs(self, contract: Contract, inputs: JsonObject) -> None:
        """Those that the spec passes to a marked argument count even if the run never got that far."""
        calls: list[tuple[str, Mapping[str, Expr]]] = [(fact.tool, fact.args) for fact in contract.facts.values()]
        calls += [(c.tool, c.args) for step in contract.steps if isinstance(step, Work) for c in step.calls or ()]
        for tool, args in calls:
            for expr in (args[name] for name in self._arguments[tool] & args.keys() if not args[name].facts):
                for name in expr.inputs:
                    self._add(inputs.get(name))

    def collect_answers(self, contract: Contract, asked: Iterable[Request]) -> None:
        """An answer may spell an input in another way, as `$4,000` does 4000."""
        for request in asked:
            if request.input and request.answer not in (None, ERASED):
                typed = parse_inputs(contract, {request.input: request.answer}, partial=True)[request.input]
                if self.datum(typed) == ERASED:
                    self._add(request.answer)

    def hide_exactly(self, value: Json) -> None:
        self._exact.add(canonical(value))

    def hidden(self, chain: Chain) -> list[str]:
        """The digests of the pieces that must go."""
        texts = [entry.body for entry in chain.entries] + [p.text for p in chain.pieces.values() if MARK in p.text]
        parts = {digest for text in texts for form, digest in REFERENCE.findall(text) if form != "value"}
        return sorted(digest for digest, piece in chain.pieces.items() if self._hides(piece, is_part=digest in parts))

    def datum(self, value: Json) -> Json:
        return ERASED if canonical(value) in self._exact or any(map(self._echoes, _leaves(value, keys=True))) else value

    def named(self, data: JsonObject) -> Json:
        return ERASED if any(map(self._echoes, data)) else data

    def _hides(self, piece: Piece, *, is_part: bool) -> bool:
        value = json.loads(piece.text)
        if is_part:
            return isinstance(value, dict) and self.named(value) is not value
        return self.datum(value) is not value

    def _marked_in(self, body: JsonObject) -> Iterator[Json]:
        tool = body.get("tool")
        if isinstance(tool, str) and (marked := self._arguments.get(tool)):
            args = body.get("args")
            for one in args if isinstance(args, list) else [args]:
                if isinstance(one, dict):
                    # A misspelt name may have been meant for a marked argument.
                    yield from (value for name, value in one.items() if name in marked or name not in self._names)
                else:
                    yield one
        if isinstance(edited := body.get("edited"), dict):
            yield from (edited.get(name) for marked in self._arguments.values() for name in marked)
        if isinstance(facts := body.get("facts"), dict):
            yield from (facts[name]["value"] for name in self._facts & facts.keys())
        if isinstance(evidence := body.get("evidence"), dict):
            yield from (evidence[name] for name in self._facts & evidence.keys())

    def _add(self, value: Json) -> None:
        if value in (None, "", [], {}, ERASED) or canonical(value) in self._exact:
            return
        self.hide_exactly(value)
        for leaf in _leaves(value, keys=False):
            text = leaf.strip()[:OPENING] if isinstance(leaf, str) else _digits(leaf)
            if isinstance(leaf, str) and len(text) >= SHORT:
                spellings = (text, json.dumps(text)[1:-1], json.dumps(text, ensure_ascii=False)[1:-1], repr(text)[1:-1])
                self._texts |= {spelling.casefold() for spelling in spellings}
            elif text:
                self._words.add(text.casefold())

    def _echoes(self, leaf: str | float) -> bool:
        if leaf in self._names or leaf == ERASED:
            return False
        text = leaf.casefold() if isinstance(leaf, str) else _digits(leaf)
        return any(known in text for known in self._texts) or any(
            word in text and re.search(rf"(?<![\w.]){re.escape(word)}(\.0+)?(?!\w|\.\d)", text) for word in self._words
        )


def marks_of(db: Db, root_id: str) -> tuple[Marks, list[Chain]]:
    """With the chains of the whole tree."""
    members = [run for run_id in auditing.members(db, root_id) if (run := runs.get(db, run_id))]
    editions = list({run.edition for run in members})
    family = {}
    for edition in editions:
        family[edition] = contracts.get(db, edition)
        editions += {callee.edition for step in family[edition].steps for callee in callees_of(step)} - set(editions)
    marks, chains = Marks(family.values()), [Chain.load(db, run.id, run.head) for run in members]
    for run, chain in zip(members, chains, strict=True) if marks.declared else ():
        marks.collect([event.body for event in chain.events])
        marks.collect([turn.proposal.model_dump(mode="json") for turn in turns.after(db, run.id, 0)])
        for inputs in (run.inputs, *(event.body["inputs"] for event in chain.of_kind("admitted", "amend"))):
            marks.collect_inputs(family[run.edition], inputs)
        # An approval's digest has no salt, so a guess at the arguments could be tested against it.
        for digest in filter(None, (event.body["digest"] for event in chain.of_kind("request"))):
            marks.hide_exactly(digest)
    for run in members if marks.declared else ():
        marks.collect_answers(family[run.edition], requests.of_run(db, run.id))
    return marks, chains


def _leaves(value: Json, *, keys: bool) -> Iterator[str | float]:
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            waiting += [*item.values(), *(item if keys else ())]
        elif isinstance(item, list):
            waiting += item
        elif item is not None and not isinstance(item, bool):
            yield item


def _digits(number: float) -> str:
    return repr(number).removesuffix(".0")
