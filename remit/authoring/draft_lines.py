"""A plan's steps as the lines of a spec, and how a model's wording takes their place."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from remit.authoring.draft_source import Requirement
from remit.authoring.draft_steps import IMPLIED, Item, Note, Plan
from remit.language.words import form

OPENING = form(r"(otherwise\b[,:]? ?)?((?:if|unless) )?")


@dataclass(frozen=True)
class StepLine:
    requirement: Requirement
    text: str
    depth: int = 0
    is_clean_up: bool = False
    condition: str | None = None  # that the vocabulary must define
    notes: tuple[Note, ...] = ()


def lines_of(plan: Plan) -> list[StepLine]:
    return [*_lines(plan.steps, 0), *(replace(line, is_clean_up=True) for line in _lines(plan.clean_up, 0))]


def _lines(items: Sequence[Item], depth: int) -> Iterator[StepLine]:
    for item in items:
        line = StepLine(item.requirement, "", depth, condition=item.condition, notes=tuple(item.notes))
        if item.choice is None:
            yield replace(line, text=_sentence(item.action), condition=_awaited(item.action))
            continue
        condition = item.condition and f"{'unless' if item.choice.unless else 'if'} {item.condition}"
        opening = ", ".join(filter(None, ["otherwise" * item.choice.otherwise, condition]))
        only, *others = item.below
        # After `If C, wait until ...` an `Otherwise` could belong to either.
        is_same_sentence = only.requirement == item.requirement and item.choice.rest != IMPLIED
        if others or only.choice or not is_same_sentence or _awaited(only.action):
            yield replace(line, text=_sentence(opening, ":"))
            yield from _lines(item.below, depth + 1)
        else:
            action = (
                only.action[0].lower() + only.action[1:] if re.match(r"[A-Z][a-z]+\b", only.action) else only.action
            )
            yield replace(line, text=_sentence(f"{opening}, {action}"), notes=(*item.notes, *only.notes))


def _awaited(action: str) -> str | None:
    match = re.fullmatch(r"wait until (.+), at most .+", action)
    return match[1] if match else None


def _sentence(words: str, stop: str = ".") -> str:
    """It begins with a letter or code, so that it is not taken for Markdown."""
    words = words[0].upper() + words[1:] if re.match(r"[^\W\d_]|`[^`]", words) else f"Do this: {words}"
    return words if words.endswith("?") and stop == "." else words + stop


def shape_of(text: str) -> tuple[bool, bool, bool]:
    """Whether a step is an alternative, has a condition, and has steps below it."""
    opening = OPENING.match(text)
    assert opening is not None
    return bool(opening[1]), bool(opening[2]), text.endswith(":")


def fits(drafted: Sequence[StepLine], texts: Sequence[str]) -> bool:
    """Whether the texts can take the place of a requirement's steps, and leave its branches as they are."""
    shapes = [shape_of(text) for text in texts]
    if len(drafted) <= 1 and not any(any(shape_of(line.text)) for line in drafted):
        return not any(otherwise or heads for otherwise, _, heads in shapes)
    return not texts or shapes == [shape_of(line.text) for line in drafted]


def alone(line: StepLine) -> str | None:
    """A step as one that compiles wherever it stands. None if it has nothing to check."""
    words = re.sub(r"(?i)^otherwise\b[,:]? ?", "", line.text)
    if not words or re.fullmatch(r"(?i)finish\.?", words):
        return None
    return words.removesuffix(":") + ", wait 1 second." if words.endswith(":") else words


def reworded(lines: Sequence[StepLine], texts: Mapping[Requirement, Sequence[str]]) -> list[StepLine]:
    """`texts` are a model's steps for some requirements, each of which `fits`."""
    result = list(lines)
    for requirement, own in texts.items():
        places = [index for index, line in enumerate(result) if line.requirement == requirement]
        if len(places) == len(own):
            for index, text in zip(places, own, strict=True):
                result[index] = replace(result[index], text=text, condition=None)
        elif places:
            line = replace(result[places[0]], condition=None)
            result[places[0] : places[0] + 1] = [
                replace(line, text=text, notes=() if index else line.notes) for index, text in enumerate(own)
            ]
        else:
            later = (index for index, line in enumerate(result) if _can_follow(line, requirement))
            index = next(later, len(result))
            result[index:index] = [StepLine(requirement, text) for text in own]
    return result


def _can_follow(line: StepLine, requirement: Requirement) -> bool:
    is_later = line.requirement.number > requirement.number
    return line.is_clean_up or (is_later and not line.depth and not shape_of(line.text)[0])
