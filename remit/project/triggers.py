"""`triggers:` in remit.yaml, and whether each can start its spec."""

import re
from collections.abc import Iterator, Mapping
from typing import get_args

from remit.expressions import ExpressionError, analyse
from remit.language.mistakes import Mistake, Report, one_of, quote
from remit.language.strict_yaml import Node
from remit.language.words import key, straighten_code
from remit.model.contract import Contract
from remit.model.settings import Settings
from remit.model.triggers import Scheme, Trigger, principal_of

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}")
VARIABLE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")


def read_triggers(node: Node, report: Report) -> dict[str, Trigger]:
    triggers = {}
    for name, entry in node.entries().items():
        with report.at(entry.place):
            if not NAME.fullmatch(name):
                help = "it is part of an address, so use up to 40 letters, digits, _ and -"
                raise Mistake("bad-name", f"{quote(name)} can't be a trigger's name", help)
            triggers[name] = _trigger(entry)
    return triggers


def _trigger(node: Node) -> Trigger:
    fields = node.fields(("signed", "when", "spec", "id", "inputs", "wakes"), "signed")
    if ("wakes" in fields) == ("spec" in fields) or ("wakes" in fields and fields.keys() & {"id", "inputs"}):
        help = "give it `spec`, with any `id` and `inputs`; or give it only `wakes`"
        raise Mistake("bad-value", "a trigger either starts a run or wakes one", help)
    signed = fields["signed"].fields(("by", "secret"), "by", "secret")
    if (scheme := key(signed["by"].text())) not in get_args(Scheme):
        message = f"{quote(scheme)} is not a way of signing that Remit knows"
        raise Mistake("bad-value", message, one_of(scheme, get_args(Scheme)), signed["by"].place)
    if not (variable := VARIABLE.fullmatch(signed["secret"].text())):
        help = 'name its environment variable, like `secret: "${HOOK_SECRET}"`'
        raise Mistake("bad-value", "a secret does not belong in this file", help, signed["secret"].place)
    inputs = fields["inputs"].entries() if "inputs" in fields else {}
    named = {
        "scheme": scheme,
        "secret_variable": variable[1],
        "spec": fields["spec"].text() if "spec" in fields else None,
    }
    code = {name: _code(fields[name]) for name in ("when", "id", "wakes") if name in fields}
    return Trigger.model_validate({**named, **code, "inputs": {name: _code(value) for name, value in inputs.items()}})


def _code(node: Node) -> str:
    try:
        return analyse(straighten_code(node.text()), facts={}, variables={"body": None}).source
    except ExpressionError as error:
        raise Mistake("bad-expression", error.message, error.help, node.place) from None


def misfits(name: str, trigger: Trigger, contract: Contract, settings: Settings) -> Iterator[Mistake]:
    """Why every event would be refused."""
    declared: Mapping[str, str] = {one.name: one.presence for one in contract.inputs}
    for given in (given for given in trigger.inputs if given not in declared):
        yield Mistake("bad-trigger", f"`{contract.name}` has no input {quote(given)}", one_of(given, declared))
    for needed in (one for one, presence in declared.items() if presence == "required" and one not in trigger.inputs):
        yield Mistake("bad-trigger", f"`{contract.name}` needs the input `{needed}`", "add it under `inputs:`")
    members = {member.casefold() for role in contract.started_by for member in settings.members(role)}
    if contract.started_by and principal_of(name).casefold() not in members:
        help = f'add "{principal_of(name)}" to the members of {" or ".join(contract.started_by)}'
        yield Mistake("bad-trigger", f"`{contract.name}` has a `started_by` that this trigger is not in", help)
    if not contract.standalone:
        yield Mistake("bad-trigger", f"only a parent starts `{contract.name}`", "name a spec that runs it")
