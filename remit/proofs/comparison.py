"""Compares two versions of a contract, and of each spec below it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from remit.model.contract import Contract
from remit.model.tools import ToolSpec
from remit.proofs import compare_calls, compare_conditions, compare_declarations, compare_steps
from remit.proofs.difference import Finding
from remit.proofs.world import Place


class Comparison:
    def __init__(self, old_family: Mapping[str, Contract], new_family: Mapping[str, Contract]) -> None:
        self.old_family, self.new_family = old_family, new_family
        self._compared: set[tuple[str, str]] = set()

    def findings(self, old: Contract, new: Contract) -> Iterator[Finding]:
        after = Place.entry(new)
        before = after.under(old)
        yield from compare_calls.findings(old, new, self._used_below(old, new))
        yield from compare_conditions.findings(before, after)
        yield from compare_declarations.findings(old, new)
        yield from compare_steps.findings(before, after)
        was, now = ({callee.spec: callee.version for callee in each.callees} for each in (old, new))
        for name, version in now.items():
            if was.get(name, version) != version:
                yield from self._child(name)

    def _child(self, name: str) -> Iterator[Finding]:
        old, new = self.old_family.get(name), self.new_family.get(name)
        if old is None or new is None:
            yield Finding("unknown", f"`{name}`, which it runs, has changed")
        elif (old.version, new.version) not in self._compared:
            self._compared.add((old.version, new.version))
            for finding in self.findings(old, new):
                yield replace(finding, text=f"in `{name}`, {finding.text}")
            if compare_conditions.outputs_differ(old, new):
                yield Finding("unknown", f"`{name}` hands other outputs to the spec that runs it")

    def _used_below(self, old: Contract, new: Contract) -> dict[str, ToolSpec]:
        """The tools whose calls by a child this contract restricts."""
        family = new.family(self.new_family)
        if any(callee.spec not in self.new_family for member in family for callee in member.callees):
            unseen = {name: ToolSpec(name=name, kind="effect", parameters={}) for name in old.predictions}
            return unseen | old.tools | new.tools
        return {name: tool for child in family[1:] for name, tool in child.tools.items()}
