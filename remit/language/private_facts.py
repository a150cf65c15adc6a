"""The errors in a spec that would hand a private fact to its executor, or that needs the executor to know one."""

from collections.abc import Iterator, Mapping, Sequence

from remit.expressions.private_flow import Member, PrivateFlow, inputs_read
from remit.language.mistakes import quote
from remit.model.conditions import Fact
from remit.model.contract import Contract
from remit.model.diagnostics import Diagnostic
from remit.model.executor import STEPS_EXECUTOR
from remit.model.steps import Work

UNMARK = "or take `private` off the fact in remit.yaml"


def misused_private_facts(family: Sequence[Contract], facts: Mapping[str, Fact]) -> Iterator[Diagnostic]:
    """`family` is a contract and all below it, in any order. `facts` are the project's, used here or not."""
    if not (private := [fact for fact in facts.values() if fact.private]):
        return
    by_edition = {contract.edition: contract for contract in family}
    below = {callee.edition for contract in family for callee in contract.callees}
    for top in (contract for contract in family if contract.edition not in below):
        flow = PrivateFlow(top, top.executor or STEPS_EXECUTOR, by_edition.__getitem__)
        for member in flow.members:
            yield from _readable(flow, member, private)
            yield from _unknowable_arguments(member)
            yield from _unknowable_inputs(member)


def _readable(flow: PrivateFlow, member: Member, private: list[Fact]) -> Iterator[Diagnostic]:
    contract = member.contract
    planned = {call.tool for call in contract.planned_calls}
    for rule, fact in flow.exposures(member, private):
        is_for_steps = member.executor.follows_steps and (contract.executor is not None or fact.tool in planned)
        if not is_for_steps:
            message = f"this lets the executor call `{fact.tool}`, and so read the private fact `{fact.name}`"
            ways = ["remove this permission, since Remit reads facts without one"]
            if fact.args:
                ways.append(f"or, for another reading, add a fact that isn't private and uses `{fact.tool}`")
            help = "; ".join([*ways, UNMARK])
            yield Diagnostic(
                code="private-fact-readable", file=contract.file, line=rule.line, message=message, help=help
            )


def _unknowable_arguments(member: Member) -> Iterator[Diagnostic]:
    for step in member.contract.steps if _is_briefed(member) else ():
        for call in step.calls or () if isinstance(step, Work) and not step.cleanup else ():
            for name in sorted(member.private_arguments(call)):
                message = (
                    f"the executor `{member.executor}` would have to give `{call.tool}` its `{name}`, which is "
                    f"{quote(call.args[name].source)}, but that comes from a private fact, and it is never shown one"
                )
                help = f"put this step in a spec with `executor: steps`, so that Remit makes the call; {UNMARK}"
                yield _needed(member, step.line, message, help)


def _unknowable_inputs(member: Member) -> Iterator[Diagnostic]:
    """One that the child's conditions or rules read has a use. Any other can only be meant for its executor."""
    for position, children in member.below.items():
        for child in (one for one in children if one.inputs and _is_briefed(one)):
            for name in sorted(child.inputs - inputs_read(child.contract)):
                message = (
                    f"only the executor `{child.executor}` of `{child.contract.name}` could use its input `{name}`, "
                    "but that comes from a private fact, and it is never shown one"
                )
                help = (
                    f"remove the input; or give `{child.contract.name}` `executor: steps` and a step that uses "
                    f"`inputs.{name}`; {UNMARK}"
                )
                yield _needed(member, member.contract.steps[position - 1].line, message, help)


def _is_briefed(member: Member) -> bool:
    """Whether it works its calls out from its briefing, unlike the steps or a script."""
    return member.executor.model is not None or member.executor.submitter is not None


def _needed(member: Member, line: int, message: str, help: str) -> Diagnostic:
    return Diagnostic(code="private-fact-needed", file=member.contract.file, line=line, message=message, help=help)
