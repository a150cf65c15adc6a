"""The contract of an observed run. Its record must be enough to draft and replay a spec that nobody has written yet."""

from remit.language import Catalogue
from remit.language.catalogue import expressions_of
from remit.language.mistakes import Reported
from remit.model.conditions import Fact
from remit.model.contract import Contract
from remit.tools import Toolbox


def for_observing(contract: Contract, catalogue: Catalogue, tools: Toolbox) -> Contract:
    """With all the agent's tools, and each fact that its inputs and its calls are enough to read. It decides alike."""
    extra = [name for name in catalogue.facts if name not in contract.facts and _is_readable(name, contract, catalogue)]
    facts = contract.facts | {name: fact for name, fact in catalogue.reach(extra).items() if name not in contract.facts}
    used = {fact.tool for fact in facts.values()} | {name for name, tool in tools.loaded.items() if tool.spec.in_agent}
    added = {name: tools.specs[name].in_zone(contract.timezone) for name in sorted(used - contract.tools.keys())}
    more = {"facts": facts, "tools": contract.tools | added, "extra_facts": tuple(extra), "observes": contract.edition}
    return Contract(**{name: getattr(contract, name) for name in Contract.model_fields} | more)


def _is_readable(name: str, contract: Contract, catalogue: Catalogue) -> bool:
    try:
        behind = list(catalogue.reach([name]).values())
    except Reported:
        return False
    private = {fact.tool for fact in catalogue.facts.values() if fact.private}
    return all(fact.tool not in private and _needs_only_inputs(fact, contract) for fact in behind)


def _needs_only_inputs(fact: Fact, contract: Contract) -> bool:
    inputs = {given.name for given in contract.inputs}
    return all(
        set(expr.inputs) <= inputs and {"steps", "results"}.isdisjoint(expr.uses) for expr in expressions_of(fact)
    )
