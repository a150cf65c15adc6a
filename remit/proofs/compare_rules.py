"""How two versions of the organisation's rules compare. No executor reads them, so their prose does not count."""

from collections.abc import Iterator, Mapping

from remit.model.contract import Contract
from remit.proofs import compare_calls, compare_cleanup, compare_data, compare_fields, compare_sequels
from remit.proofs.compare_declarations import BUDGETS, alarms
from remit.proofs.compare_fields import meaning
from remit.proofs.difference import Finding, Way, by_length, changed


def findings(old: Contract, new: Contract, bound: Mapping[str, Contract]) -> list[Finding]:
    """`bound` has the specs that they will bind, by name."""
    found = [
        *_file(old, new),
        *compare_calls.of_every_run(old, new),
        *_budgets(old, new),
        *alarms(old, new),
        *_readings(old, new),
        *compare_data.people(old, new),
        *compare_fields.findings(old, new),
    ]
    return [*found, *compare_sequels.findings(found, [new], (), [old]), *compare_cleanup.of_rules(found, bound)]


def _file(old: Contract, new: Contract) -> Iterator[Finding]:
    yield from changed("`rules`", old.file or None, new.file or None, "unknown" if old.file else "narrower")
    if old.file and new.file:
        yield from changed("`timezone`", old.timezone, new.timezone, "unknown")


def _budgets(old: Contract, new: Contract) -> Iterator[Finding]:
    """One that is not stated binds nobody."""
    for name, words in BUDGETS.items():
        was, now = (getattr(one.budgets, name) if name in one.budgets.stated else None for one in (old, new))
        # A spec may go on after a request expires, past a person who would have said no.
        less: Way = "unknown" if name in ("approval_seconds", "question_seconds") else "narrower"
        yield from changed(words, was, now, by_length(was, now, "wider", less))


def _readings(old: Contract, new: Contract) -> Iterator[Finding]:
    """What both versions read must be read alike, or the same rule could match other calls."""
    before, after = (
        {
            **{f"the fact `{name}`": fact for name, fact in one.facts.items()},
            **{f"the input `{given.name}`": given.type for given in one.inputs},
            **{f"the schema of `{name}`": tool.parameters for name, tool in one.tools.items()},
        }
        for one in (old, new)
    )
    for what in sorted(before.keys() & after.keys()):
        if meaning(before[what]) != meaning(after[what]):
            yield Finding("unknown", f"{what} has changed")
