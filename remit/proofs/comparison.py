"""Compares two versions of a contract, and of each spec below it.

A change is harmless if a run of the new version does what a run of the old one could have done, until it is denied,
asks someone or ends. Each `compare_` module lists the changes to its fields for which that is proved, and reports all
others as wider or unknown.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from remit.model.contract import Contract
from remit.proofs import (
    compare_branches,
    compare_calls,
    compare_cleanup,
    compare_conditions,
    compare_data,
    compare_declarations,
    compare_fields,
    compare_guidance,
    compare_responses,
    compare_results,
    compare_rules,
    compare_sequels,
    compare_steps,
)
from remit.proofs.compare_checks import Checks
from remit.proofs.difference import Finding
from remit.proofs.world import Place

Family = Mapping[str, Contract]


def findings(old: Contract, new: Contract, old_family: Family, new_family: Family) -> Iterator[Finding]:
    if old.is_rules and new.is_rules:
        yield from compare_rules.findings(old, new, new_family)
        return
    yield from _of_one(old, new, (), old, old_family, new_family)
    was, members = old.family(old_family), new.family(new_family)
    pinned = {callee.spec: callee.edition for member in was for callee in member.callees}
    below = {member.name: {each.name for each in member.family(new_family)[1:]} for member in members}
    for name, edition in {callee.spec: callee.edition for member in members for callee in member.callees}.items():
        if pinned.get(name, edition) == edition:
            continue  # if it is new here, so is the step that runs it
        if name not in old_family or name not in new_family:
            yield Finding("unknown", f"`{name}`, which it runs, has changed")
            continue
        above = [member for member in members if name in below[member.name]]
        for finding in _of_one(old_family[name], new_family[name], above, old, old_family, new_family):
            yield replace(finding, text=f"in `{name}`, {finding.text}")


def _of_one(
    old: Contract, new: Contract, above: Sequence[Contract], old_top: Contract, old_family: Family, new_family: Family
) -> list[Finding]:
    """`above` has every spec of the process that runs this one, directly or not."""
    after = Place.entry(new)
    before, family, is_child = after.under(old), new.family(new_family), bool(above)
    is_whole = all(callee.spec in new_family for member in family for callee in member.callees)
    below = [(old_family.get(child.name, child), child) for child in family[1:]] if is_whole else None
    checks = Checks(above, family)
    found = [
        *compare_calls.findings(old, new, below),
        *compare_conditions.findings(before, after, checks),
        *checks.findings(old, new),
        *compare_responses.findings(before, after, is_child=is_child),
        *compare_declarations.findings(old, new, family),
        *compare_data.findings(before, after, is_child=is_child),
        *compare_steps.findings(before, after),
        *compare_branches.of_guards(old, new, above),
        *compare_results.findings(old, new),
        *compare_guidance.findings(old, new),
        *compare_fields.findings(old, new),
    ]
    process = old_top.family(old_family)
    return [
        *found,
        *compare_sequels.findings(found, family, above, process),
        *compare_branches.findings(found, process),
        *compare_cleanup.findings(found, old, family, above, new_family),
    ]
