"""Contracts built by hand, for testing the pure layers without the compiler."""

from datetime import UTC, datetime

from remit.expressions import analyse, references
from remit.model.conditions import Condition, Fact, Observation
from remit.model.contract import Approver, Contract, Rule
from remit.model.decisions import Context
from remit.model.tools import ToolSpec

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
NOT_FACTS = {"args", "inputs", "now", "principal", "steps", "history", "item"}


def expr(source, **bound):
    """Every name but the run's own, and `item`, is taken to be a fact."""
    names = {path[0] for path in references(source)}
    facts = {name: Fact(name=name, tool="") for name in names - NOT_FACTS}
    return analyse(source, facts=facts, variables=dict.fromkeys(names), bound=bound)


def condition(source, guard=None):
    return Condition(text=source, check=expr(source), guard=guard and expr(guard))


def rule(kind, when=None, role=None, count=1, tool="pay"):
    approver = Approver(role=role, count=count) if role else None
    text = f"{kind} {tool} when {when}"
    return Rule(text=text, kind=kind, tools=(tool,), when=(expr(when),) if when else (), approver=approver)


def fact(name, tool="look", args=None, **details):
    return Fact(name=name, tool=tool, args={key: expr(source) for key, source in (args or {}).items()}, **details)


PAY = ToolSpec(
    name="pay",
    kind="effect",
    parameters={"type": "object", "properties": {"amount": {"type": "number"}, "to": {"type": "string"}}},
)
LOOK = ToolSpec(name="look", kind="read", parameters={"type": "object", "properties": {"id": {"type": "integer"}}})


def contract(*rules, facts=(), tools=(PAY, LOOK), name="spec", **parts):
    return Contract(
        name=name,
        version="1",
        rules=rules,
        facts={one.name: one for one in facts},
        tools={tool.name: tool for tool in tools},
        **parts,
    )


def context(**parts):
    return Context(**{"now": NOW, **parts})


def observed(**values):
    """An exception stands for a fact that could not be read."""
    return {
        name: Observation(tool="look", at=NOW, **{"error": str(v)} if isinstance(v, Exception) else {"value": v})
        for name, v in values.items()
    }
