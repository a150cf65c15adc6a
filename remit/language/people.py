"""Taking into a contract the entries of `people:` that its sentences name."""

from remit.language.catalogue import rule_variables
from remit.language.draft import Draft, Setting
from remit.language.mistakes import Mistake, Reported, quote
from remit.model.failure import FailureRule


def use_people(draft: Draft, role: str | None, setting: Setting) -> None:
    """`setting` is when they are asked. It does nothing for a role with members."""
    if role is not None and role in draft.settings.people:
        if (code := draft.vocabulary.people.get(role)) is None:
            raise Reported
        draft.people[role] = draft.expr(code, setting)


def use_approver(draft: Draft, role: str | None, tools: tuple[str, ...]) -> None:
    variables = rule_variables([draft.tools[name] for name in tools])
    use_people(draft, role, Setting(draft.at_end.steps_done, variables))


def use_in_response(draft: Draft, rule: FailureRule) -> None:
    role = rule.response.last.role
    if rule.cause == "unknown outcome" and role in draft.settings.people:
        message = f"an unknown outcome must be settled even while {quote(role or '')} can't be looked up"
        raise Mistake("needs-role", message, "escalate it to a role from `roles:`")
    use_people(draft, role, draft.at_end)
