"""Reads a scenario file: given these facts and calls, expect these decisions and this verdict."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

from remit.errors import UsageError
from remit.expressions import Failure
from remit.expressions.errors import Misfit
from remit.expressions.values import instant, moment
from remit.gate import parse_inputs
from remit.gate.results import parse_results
from remit.language.mistakes import Mistake, Place, Report, one_of, quote
from remit.language.strict_yaml import Node, read_yaml, typed_value
from remit.language.words import count, key, number
from remit.model.base import Json, JsonObject
from remit.model.conditions import Condition, Sentence
from remit.model.contract import Contract
from remit.model.decisions import Call, Context
from remit.model.turns import Judgement, ModelUse
from remit.project.files import read_text

LARGEST_FILE = 2 * 1024 * 1024
SHARED_KEYS = ("inputs", "results", "facts", "now", "as")
EXPECTATIONS = ("ready", "unmet", "calls", "verdict")
SCENARIO_KEYS = ("name", *SHARED_KEYS, "unreadable", "used", "steps", *EXPECTATIONS, "afterwards", "judged", "outputs")
CALL_KEYS = ("call", "args", "expect", "because", "approvers", "people", "approved", "result", "facts")
DECISIONS = ("allow", "deny", "escalate")
VERDICTS = ("verified", "provisional", "rejected", "escalated")

GivenFacts = dict[str, Json | Failure]


@dataclass(frozen=True)
class ExpectedCall:
    place: Place
    call: Call
    facts: GivenFacts  # as they are from this call on
    decision: str
    because: list[str]
    approvers: list[str] | None
    people: list[str] | None  # whom the facts name
    approved: bool
    result: Json


@dataclass(frozen=True)
class Scenario:
    name: str
    place: Place
    context: Context
    results: Collection[str]  # those that it speaks of, given or not
    facts: list[GivenFacts]  # the file's, then its own
    ready: bool
    unmet: Sentence | None
    calls: list[ExpectedCall]
    afterwards: GivenFacts
    judgements: dict[int, Judgement]
    verdict: str | None
    outputs: JsonObject


def entry_conditions(contract: Contract) -> tuple[Condition, ...]:
    """In the order in which a run checks them."""
    return (*contract.preconditions, *contract.assumptions, *contract.invariants)


def read_scenarios(path: Path, file: str, contract: Contract, report: Report) -> list[Scenario]:
    """Mistakes go to the report. `file` is the path as it is shown."""
    scenarios = []
    with report.at(Place(file, 1)):
        document = read_yaml(read_text(path, LARGEST_FILE), file, report)
        shared = document.fields((*SHARED_KEYS, "scenarios"), "scenarios")
        if not shared["scenarios"].items():
            raise shared["scenarios"].wrong("a list of scenarios", "add one, starting with `- name:`")
        for node in shared["scenarios"].items():
            with report.at(node.place):
                scenarios.append(_scenario(node, shared, contract))
    return scenarios


def _scenario(node: Node, shared: dict[str, Node], contract: Contract) -> Scenario:
    own, nothing = node.fields(SCENARIO_KEYS, "name"), Node(None, node.place)
    ready = "ready" in own and own["ready"].flag()
    if "ready" in own and ready == ("unmet" in own):
        raise own["ready"].wrong("`ready: true` or `unmet:`", "name the condition that fails under `unmet:` alone")
    if not any(own.get(name, nothing).value for name in EXPECTATIONS):
        raise Mistake("no-expectation", "this scenario expects nothing", "add `calls`, `verdict`, `ready` or `unmet`")
    for name in ("afterwards", "judged", "outputs"):
        if name in own and "verdict" not in own:
            raise Mistake("missing-key", f"`{name}` does nothing without `verdict`", "add `verdict:`", own[name].place)
    unreadable: GivenFacts = {
        _choice(item, contract.facts): Failure("the scenario says so")
        for item in own.get("unreadable", nothing).items()
    }
    conditions = entry_conditions(contract)
    outputs = own.get("outputs", nothing).fields([output.name for output in contract.outputs])
    return Scenario(
        name=own["name"].text(),
        place=node.place,
        context=_context(own, shared, contract, nothing),
        results={name for keys in (shared, own) for name in keys.get("results", nothing).entries()},
        facts=[*(_facts(keys.get("facts", nothing), contract) for keys in (shared, own)), unreadable],
        ready=ready,
        unmet=conditions[_which(own["unmet"].text(), own["unmet"], conditions)] if "unmet" in own else None,
        calls=[_call(item, contract) for item in own.get("calls", nothing).items()],
        afterwards=_facts(own.get("afterwards", nothing), contract),
        judgements=_judgements(own.get("judged", nothing), contract),
        verdict=_choice(own["verdict"], VERDICTS) if "verdict" in own else None,
        outputs={name: value.data(typed_value) for name, value in outputs.items()},
    )


def _context(own: dict[str, Node], shared: dict[str, Node], contract: Contract, nothing: Node) -> Context:
    keys = shared | own
    given = shared.get("inputs", nothing).entries() | own.get("inputs", nothing).entries()
    try:
        inputs = parse_inputs(contract, {name: value.data() for name, value in given.items()})
    except UsageError as error:
        raise Mistake("bad-input", error.message, error.help or "", keys.get("inputs", nothing).place) from None
    try:
        zone = ZoneInfo(contract.timezone)
        now = instant(moment(keys["now"].text(), zone)) if "now" in keys else datetime.now(UTC)
    except (Misfit, OverflowError):
        raise keys["now"].wrong("a time", "write it like 2026-03-31T14:00") from None
    return Context(
        inputs=inputs,
        results=_results(own, shared, contract, nothing),
        now=now,
        principal=keys["as"].text() if "as" in keys else "",
        steps={count(step): value.data(typed_value) for step, value in own.get("steps", nothing).entries().items()},
        usage={
            _which(words, used, contract.limits): Decimal(repr(number(used.text())))
            for words, used in own.get("used", nothing).entries().items()
        },
    )


def _results(own: dict[str, Node], shared: dict[str, Node], contract: Contract, nothing: Node) -> JsonObject:
    """One with no value was never given, unless it may be left out."""
    declared = {one.name: one for one in contract.results}
    results: JsonObject = {}
    for name, node in (
        shared.get("results", nothing).fields(declared) | own.get("results", nothing).fields(declared)
    ).items():
        if node.value is not None or declared[name].presence != "required":
            try:
                results |= parse_results(contract, [declared[name]], {name: node.data()})
            except UsageError as error:
                raise Mistake("bad-result", error.message, error.help or "", node.place) from None
    return results


def _facts(node: Node, contract: Contract) -> GivenFacts:
    return {name: value.data(typed_value) for name, value in node.fields(contract.facts).items()}


def _call(node: Node, contract: Contract) -> ExpectedCall:
    keys, nothing = node.fields(CALL_KEYS, "call", "expect"), Node(None, node.place)
    decision = _choice(keys["expect"], DECISIONS)
    for name in ("approved", "approvers", "people"):
        if name in keys and decision != "escalate":
            raise Mistake("bad-value", f"`{name}` belongs with `expect: escalate`", "remove it", keys[name].place)
    args = {name: value.data(typed_value) for name, value in keys.get("args", nothing).entries().items()}
    return ExpectedCall(
        place=node.place,
        call=Call(tool=keys["call"].text(), args=args),
        facts=_facts(keys.get("facts", nothing), contract),
        decision=decision,
        because=[item.text() for item in keys.get("because", nothing).items()],
        approvers=[item.text() for item in keys["approvers"].items()] if "approvers" in keys else None,
        people=[item.text() for item in keys["people"].items()] if "people" in keys else None,
        approved="approved" in keys and keys["approved"].flag(),
        result=keys.get("result", nothing).data(typed_value),
    )


def _judgements(node: Node, contract: Contract) -> dict[int, Judgement]:
    judged = [(position, goal) for position, goal in enumerate(contract.goals) if goal.condition is None]
    judgements = {}
    for words, answer in node.entries().items():
        position, goal = judged[_which(words, answer, [goal for _, goal in judged])]
        use = None if goal.judge else ModelUse(model="the scenario")  # a model's yes is only provisional
        judgements[position] = Judgement(met=answer.flag(), by="the scenario", use=use)
    return judgements


def _choice(node: Node, allowed: Collection[str]) -> str:
    if node.text() not in allowed:
        message = f"{quote(node.text())} does not belong here"
        raise Mistake("bad-value", message, one_of(node.text(), allowed), node.place)
    return node.text()


def _which(words: str, node: Node, sentences: Sequence[Sentence]) -> int:
    """The one sentence that has these words."""
    texts = [key(sentence.text) for sentence in sentences]
    found = (
        [texts.index(key(words))]
        if key(words) in texts
        else [at for at, text in enumerate(texts) if key(words) in text]
    )
    if len(found) != 1:
        message = f"{quote(words)} names {'several sentences' if found else 'no sentence that belongs here'}"
        raise Mistake("unknown-sentence", message, one_of(words, [one.text for one in sentences]), node.place)
    return found[0]
