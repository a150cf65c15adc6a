"""Comparing two versions of a spec, with every example confirmed by the gate."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal

from remit.gate import decide, restrict
from remit.language.rules_file import no_rules
from remit.model.base import JsonObject
from remit.model.conditions import Observation
from remit.model.contract import Contract
from remit.model.decisions import Call, Context, Decision
from remit.model.settings import Settings
from remit.model.tools import ToolSpec
from remit.proofs import Difference, compare

NEW = Difference(authority="wider", goals="same", changes=("Wider: the spec is new.",))
REMOVED = Difference(authority="narrower", goals="same", changes=("Narrower: the spec is gone.",))
OUTCOMES = {"deny": "denied", "escalate": "put to a person", "allow": "allowed"}
CIRCUMSTANCES = ("inputs", "facts", "old_facts", "used", "now", "principal", "history", "steps", "results")


def difference(old: Sequence[Contract], new: Sequence[Contract]) -> Difference:
    """Each is a contract and then the specs below it."""
    before, after = ({contract.name: contract for contract in family[1:]} for family in (old, new))
    found = compare(old[0], new[0], before, after)

    def is_confirmed(example: JsonObject) -> bool:
        name = example["spec"]
        was, now = (old[0], new[0]) if name == new[0].name else (before[name], after[name])
        decisions = decisions_on(example, was, now)
        return [each.decision for each in decisions] == [example["old"], example["new"]] and is_lighter(*decisions)

    confirmed, changes = tuple(filter(is_confirmed, found.examples)), found.changes
    shown = [each["args"] for each in confirmed]
    for args in (each["args"] for each in found.examples if each["args"] not in shown):
        changes = tuple(change.replace(f", such as {_json(args)}", "") for change in changes)
    return found.model_copy(update={"examples": confirmed, "changes": changes})


def of_rules(old: Contract | None, new: Contract | None, bound: Sequence[Contract] = ()) -> Difference:
    """Of the organisation's rules. None stands for a project that has none. `bound` has its specs."""
    return difference([old or no_rules(new.name if new else "")], [new or no_rules(old.name if old else ""), *bound])


def decisions_on(example: JsonObject, old: Contract, new: Contract) -> tuple[Decision, Decision]:
    """What the gate says to the example under each version."""
    old_facts = example["old_facts" if "old_facts" in example else "facts"]
    return _decide(old, example, old_facts), _decide(new, example, example["facts"])


def is_lighter(old: Decision, new: Decision) -> bool:
    if "deny" in (old.decision, new.decision):
        return new.decision != "deny"
    counts = {approver.role: approver.count for approver in new.approvers}
    return any(counts.get(approver.role, 0) < approver.count for approver in old.approvers)


def _decide(contract: Contract, example: JsonObject, values: JsonObject) -> Decision:
    now = datetime.fromisoformat(example["now"]) if "now" in example else datetime.now(UTC)
    used = example.get("used", {})
    context = Context(
        inputs=example["inputs"],
        now=now,
        principal=example.get("principal", ""),
        history=[entry if isinstance(entry, dict) else {} for entry in example.get("history", ())],
        steps={int(key): value for key, value in example.get("steps", {}).items() if key.isdecimal()},
        results=example.get("results", {}),
        closing=example.get("closing", False),
        usage={index: Decimal(repr(used.get(limit.text, 0))) for index, limit in enumerate(contract.limits)},
    )
    facts = {name: Observation(value=value, tool="", at=now) for name, value in values.items()}
    tool, args = example["tool"], example["args"]
    if example.get("by_a_child") or contract.is_rules:
        allowed = Decision(tool=tool, args=args, decision="allow", because=())
        return restrict(contract, allowed, ToolSpec(name=tool, kind="effect", parameters={}), facts, context)
    return decide(contract, Call(tool=tool, args=args), facts, context)


def with_roles(found: Difference, family: Sequence[Contract], old: Settings, new: Settings) -> Difference:
    """Adds what no contract holds: who has joined a role that the specs name, and which triggers start the first."""
    changes = []
    named = {role for contract in family for role in contract.roles_named}
    for role in sorted(named & old.roles.keys() & new.roles.keys()):
        was, now = old.roles[role], new.roles[role]
        if joined := sorted(set(now.members) - set(was.members)):
            changes.append(f"Wider: the role `{role}` now includes {', '.join(joined)}.")
        if now.fallback not in (None, was.fallback):
            changes.append(f"Wider: `{now.fallback}` may now decide in place of `{role}`.")
    for name, trigger in new.triggers_of(family[0].name).items() if family else ():
        if trigger != old.triggers.get(name):
            how = "has changed" if name in old.triggers else "is new"
            changes.append(f"Wider: the trigger `{name}`, which starts it, {how}.")
    return found.model_copy(update={"authority": "wider", "changes": (*changes, *found.changes)}) if changes else found


def as_text(name: str, found: Difference) -> str:
    lines = [f"{name}: authority {found.authority}, goals {found.goals}", *(f"  {each}" for each in found.changes)]
    for example in found.examples:
        first, *rest = _example(example)
        lines += [f"  Example: {first}", *(f"    {line}" for line in rest)]
    return "\n".join(lines)


def as_markdown(differences: Mapping[str, Difference]) -> str:
    if not differences:
        return "No spec has changed in meaning."
    lines = ["| Spec | Authority | Goals |", "|---|---|---|"]
    for name, found in differences.items():
        verdicts = (
            f"**{each}**" if each in ("wider", "weaker", "unknown") else each for each in (found.authority, found.goals)
        )
        lines.append(f"| {_escaped(name)} | {' | '.join(verdicts)} |")
    for name, found in differences.items():
        lines += ["", f"### {_escaped(name)}", ""]
        lines += [f"- {inline_markdown(each)}" for each in found.changes or ["No change."]]
        for example in found.examples:
            # An indented block has no closing mark that the text could imitate.
            lines += ["", "Example:", "", *(f"    {' '.join(line.splitlines())}" for line in _example(example))]
    return "\n".join(lines)


def _example(example: JsonObject) -> list[str]:
    caller = "a child's " if example.get("by_a_child") else "the closing " if example.get("closing") else ""
    now = "put to someone else, or to fewer people" if example["old"] == example["new"] else OUTCOMES[example["new"]]
    call = f"{caller}{example['tool']} {_json(example['args'])} was {OUTCOMES[example['old']]} and is {now}"
    return [call, *(f"{name}: {_json(example[name])}" for name in CIRCUMSTANCES if example.get(name))]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def inline_markdown(text: str) -> str:
    """Code spans stay; the rest is escaped, so that a spec's words can't become a link, an image or a mention."""
    parts = re.split(r"(?<!`)(`[^`]+`)(?!`)", " ".join(text.split()))
    return "".join(part if index % 2 else _escaped(part) for index, part in enumerate(parts))


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&!~$])", r"\\\1", re.sub(r"\s+", " ", text)).replace("@", "@\u200b")
