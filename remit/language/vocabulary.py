"""The team's words: the facts, conditions, actions, steps, causes, responses and people of remit.yaml."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from remit.expressions import ExpressionError, references
from remit.language.approvers import approver, asked_for
from remit.language.mistakes import Mistake, Place, Report, one_of, quote
from remit.language.phrases import Phrase, Phrasebook
from remit.language.responses import CAUSES, built_in_response, is_built_in, unknown_response, with_role
from remit.language.strict_yaml import Node
from remit.language.words import NAME, key, straighten_code, tidy, without_stop
from remit.model.contract import Approver
from remit.model.durations import Duration
from remit.model.failure import Response
from remit.model.settings import Settings

T = TypeVar("T")

SECTIONS = ("facts", "conditions", "actions", "steps", "causes", "responses", "people")
BUILT_IN_NAMES = ("inputs", "now", "principal", "steps", "args", "history")
CEL_WORDS = re.compile(
    "true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var"
    "|void|while|int|uint|double|bool|string|bytes|list|map|type|null_type"
)


@dataclass(frozen=True)
class Code:
    """CEL, and where it was written. Without a place, it is in the sentence being read."""

    source: str
    place: Place | None = None

    def paths(self) -> set[tuple[str, ...]]:
        try:
            return references(self.source)
        except ExpressionError as error:
            raise Mistake("bad-expression", error.message, error.help, self.place) from None


@dataclass(frozen=True)
class CallEntry:
    tool: str
    args: dict[str, Code]
    place: Place


@dataclass(frozen=True)
class FactEntry:
    call: CallEntry
    for_each: tuple[str, Code] | None
    fresh: Duration | None
    as_of: Code | None
    agrees: Code | None
    private: bool
    sensitive: bool


@dataclass(frozen=True)
class ConditionEntry:
    check: Code
    closing: CallEntry | None = None


@dataclass(frozen=True)
class ActionEntry:
    tools: dict[str, Place]
    when: Code | None = None
    approver: Approver | None = None
    needs_no_approval: bool = False


@dataclass(frozen=True)
class CauseEntry:
    cause: str
    unmet: str | None = None  # the precondition that it is about


@dataclass
class Vocabulary:
    settings: Settings = field(default_factory=Settings)
    facts: dict[str, FactEntry | None] = field(default_factory=dict)  # None: broken, and reported
    conditions: Phrasebook[ConditionEntry] = field(default_factory=Phrasebook)
    actions: Phrasebook[ActionEntry] = field(default_factory=Phrasebook)
    steps: Phrasebook[tuple[CallEntry, ...]] = field(default_factory=Phrasebook)
    causes: Phrasebook[CauseEntry] = field(default_factory=Phrasebook)
    responses: Phrasebook[Response] = field(default_factory=Phrasebook)
    people: dict[str, Code] = field(default_factory=dict)
    input_names: set[str] = field(default_factory=set)  # every `inputs.NAME` that its expressions use


def claim_name(name: str, facts: Container[str]) -> None:
    """Raises unless `name` is free for a fact, a placeholder or a loop variable."""
    if not re.fullmatch(NAME, name) or CEL_WORDS.fullmatch(name):
        help = "use letters, digits and underscores, and no word that CEL reserves"
        raise Mistake("bad-name", f"{quote(name)} can't be a name in CEL", help)
    if name in BUILT_IN_NAMES or name in facts:
        hidden = "the fact" if name in facts else "the built-in"
        raise Mistake("shadowed-name", f"`{name}` would hide {hidden} of that name", "choose another name")


def read_vocabulary(sections: Mapping[str, Mapping[str, Node]], settings: Settings, report: Report) -> Vocabulary:
    """`sections` holds the entries of each of SECTIONS."""
    vocabulary = Vocabulary(settings, dict.fromkeys(name for name in sections["facts"] if name not in BUILT_IN_NAMES))
    reader = _Reader(vocabulary, report)
    for name, node in sections["facts"].items():
        with report.at(node.place):
            claim_name(name, ())
            vocabulary.facts[name] = reader.fact(node)
    for name, node in sections["people"].items():
        with report.at(node.place):
            vocabulary.people[name] = reader.people(node)
    reader.fill(vocabulary.conditions, sections["conditions"], reader.condition)
    reader.fill(vocabulary.actions, sections["actions"], reader.action)
    reader.fill(vocabulary.steps, sections["steps"], reader.step)
    reader.fill(vocabulary.causes, sections["causes"], reader.cause)
    reader.fill(vocabulary.responses, sections["responses"], reader.response)
    taken: list[Phrase[Any]] = [phrase for phrase in vocabulary.causes.phrases.values() if key(phrase.text) in CAUSES]
    taken += [phrase for phrase in vocabulary.responses.phrases.values() if is_built_in(phrase.text)]
    for phrase in taken:
        message = f"{quote(phrase.text)} already has a meaning in Remit"
        report.error(phrase.place, "shadowed-name", message, "choose other words")
    return vocabulary


@dataclass
class _Reader:
    vocabulary: Vocabulary
    report: Report

    def fill(self, book: Phrasebook[T], entries: Mapping[str, Node], meaning: Callable[[Node], T]) -> None:
        for text, node in entries.items():
            with self.report.at(node.place):
                phrase = Phrase[T](text, node.place)
                book.add(phrase)
                for placeholder in phrase.placeholders:
                    claim_name(placeholder.name, self.vocabulary.facts)
                phrase.meaning = meaning(node)

    def code(self, node: Node, source: str | None = None) -> Code:
        source = straighten_code(source or node.text())
        if not node.quoted and source.casefold() in ("true", "false"):
            source = source.casefold()
        code = Code(source, node.place)
        self.vocabulary.input_names.update(path[1] for path in code.paths() if path[0] == "inputs" and len(path) > 1)
        return code

    def people(self, node: Node) -> Code:
        if isinstance(node.value, dict) or node.value is None:
            raise node.wrong("CEL for a name, or for a list of names", "write it like `employee.manager`")
        return self.argument(node)

    def argument(self, node: Node) -> Code:
        """A YAML list or mapping whose leaves are CEL becomes one expression."""
        if isinstance(node.value, list):
            return Code("[" + ", ".join(self.argument(item).source for item in node.value) + "]", node.place)
        if isinstance(node.value, dict):
            entries = (f"{name!r}: {self.argument(item).source}" for name, item in node.value.items())
            return Code("{" + ", ".join(entries) + "}", node.place)
        return Code("null", node.place) if node.value is None else self.code(node)

    def call(self, fields: Mapping[str, Node], verb: str) -> CallEntry:
        given = fields["with"].entries() if "with" in fields else {}
        args = {name: self.argument(node) for name, node in given.items()}
        return CallEntry(fields[verb].text(), args, fields[verb].place)

    def fact(self, node: Node) -> FactEntry:
        fields = node.fields(("read", "with", "for_each", "fresh", "as_of", "agrees", "private", "sensitive"), "read")
        return FactEntry(
            call=self.call(fields, "read"),
            for_each=self.each(fields["for_each"]) if "for_each" in fields else None,
            fresh=fields["fresh"].duration(self.vocabulary.settings.calendar) if "fresh" in fields else None,
            as_of=self.code(fields["as_of"]) if "as_of" in fields else None,
            agrees=self.code(fields["agrees"]) if "agrees" in fields else None,
            private="private" in fields and fields["private"].flag(),
            sensitive="sensitive" in fields and fields["sensitive"].flag(),
        )

    def each(self, node: Node) -> tuple[str, Code]:
        match = re.fullmatch(rf"({NAME})\s+in\s+(.+)", node.text(), re.DOTALL)
        if not match:
            raise node.wrong("`NAME in CEL`", "write it like `for_each: invoice in invoices`")
        claim_name(match[1], self.vocabulary.facts)
        return match[1], self.code(node, match[2])

    def condition(self, node: Node) -> ConditionEntry:
        if not isinstance(node.value, dict):
            return ConditionEntry(self.code(node))
        fields = node.fields(("check", "finally"), "check")
        closing = self.call(fields["finally"].fields(("call", "with"), "call"), "call") if "finally" in fields else None
        return ConditionEntry(self.code(fields["check"]), closing)

    def action(self, node: Node) -> ActionEntry:
        fields = node.fields(("tools", "when", "approval"), "tools")
        tools = {item.text(): item.place for item in fields["tools"].items()}
        if not tools:
            raise fields["tools"].wrong("at least one tool", "write it like `tools: [send_email]`")
        when = self.code(fields["when"]) if "when" in fields else None
        if "approval" not in fields:
            return ActionEntry(tools, when)
        if key(fields["approval"].text()) == "none":
            return ActionEntry(tools, when, needs_no_approval=True)
        try:
            return ActionEntry(tools, when, approver(tidy(fields["approval"].text()), self.vocabulary.settings))
        except Mistake as mistake:
            mistake.place = fields["approval"].place
            raise

    def step(self, node: Node) -> tuple[CallEntry, ...]:
        if isinstance(node.value, str) and key(node.value) == "none":
            return ()
        if not node.value or isinstance(node.value, str):
            raise node.wrong("a call, a list of calls or `none`", "write it like `{call: TOOL, with: {NAME: CEL}}`")
        return tuple(self.call(item.fields(("call", "with"), "call"), "call") for item in node.items())

    def cause(self, node: Node) -> CauseEntry:
        if isinstance(node.value, dict):
            unmet = node.fields(("unmet",), "unmet")["unmet"]
            return CauseEntry("unmet precondition", without_stop(tidy(unmet.text())))
        if key(node.text()) not in CAUSES:
            raise Mistake("unknown-cause", f"{quote(node.text())} is not a cause", one_of(node.text(), CAUSES))
        return CauseEntry(key(node.text()))

    def response(self, node: Node) -> Response:
        response = built_in_response(without_stop(tidy(node.text())), self.vocabulary.settings.calendar)
        if response is None:
            raise unknown_response(node.text(), ())
        return with_role(response, lambda role: asked_for(role, self.vocabulary.settings))
