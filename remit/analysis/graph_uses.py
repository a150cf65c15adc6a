"""Which specs use a spec, a fact or a tool."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from remit.model.contract import Contract

Kind = Literal["spec", "fact", "tool"]


@dataclass(frozen=True)
class Use:
    spec: str
    file: str
    kind: Kind  # of the thing used
    through: str | None = None  # the child that uses it, where the spec itself does not


def uses(name: str, contracts: Mapping[str, Contract]) -> list[Use]:
    """The specs that name it, then those that run one of them, nearest first."""
    parents: dict[str, list[Contract]] = {}
    for _, contract in sorted(contracts.items()):
        for callee in contract.callees:
            parents.setdefault(callee.spec, []).append(contract)
    found = [Use(spec, each.file, kind) for spec, each in sorted(contracts.items()) for kind in _named(each, name)]
    seen = {(use.spec, use.kind) for use in found}
    for use in found:  # grows as it is walked
        for parent in parents.get(use.spec, ()):
            if (parent.name, use.kind) not in seen:
                seen.add((parent.name, use.kind))
                found.append(Use(parent.name, parent.file, use.kind, through=use.spec))
    return found


def _named(contract: Contract, name: str) -> Iterator[Kind]:
    if any(callee.spec == name for callee in contract.callees):
        yield "spec"
    if name in contract.facts:
        yield "fact"
    if name in contract.tools:
        yield "tool"
