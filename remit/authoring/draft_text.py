"""A draft as text. It is written from the requirements, not from a model's answer, so none can go missing."""

from collections.abc import Mapping, Sequence
from typing import Literal

import yaml
from pydantic import Field

from remit.authoring.draft_source import Procedure, Requirement
from remit.language.document import GOALS, PRECONDITIONS, SECTIONS, STEPS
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
  1. Compare each bound bullet, and its vocabulary, with the requirement quoted above it.
  2. Rewrite each "Unresolved" bullet as a rule, in the section where it belongs. Make mere context a paragraph.
  3. Take ".draft" off both file names, add {name}.yaml to "include:" in remit.yaml, and run "remit check".
-->"""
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


def spec_text(procedure: Procedure, bindings: Mapping[int, Binding]) -> str:
    # In each section: bullet -> the comments above it. Requirements that need the same bullet share it.
    sections: dict[Section, dict[str, list[str]]] = {section: {} for section in HEADINGS}
    last_headings: tuple[str, ...] = ()
    for requirement in procedure.requirements:
        binding, place = bindings.get(requirement.number), _place(requirement)
        for bullet in binding.bullets if binding else ():
            quoted = " > ".join([*requirement.headings, requirement.text])
            sections[bullet.section].setdefault(bullet.text, []).append(f"{place}: {quoted}")
        if binding and not binding.uncovered:
            continue
        comments = [f"not covered, says the model: {binding.uncovered}"] if binding else []
        if last_headings != requirement.headings:
            comments.insert(0, " > ".join(requirement.headings) or procedure.title)
        last_headings = requirement.headings
        # As goals, in the source's order, since one often leans on the last. An unknown goal is a compile error, and
        # with these words around it no text can happen to read as a check.
        sections["goal"].setdefault(f"Unresolved: {_inert(requirement.text)} ({place})", []).extend(comments)
        if requirement.kind == "numbered item" and not binding:
            sections["step"].setdefault(f"{_inert(requirement.text)} ({place})", [])
    head = ADOPTION.format(file=_inert(procedure.file), name=_inert(procedure.name))
    return f"# {_inert(procedure.title)}\n\n{head}\n\n{lists_text(sections)}"


def lists_text(sections: Mapping[Section, Mapping[str, Sequence[str]]]) -> str:
    lines = []
    for section, heading in HEADINGS.items():
        bullets = sections.get(section, {})
        if heading in SECTIONS:
            lines += [f"## {heading}", ""]
        elif bullets:
            lines += [f"{heading}:"]
        for number, (bullet, comments) in enumerate(bullets.items(), 1):
            lines += [f"<!-- {_inert(comment)} -->" for comment in comments]
            lines.append(f"{number}. {bullet}" if section == "step" else f"- {bullet}")
        if bullets:
            lines.append("")
    return "\n".join(lines)


def vocabulary_of(bindings: Sequence[Binding]) -> dict[str, JsonObject]:
    parts = {part: {name: entry for each in bindings for name, entry in getattr(each, part).items()} for part in PARTS}
    return {part: entries for part, entries in parts.items() if entries}


def vocabulary_text(bindings: Sequence[Binding]) -> str:
    if not (parts := vocabulary_of(bindings)):
        return VOCABULARY_HEAD + VOCABULARY_FORMS
    return VOCABULARY_HEAD + yaml.safe_dump(parts, sort_keys=False, allow_unicode=True, width=1_000)


def _place(requirement: Requirement) -> str:
    return f"line {requirement.line}" + (f", under line {requirement.under}" if requirement.under else "")


def _inert(text: str) -> str:
    """One line that neither opens a comment nor closes one."""
    return " ".join(text.split()).replace("<!--", "<! --").replace("-->", "-- >")
