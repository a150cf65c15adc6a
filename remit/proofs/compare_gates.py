"""What one contract says to each of the three kinds of call that it has a say in."""

import z3

from remit.expressions.readings import lightness
from remit.proofs.calls import Approval, Gate
from remit.proofs.values import Formula


class OwnCalls(Gate):
    WHOSE = ""

    @property
    def is_expected(self) -> bool:
        """Whether the contract has a use for the tool. A call of any other is forbidden, and not just denied."""
        contract = self.contract
        read = (fact.tool for fact in contract.facts.values() if not fact.private)
        planned = (call.tool for call in contract.planned_calls)
        return self.tool.name in (*contract.permitted, *read, *planned, *contract.closing_tools)

    def is_forbidden(self) -> Formula:
        return z3.Or(self.forbids, not self.is_expected)


class ClosingCalls(OwnCalls):
    """Those of `finally` goals, which need no permission."""

    WHOSE = " that close a goal"

    def passes(self) -> Formula:
        return self.tolerates

    def approvals(self) -> list[Approval]:
        return self.restrictions()


class ChildCalls(ClosingCalls):
    """These need no permission from above either, but one that needs approval restricts them."""

    WHOSE = " by the specs that it runs"

    def is_forbidden(self) -> Formula:
        return self.forbids

    def approvals(self) -> list[Approval]:
        free = [self.matches(rule) for rule in self.rules("may") if rule.approver is None]
        tiers = sorted((rule for rule in self.rules("may") if rule.approver), key=lightness)
        # The lightest that is certain is asked; failing that, all that are in doubt; and beyond them all, every one.
        none_certain = z3.Not(z3.Or(*free, *map(self.matches, tiers)))
        beyond = z3.Not(z3.Or(*map(self.may_match, tiers)))
        asked = super().approvals()
        for index, rule in enumerate(tiers):
            is_lightest = z3.And(self.matches(rule), z3.Not(z3.Or(*free, *map(self.matches, tiers[:index]))))
            asked.append((rule, z3.Or(is_lightest, z3.And(none_certain, z3.Or(self.may_match(rule), beyond)))))
        return asked


class AnyCalls(ChildCalls):
    """Those of any run, as the organisation's rules see them."""

    WHOSE = ""
