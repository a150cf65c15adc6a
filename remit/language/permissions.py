"""The `Permissions:` list."""

from typing import Literal

from remit.language.approvers import approver
from remit.language.bullets import CODE, Bullet
from remit.language.catalogue import rule_variables
from remit.language.conditions import check, is_condition, logic_of, splits
from remit.language.connectives import operands
from remit.language.draft import Draft, Setting, meaning_of
from remit.language.mistakes import Mistake, closest, quote
from remit.language.people import use_approver
from remit.language.vocabulary import ActionEntry, Vocabulary
from remit.language.words import form
from remit.model.base import JsonObject
from remit.model.conditions import Expr
from remit.model.contract import Approver, Rule

MAY_NOT = form(r"may not (.+)")
MUST_ASK = form(r"must ask (.+?) before they (.+)")
MAY = form(r"may (.+?)(?:,? ?\b(?:with approval from (.+)|(with confirmation from the requester)|(without approval)))?")
CALL = form(rf"call ({CODE}|[\w.-]+)")
APPROVAL_WORDS = form(r"\bwith(?:out)? (?:approval|confirmation)\b")
ENDINGS = ("with approval from ROLE", "with confirmation from the requester", "without approval")


def permission(draft: Draft, bullet: Bullet) -> list[Rule]:
    def rule(kind: Literal["may", "may not", "must ask"], by: Approver | None = None) -> Rule:
        tools = tuple(action.tools)
        use_approver(draft, by.role if by else None, tools)
        return Rule(text=bullet.text, line=bullet.place.line, kind=kind, tools=tools, when=when, approver=by)

    if match := MAY_NOT.fullmatch(bullet.words):
        action, when = _action(draft, bullet, match[1])
        return [rule("may not")]
    if match := MUST_ASK.fullmatch(bullet.words):
        action, when = _action(draft, bullet, match[2])
        return [rule("must ask", approver(bullet.plain(match[1]), draft.settings))]
    match = MAY.fullmatch(bullet.words)
    if not match:
        help = "write `May ACTION`, `May not ACTION` or `Must ask ROLE before they ACTION`"
        raise Mistake("bad-permission", f"{quote(bullet.plain(bullet.words))} is not a permission", help)

    action, when = _action(draft, bullet, match[1])
    if match[2] or match[3]:
        stated = approver(bullet.plain(match[2]), draft.settings) if match[2] else Approver(role=None)
        # A spec can add to the approval that an action carries, but never replace it.
        needed = action.approver
        covered = needed is None or (needed.role == stated.role and needed.count <= stated.count)
        return [rule("may", stated)] if covered else [rule("may", stated), rule("must ask", needed)]
    if match[4] and action.approver:
        message = f"remit.yaml says that this action needs approval from `{action.approver.role}`"
        raise Mistake("conflicting-approval", message, "remove `without approval`, or the action's `approval:`")
    irreversible = [name for name in action.tools if draft.tools[name].irreversible]
    if irreversible and not (match[4] or action.approver or action.needs_no_approval):
        message = (
            f"`{irreversible[0]}` can't be undone, and {quote(bullet.plain(bullet.words))} says nothing of approval"
        )
        help = "end it with `, with approval from ROLE` or `, without approval`, or give the tool an `undo`"
        raise Mistake("irreversible-effect", message, help)
    return [rule("may", action.approver)]


def is_action(vocabulary: Vocabulary, bullet: Bullet, words: str) -> bool:
    return bullet.plain(words) in vocabulary.actions or bool(CALL.fullmatch(words))


def split_action(vocabulary: Vocabulary, bullet: Bullet, words: str) -> tuple[str, str | None]:
    """An action and the condition after its `when`."""
    if is_action(vocabulary, bullet, words):
        return words, None
    ways = list(splits(words, ",? when "))
    known = [way for way in ways if is_action(vocabulary, bullet, way[0])]
    whole = [way for way in known if is_condition(vocabulary, bullet, way[1])]
    return next(iter([*reversed(whole), *known, *ways]), (words, None))


def _action(draft: Draft, bullet: Bullet, words: str) -> tuple[ActionEntry, tuple[Expr, ...]]:
    head, condition = split_action(draft.vocabulary, bullet, words)
    if condition and _speaks_of_approval(draft.vocabulary, bullet, condition):
        help = "only `May` takes an approval, and it goes last: `May ACTION when CONDITION, with approval from ROLE`"
        raise Mistake("bad-permission", "the words about approval are inside the condition", help)
    bound: JsonObject = {}
    permits = not (MAY_NOT.fullmatch(bullet.words) or MUST_ASK.fullmatch(bullet.words))
    if found := draft.vocabulary.actions.find(bullet.plain(head)):
        action, bound = meaning_of(found[0]), found[1]
        tools = [draft.use_tool(name, place) for name, place in action.tools.items()]
    elif call := CALL.fullmatch(head):
        tools = [draft.use_tool(bullet.plain(call[1]))]
        action = ActionEntry({tools[0].name: bullet.place})
    else:
        raise _unresolved(draft.vocabulary, bullet.plain(head), permits=permits)
    setting = Setting(draft.at_end.steps_done, rule_variables(tools), permits)
    when = [draft.expr(action.when, setting, bound)] if action.when else []
    if condition:
        when.append(check(draft, bullet, condition, setting))
    return action, tuple(when)


def _speaks_of_approval(vocabulary: Vocabulary, bullet: Bullet, condition: str) -> bool:
    """Outside any phrase."""
    parts = (operand.words for operand in operands(logic_of(vocabulary, bullet, condition)))
    return any(APPROVAL_WORDS.search(part) and bullet.plain(part) not in vocabulary.conditions for part in parts)


def _unresolved(vocabulary: Vocabulary, text: str, *, permits: bool) -> Mistake:
    for head, ending in splits(text, ", "):
        if head in vocabulary.actions:
            nearest = closest(ending, ENDINGS, 0.5)
            help = f"did you mean `{nearest}`?" if nearest else "add a condition with `when`"
            if APPROVAL_WORDS.match(ending) and not permits:
                help = "only `May` takes an approval, and it ends the sentence"
            return Mistake("bad-permission", f"{quote(ending)} can't follow this action", help)
    help = vocabulary.actions.help(text, "actions")
    return Mistake("unresolved-action", f"nothing says which tools {quote(text)} covers", help)
