"""A draft as text. It is written from the requirements, not from a model's answer, so none can go missing."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal

import yaml
from pydantic import Field

from remit.authoring.draft_lines import StepLine, lines_of, reworded
from remit.authoring.draft_source import Procedure, Requirement
from remit.authoring.draft_steps import Note, plan_of
from remit.language.document import CLEANUP, GOALS, PRECONDITIONS, SECTIONS, STEPS
from remit.model.base import JsonObject, Value

Section = Literal["precondition", "input", "goal", "step", "permission", "invariant", "limit", "failure"]
HEADINGS: dict[Section, str] = {
    "precondition": PRECONDITIONS,
    "input": "Inputs",
    "goal": GOALS,
    "step": STEPS,
    "permission": "Permissions",
    "invariant": "Always",
    "limit": "Limits",
    "failure": "Failure",
}
PARTS = ("facts", "conditions", "actions", "steps")
ADOPTION = """\
<!--
A draft from {file}, with no authority. Line numbers refer to that file. To adopt it:
  1. Compare each step and each bound bullet, and its vocabulary, with its line. Nothing enforces a "Note".
  2. Rewrite each "Unresolved" bullet as a rule, in the section where it belongs. Make mere context a paragraph.
  3. Define the conditions that {name}.yaml.draft lists, and a phrase under "steps:" for any clean-up.
  4. Take ".draft" off both file names, add {name}.yaml to "include:" in remit.yaml, and run "remit check".
-->"""
NO_GOAL = "Unresolved: say what is true once this procedure has worked."
TO_DEFINE = "# The steps need these under `conditions:`, unless the project has them.\n"
VOCABULARY_HEAD = "# Draft vocabulary. It means nothing until remit.yaml includes it.\n"
VOCABULARY_FORMS = """\
facts:        # NAME: {read: TOOL, with: {ARGUMENT: CEL}}
conditions:   # PHRASE: CEL
actions:      # PHRASE: {tools: [TOOL], when: CEL}
steps:        # PHRASE: {call: TOOL, with: {ARGUMENT: CEL}}
"""


class Line(Value):
    section: Section
    text: str = Field(description="One bullet of the spec, without its mark.")


class Binding(Value):
    """How one requirement is enforced, and the new vocabulary that this needs."""

    requirement: int = Field(description="Its number.")
    bullets: tuple[Line, ...] = Field(min_length=1, max_length=20)
    facts: JsonObject = {}
    conditions: JsonObject = {}
    actions: JsonObject = {}
    steps: JsonObject = {}
    uncovered: str = Field("", description="Any part of the requirement that these bullets don't enforce.")

    @property
    def steps_written(self) -> list[str]:
        return [bullet.text for bullet in self.bullets if bullet.section == "step"]


def spec_text(procedure: Procedure, bindings: Mapping[int, Binding]) -> str:
    plan = plan_of(procedure)
    # In each section: bullet -> the comments above it. Requirements that need the same bullet share it.
    sections: dict[Section, dict[str, list[str]]] = {section: {} for section in HEADINGS}
    left: dict[Requirement, list[tuple[Section, str]]] = defaultdict(list)
    for note in plan.needs:
        left[note.requirement].append(("precondition", note.text))
    for note in plan.unresolved:
        left[note.requirement].append(("goal", note.text))
    last_headings: tuple[str, ...] = ()
    for requirement in procedure.requirements:
        binding, place = bindings.get(requirement.number), _place(requirement)
        for bullet in binding.bullets if binding else ():
            if bullet.section != "step":
                sections[bullet.section].setdefault(bullet.text, []).append(_quoted(requirement))
        if binding:
            left[requirement] = [("goal", requirement.text)] if binding.uncovered else []
        # In the source's order, since one often leans on the last. An unknown condition is a compile error, and with
        # these words around it no text can happen to read as a check.
        for section, text in left[requirement]:
            comments = [f"not covered, says the model: {binding.uncovered}"] if binding else []
            if last_headings != requirement.headings:
                comments.insert(0, " > ".join(requirement.headings) or procedure.title)
            last_headings = requirement.headings
            comments += requirement.links
            sections[section].setdefault(f"Unresolved: {_inert(text)} ({place})", []).extend(comments)
    if not sections["goal"]:
        sections["goal"][NO_GOAL] = []
    head = ADOPTION.format(file=_inert(procedure.file), name=_inert(procedure.name))
    background = "".join(f"{line}\n" for line in _notes(plan.background, "", ()))
    steps = drafted_steps(procedure, bindings)
    return f"# {_inert(procedure.title)}\n\n{head}\n{background}\n{lists_text(sections, steps)}"


def drafted_steps(procedure: Procedure, bindings: Mapping[int, Binding]) -> list[StepLine]:
    texts = {each: bindings[each.number].steps_written for each in procedure.requirements if each.number in bindings}
    return reworded(lines_of(plan_of(procedure)), {each: own for each, own in texts.items() if own})


def lists_text(sections: Mapping[Section, Mapping[str, Sequence[str]]], steps: Sequence[StepLine]) -> str:
    lines = []
    for section, heading in HEADINGS.items():
        bullets = sections.get(section, {})
        if heading in SECTIONS:
            lines += [f"## {heading}", ""]
        elif bullets:
            lines += [f"{heading}:"]
        for bullet, comments in bullets.items():
            lines += [*(f"<!-- {_inert(comment)} -->" for comment in comments), f"- {bullet}"]
        if bullets:
            lines.append("")
        if section == "step":
            for is_clean_up, group in groupby(steps, lambda step: step.is_clean_up):
                lines += [*[f"{CLEANUP}:"] * is_clean_up, *_steps(list(group)), ""]
    return "\n".join(lines)


def _steps(steps: Sequence[StepLine]) -> Iterator[str]:
    counts: list[int] = []  # at each depth
    margins = [""]
    headings: tuple[str, ...] = ()
    for _, group in groupby(steps, lambda step: step.requirement.number):
        own = list(group)
        requirement = own[0].requirement
        written = " ".join(text for step in own for text in (step.text, *(note.text for note in step.notes)))
        for step in own:
            counts = [*counts[: step.depth], sum(counts[step.depth : step.depth + 1]) + 1]
            mark = "- " if step.is_clean_up and not step.depth else f"{counts[-1]}. "
            margin = margins[step.depth]
            margins[step.depth + 1 :] = [margin + " " * len(mark)]
            if requirement.headings and requirement.headings not in (headings, headings[:-1]):
                yield f"{margin}<!-- {_inert(' > '.join(requirement.headings))} -->"
            headings = (*requirement.headings, *[requirement.text] * (requirement.kind == "step heading"))
            if step is own[0] and _words(written)[: len(said := _words(requirement.words))] != said:
                yield f"{margin}<!-- {_inert(f'{_place(requirement)}: {requirement.text}')} -->"
                yield f"{margin}{mark}{_inert(step.text)} {_source([requirement]) * bool(requirement.links)}".rstrip()
            else:
                yield f"{margin}{mark}{_inert(step.text)} {_source([requirement]) * (step is own[0])}".rstrip()
            yield from _notes(step.notes, margins[-1], None)


def _notes(notes: Sequence[Note], margin: str, headings: tuple[str, ...] | None) -> Iterator[str]:
    """Paragraphs and code blocks. With `headings`, each new heading above them is kept too."""
    for (under, code), group in groupby(notes, lambda note: (note.requirement.headings, note.requirement.code)):
        own = list(group)
        source = _source([note.requirement for note in own])
        yield ""
        if headings is not None and under != headings:
            yield f"<!-- {_inert(' > '.join(headings := under))} -->"
        if code:
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", code)))
            yield from (margin + line for line in (source, fence, *_uncommented(code).splitlines(), fence))
        else:
            # With a word before it, no text is taken for a label, a bullet or the end of the step above.
            sentences = (note.text if note.text[-1] in ".!?:," else f"{note.text}." for note in own)
            words = re.sub(r"(?i)^note: | note:$|:$", "", " ".join(sentences))
            yield f"{margin}Note: {_inert(words)} {source}"


def _source(requirements: Sequence[Requirement]) -> str:
    first, last = requirements[0].line, requirements[-1].line
    links = dict.fromkeys(link for each in requirements for link in each.links)
    return f"<!-- {_inert(' '.join([f'line {first}' if first == last else f'lines {first}-{last}', *links]))} -->"


def _quoted(requirement: Requirement) -> str:
    return " ".join(
        [f"{_place(requirement)}:", " > ".join([*requirement.headings, requirement.text]), *requirement.links]
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def vocabulary_of(bindings: Sequence[Binding]) -> dict[str, JsonObject]:
    parts = {part: {name: entry for each in bindings for name, entry in getattr(each, part).items()} for part in PARTS}
    return {part: entries for part, entries in parts.items() if entries}


def vocabulary_text(bindings: Sequence[Binding], steps: Sequence[StepLine] = ()) -> str:
    """With a line to fill in for each phrase that the steps can't compile without."""
    parts = vocabulary_of(bindings)
    text = yaml.safe_dump(parts, sort_keys=False, allow_unicode=True, width=1_000) if parts else VOCABULARY_FORMS
    conditions = (re.sub(r"^not \((.*)\)$", r"\1", step.condition) for step in steps if step.condition)
    wanted = [f"#   {_key(condition)}: CEL\n" for condition in dict.fromkeys(conditions)]
    return VOCABULARY_HEAD + text + "".join([TO_DEFINE, *wanted] if wanted else [])


def _key(phrase: str) -> str:
    """Quoted where YAML needs it."""
    words = phrase.replace("`", "")
    return words if re.fullmatch(r"[A-Za-z][\w ,'%/.-]*", words) else json.dumps(words)


def _place(requirement: Requirement) -> str:
    return f"line {requirement.line}" + (f", under line {requirement.under}" if requirement.under else "")


def _inert(text: str) -> str:
    """One line that neither opens a comment nor closes one."""
    return _uncommented(" ".join(text.split()))


def _uncommented(text: str) -> str:
    return text.replace("<!--", "<! --").replace("-->", "-- >")
