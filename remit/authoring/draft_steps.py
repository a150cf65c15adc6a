"""Sorting a procedure's requirements into steps, notes on them, background, and what a person must resolve."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from remit.authoring import draft_phrasing as phrasing
from remit.authoring.draft_phrasing import Choice, bare, choice_in, cut, is_order
from remit.authoring.draft_source import Procedure, Requirement, sentences_in
from remit.language.document import CLEANUP, DEEPEST_STEP, LONGEST_BULLET
from remit.language.wording import Wording
from remit.language.words import form, key

# What a heading says of the text below it. The first that fits counts.
HEADINGS = {
    "steps": form(
        r"\b(?:steps?|procedures?|instructions|actions?|diagnos\w+|mitigat\w+|remed\w+|resolution|solution|fix|recovery"
        r"|investigation|triage|troubleshooting|clean[- ]?up|roll ?back|escalation|response)\b"
    ),
    "needs": form(r"\b(?:pre-?requisites?|pre-?conditions?|before you (?:begin|start))\b"),
    "background": form(
        r"^\W*[0-9. ]*(?:meaning|impact|overview|introduction|purpose|summary|background|description|symptoms?"
        r"|(?:table of )?contents|references?|see also|links|(?:revision|change) (?:history|log)"
        r"|(?:related|additional|further) \w+)\W*$"
    ),
}
ONE_CASE = form(r"^\W*[0-9. ]*(?:roll ?back|back[- ]?out|(?:option|case|scenario|alternative|method) \w{1,2}\b)")
WHEN_IT_FAILS = form(r"^\W*[0-9. ]*(?:troubleshooting|escalation|known issues)")
CLEAN_UP = form(r"\b(?:clean[- ]?up|tear[- ]?down|finally)\b")
EVERY_EXIT = form(rf"{phrasing.WHATEVER}|^\W*always\W*$|always clean[- ]?up|clean[- ]?up \(?always")
ALTERNATIVES = form(r"\b(?:one|any|either) of\b|\beither:|\boptions\b")
IMPLIED = "..."  # the rest of an `If` that only a heading implies


@dataclass
class Note:
    requirement: Requirement
    text: str


@dataclass(eq=False)
class Item:
    """A step, or a branch with the steps below it."""

    requirement: Requirement
    action: str = ""
    choice: Choice | None = None
    below: list["Item"] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    is_title: bool = False  # it may only name what the next sentence says to do

    @property
    def condition(self) -> str | None:
        return self.choice and self.choice.condition


@dataclass
class Plan:
    steps: list[Item] = field(default_factory=list)
    clean_up: list[Item] = field(default_factory=list)
    background: list[Note] = field(default_factory=list)
    needs: list[Note] = field(default_factory=list)  # unresolved, and said to come first
    unresolved: list[Note] = field(default_factory=list)


def every(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from every(item.below)


def plan_of(procedure: Procedure) -> Plan:
    planner = _Planner({each.under for each in procedure.requirements if each.kind not in ("code", "sentence")})
    for _, passage in groupby(procedure.requirements, lambda each: each.paragraph or -each.number):
        planner.read(list(passage))
    plan = planner.plan
    plan.steps, plan.clean_up = planner.without_empty(plan.steps), planner.without_empty(plan.clean_up)
    if plan.steps or plan.clean_up:
        plan.unresolved.sort(key=lambda note: note.requirement.number)
        return plan
    # With no steps it is a policy, where any sentence may oblige.
    return Plan(unresolved=[Note(each, each.text) for each in procedure.requirements])


class _Planner:
    def __init__(self, with_lists: set[int | None]) -> None:
        self.with_lists = with_lists  # the lines that have a list under them
        self.plan = Plan()
        self.wording = Wording((), (), unread=False)
        self.inside: dict[int | tuple[str, ...], list[Item]] = {}  # where steps go, below a line or a heading
        self.owners: dict[int, tuple[Item, list[Item]]] = {}  # by the id of a branch's steps: it, and its own list
        self.offers: set[int] = set()  # the lines that introduce alternatives
        self.last: Item | None = None
        self.question: str | None = None  # what the last step finds out, for an `If so`

    def read(self, passage: Sequence[Requirement]) -> None:
        """An item, a heading, a row or a code block; or the sentences of a paragraph."""
        first = passage[0]
        is_numbered = first.kind in ("numbered item", "step heading")
        if first.kind in ("code", "row") or not self.may_hold_steps(passage):
            for each in passage:
                self.keep(Note(each, each.text))
            return
        beside = into = self.place_of(first)
        is_first = True
        for each in passage:
            for sentence in _sentences(each):
                if into is not beside and phrasing.starts_branch(sentence):
                    into = beside
                must_act = is_first and (is_numbered or (first.kind != "sentence" and self.is_in_branch(first)))
                opened = self.take(Note(each, sentence), into, must_act=must_act)
                into = into if opened is None else opened
                if is_first or (opened is not None and (not opened or sentence.endswith(":"))):
                    self.inside[each.line] = into
                is_first = False
            if each.text.endswith(":"):
                self.inside[each.line] = into
                self.offers |= {each.line} if ALTERNATIVES.search(each.text) else set()
        if first.kind == "step heading":
            self.inside[(*first.headings, first.text)] = self.inside.get(first.line, beside)

    def may_hold_steps(self, passage: Sequence[Requirement]) -> bool:
        first, section = passage[0], self.section_of(passage[0])
        if first.kind == "step heading" or self.is_in_branch(first):
            return True
        if section in ("background", "needs") or (first.under in self.offers and not choice_in(first.text)):
            return False
        if section == "steps" or first.kind == "numbered item" or self.follows_step(first):
            return True
        choices = [found for each in passage for found in map(choice_in, _sentences(each)) if found]
        is_procedure = any(found.otherwise or (not found.rest and passage[-1].text[-1] == ":") for found in choices)
        return is_procedure or (first.kind == "task" and (is_order(first.text) or bool(choices)))

    def section_of(self, requirement: Requirement) -> str | None:
        for depth, heading in reversed(list(enumerate(requirement.headings, 1))):
            if requirement.headings[:depth] in self.inside or EVERY_EXIT.search(heading):
                return "steps"
            if kind := next((kind for kind, words in HEADINGS.items() if words.search(heading)), None):
                return kind
        return None

    def follows_step(self, requirement: Requirement) -> bool:
        """Whether the last step is under the same heading, or is that heading."""
        if self.last is None:
            return False
        above = self.last.requirement
        own = (*above.headings, above.text) if above.kind == "step heading" else above.headings
        return requirement.headings == own

    def is_in_branch(self, requirement: Requirement) -> bool:
        """Whether it is in the list that an `If ...:` or a `Whatever happens:` introduces."""
        steps = self.inside.get(requirement.under or 0)
        if steps is self.plan.clean_up:
            return True
        owner = self.owners.get(id(steps))
        return bool(owner and owner[0].choice and not owner[0].choice.rest)

    def place_of(self, requirement: Requirement) -> list[Item]:
        if requirement.under in self.inside:
            return self.inside[requirement.under or 0]
        steps = self.plan.steps
        for depth, heading in enumerate(requirement.headings, 1):
            path = requirement.headings[:depth]
            if path not in self.inside and EVERY_EXIT.search(heading):
                self.inside[path] = self.plan.clean_up
            elif path not in self.inside and (ONE_CASE.match(heading) or (steps and WHEN_IT_FAILS.match(heading))):
                # These steps are not for every run, and the source leaves it to the reader to know when.
                name = re.sub(r"\W+", " ", heading).strip()
                self.inside[path] = self.branch(requirement, Choice(False, f'"{name}" applies', IMPLIED), steps)
            steps = self.inside.get(path, steps)
        return steps

    def take(self, said: Note, into: list[Item], *, must_act: bool, depth: int = 0) -> list[Item] | None:
        """Adds what one sentence says. If it opens a branch, returns the steps of that."""
        requirement, sentence = said.requirement, said.text
        if len(sentence) > LONGEST_BULLET:
            self.plan.unresolved.append(said)
            return None
        under_clean_up = any(map(CLEAN_UP.search, requirement.headings))
        if not depth and (order := phrasing.clean_up_in(sentence, under_clean_up=under_clean_up)) is not None:
            if not bare(order) or phrasing.INTRODUCTION.fullmatch(bare(order)):
                self.plan.background += [said] if key(bare(sentence)) != key(CLEANUP) else []
                return self.plan.clean_up
            if is_order(order) or choice_in(order):
                self.take(Note(requirement, order), self.plan.clean_up, must_act=True, depth=1)
                return self.plan.clean_up if sentence.endswith(":") else None
        choice = choice_in(sentence) if depth < DEEPEST_STEP else None
        runs_on = choice and not choice.rest and re.search(", | then ", choice.condition or "")
        if runs_on and requirement.line not in self.with_lists:
            choice = None  # as in `If it fails, the log says:`
        if choice and (must_act or not choice.rest or is_order(choice.rest) or self.answers(choice, into)):
            below = self.branch(requirement, choice, into)
            if choice.rest:
                self.take(Note(requirement, choice.rest), below, must_act=True, depth=depth + 1)
            # What follows `Restart it if it is stuck.` in the same paragraph is not under its condition.
            is_whole = sentence == requirement.words and requirement.kind != "sentence"
            return below if is_whole or phrasing.starts_branch(sentence) or sentence.endswith(":") else None
        acts = is_order(sentence) or (must_act and bare(sentence) and not self.wording.rule_in(sentence))
        if acts and (must_act or not self.says_how(said, into)):
            self.act(said, into)
        else:
            self.keep(said)
        if acts:
            question = phrasing.QUESTION.search(bare(sentence))
            self.question = question[1] if question else None
        return None

    def says_how(self, said: Note, into: list[Item]) -> bool:
        """Whether it is an order in the text of a numbered step. As a step too, the thing might be done twice."""
        if not (
            into
            and into[-1] is self.last
            and said.requirement.kind == "sentence"
            and self.follows_step(said.requirement)
        ):
            return False
        kind = into[-1].requirement.kind
        is_within = kind == "step heading" or (kind == "numbered item" and said.requirement.under is not None)
        return is_within and not phrasing.is_own(said.text) and not phrasing.BEYOND_A_STEP.search(said.text)

    def answers(self, choice: Choice, into: list[Item]) -> bool:
        return choice.otherwise and self.list_with_if(into) is not None

    def list_with_if(self, into: list[Item]) -> list[Item] | None:
        """The list whose last step an `Otherwise` here is the alternative to."""
        if into and (into[-1].condition or into[-1].action.startswith("wait until")):
            return into
        owner, beside = self.owners.get(id(into), (None, []))
        return beside if owner and owner.condition and beside[-1] is owner else None

    def branch(self, requirement: Requirement, choice: Choice, into: list[Item]) -> list[Item]:
        item = Item(requirement, choice=choice)
        if choice.otherwise and (beside := self.list_with_if(into)) is not None:
            into = beside
            _join_cases(into)
        elif choice.otherwise:
            # There is no `If` for it to follow, so it needs a condition of its own.
            failed = f"not ({self.question})" if self.question else "the step before did not work"
            condition = f"{failed} and {'not ' * choice.unless}({choice.condition})" if choice.condition else failed
            item.choice = Choice(False, condition, choice.rest)
        elif self.question and phrasing.SO.fullmatch(choice.condition or ""):
            item.choice = choice._replace(condition=self.question)
        elif into and into[-1] is self.last and into[-1].is_title and not into[-1].notes:
            title = into.pop()  # as a step, it would be done whatever the condition
            item.notes.append(Note(title.requirement, title.action))
        into.append(item)
        self.owners[id(item.below)] = item, into
        self.last, self.question = item, None
        return item.below

    def act(self, said: Note, into: list[Item]) -> None:
        requirement, words = said.requirement, bare(said.text)
        if phrasing.BEYOND_A_STEP.search(words):
            self.plan.unresolved.append(said)
        for action in phrasing.actions_in(words, in_branch=id(into) in self.owners):
            is_title = requirement.kind == "step heading" or said.text.endswith(":")
            self.last = Item(
                requirement, action, is_title=is_title and action == words and not phrasing.LOOKS.match(action)
            )
            into.append(self.last)

    def keep(self, said: Note) -> None:
        """What is not a step."""
        requirement, section = said.requirement, self.section_of(said.requirement)
        is_text = requirement.kind != "code"
        is_rule = is_text and (len(said.text) > LONGEST_BULLET or self.wording.rule_in(said.text))
        is_listed = requirement.kind not in ("sentence", "code")
        is_detail = self.follows_step(requirement) and (section == "steps" or requirement.under in self.inside)
        if section == "needs" and (is_listed or is_rule or (is_text and is_order(said.text))):
            self.plan.needs.append(said)
        elif is_rule or (requirement.kind == "task" and not is_detail):
            self.plan.unresolved.append(said)
        elif self.last and (is_detail or (self.follows_step(requirement) and not is_listed)):
            self.last.notes.append(said)
        elif section is None and is_text and (is_listed or is_order(said.text) or choice_in(said.text)):
            self.plan.unresolved.append(said)
        else:
            self.plan.background.append(said)

    def without_empty(self, items: list[Item]) -> list[Item]:
        """An `If` with no step below it is left to a person, and so is each `Otherwise` that follows it."""
        kept: list[Item] = []
        is_broken = False
        for item in items:
            item.below = self.without_empty(item.below)
            if item.choice and not item.below and any(note.requirement.code for note in item.notes):
                item.below = [Item(item.requirement, "run the commands below")]
            is_broken = bool(item.choice) and (
                not item.below or (is_broken and bool(item.choice and item.choice.otherwise))
            )
            if not is_broken:
                kept.append(item)
                continue
            for part in every([item]):
                if part.choice is None or part.choice.rest != IMPLIED:
                    self.plan.unresolved.append(Note(part.requirement, part.requirement.text))
                self.plan.background += part.notes
        return kept


def _join_cases(steps: Sequence[Item]) -> None:
    """`If A, X. If B, Y. Otherwise, Z.` on one line is one choice: as two, A would bring on Z as well."""
    for before, item in reversed(list(pairwise(steps))):
        if not (before.condition and item.choice and before.requirement.line == item.requirement.line):
            return
        item.choice = item.choice._replace(otherwise=True)


def _sentences(requirement: Requirement) -> Iterator[str]:
    """With each branch as one of its own, and a label apart from the `If` that it introduces."""
    for _, sentence in sentences_in(requirement.words):
        if label := phrasing.LABELLED.match(phrasing.masked(sentence)):
            yield sentence[: label.end()].strip()
        yield from filter(None, map(str.strip, cut(sentence[label.end() if label else 0 :], phrasing.BRANCH_BREAK)))
