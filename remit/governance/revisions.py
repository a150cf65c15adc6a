"""What a new version of a spec changes, and whether that needs authorising."""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt

from remit.executors.prompt import PROMPT_DIGEST
from remit.language.words import key
from remit.model.contract import Contract
from remit.model.steps import Work
from remit.proofs import compare

FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?\n---[ \t]*\n", re.DOTALL)
LABEL = re.compile(
    r"[\W\d_]*(where we are|where we need to be|how we get there"
    r"|inputs|outputs|permissions|limits|failure|always|assume)[\W_]*",
    re.IGNORECASE,
)


def prompt_of(family: Sequence[Contract]) -> str | None:
    """The digest of Remit's own instructions, if the family names a model as executor or judge."""
    judged = any(goal.condition is None and goal.judge is None for member in family for goal in member.goals)
    return PROMPT_DIGEST if judged or any(member.executor and member.executor.model for member in family) else None


def assess(old: Sequence[Contract], new: Sequence[Contract], old_prompt: str | None) -> tuple[bool, tuple[str, ...]]:
    """Whether `new` needs approval, and its changes, the gravest first. Each is a contract and those below it."""
    if not old:
        return True, ("Wider: no version of it is active.",)
    before, after = ({member.name: member for member in family[1:]} for family in (old, new))
    found = compare(old[0], new[0], before, after)
    others = list(dict.fromkeys(_unprovable(old, new)))
    if prompt_of(new) not in (None, old_prompt):
        others.append("Prompt: Remit's own instructions to the model are not those that were authorised.")
    changes = (*found.changes, *others) if found.widens else (*others, *found.changes)
    return found.widens or bool(others), changes


def _unprovable(old: Sequence[Contract], new: Sequence[Contract]) -> Iterator[str]:
    """Changes that leave authority as it was, and may still change what an executor does with it."""
    earlier = {member.name: member for member in old}
    tools = {name: tool for member in old for name, tool in member.tools.items()}
    for member in new:
        if member.name in earlier and _prose(earlier[member.name]) != _prose(member):
            yield f"Prompt: the prose of `{member.name}` has changed."
        for name, tool in member.tools.items():
            was = tools.get(name, tool)
            if (was.description, was.parameters, was.returns) != (tool.description, tool.parameters, tool.returns):
                yield f"Tool: the schema or description of `{name}` has changed."


def _prose(contract: Contract) -> list[str]:
    """The words that an executor reads and Remit does not enforce."""
    text = FRONT_MATTER.sub("", re.sub(r"\r\n?", "\n", contract.text.removeprefix("\ufeff")))
    listed: set[int] = set()
    for token in MarkdownIt().parse(text):
        if token.type in ("bullet_list_open", "ordered_list_open") and token.level == 0 and token.map:
            listed.update(range(*token.map))
    lines = [line for number, line in enumerate(text.split("\n")) if number not in listed and not LABEL.fullmatch(line)]
    guidance = [key(step.text) for step in contract.steps if isinstance(step, Work) and step.calls is None]
    return [*" ".join(lines).split(), *guidance]
