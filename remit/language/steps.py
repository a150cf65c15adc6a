"""The numbered steps."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from remit.language.approvers import asked_for, find_seats, spelling
from remit.language.bullets import CODE, FIRST_CODE, LINK, Bullet
from remit.language.children import Children
from remit.language.choices import check_order, is_advice, opening_of, refuse_second_branch, step_before
from remit.language.conditions import clause, is_condition, splits
from remit.language.draft import Draft, Setting, meaning_of
from remit.language.field_wording import with_built_in_wording
from remit.language.mistakes import Mistake, closest, quote
from remit.language.near_steps import SHAPES, bad_step, refuse_near_step
from remit.language.people import use_people
from remit.language.results import giving, split_giving
from remit.language.timers import refuse_moment, timer
from remit.language.vocabulary import Code, claim_name
from remit.language.wording import LEAD_IN
from remit.language.words import NAME, count, duration, form, key
from remit.model.conditions import Each
from remit.model.steps import AskRole, Block, Callee, Finish, ForEach, Parallel, Repeat, Run, Step, Timer, Wait, Work

ARGUMENT = rf"({NAME}|{CODE}) ?= ?({CODE})"
AND = r"(?:,? and |, ?)"
PAIR = rf"(?:{NAME}|{CODE}) ?= ?{CODE}"
CALLEE = rf"{LINK}(?:,? with {PAIR}(?:{AND}{PAIR})*)?"
TOGETHER = r",? (?:and )?(?:all )?approved together"

RUN = form(rf"run ({CALLEE})")
PARALLEL = form(rf"in parallel[,:]? run ({CALLEE}(?:{AND}(?:run )?{CALLEE})+)")
FOR_EACH = form(
    rf"for each ({NAME}|{CODE}) in ({CODE}|{NAME})(?:,? where (.+?))?,? run ({CALLEE})"
    rf"(?P<first>{TOGETHER})?(?:,? (?P<at_a_time>\S+) at a time)?(?P<last>{TOGETHER})?"
)
REPEAT = form(rf"repeat ({CALLEE}),? until (.+?),? at most (?:(\S+) times?|(once|twice))(?:,? (.+) apart)?")
WAIT = form(r"wait until (.+),? at most (.+)")
ASK = form(r"ask (.+)")
FINISH = form(r"finish(?: early| here| now| the run)?")

MEANT_AS_OWN = form(
    rf"wait until .*|\w+ until .*, at most .*"
    rf"|(?:run|repeat|in parallel,? run|for each .* run) (?:{LINK}.*|{CODE}(?: with .*)?)"
)
UNLINKED_RUN = form(
    r"(?:^|[,.;] |then |and )(?:run|repeat) (?:the )?([\w -]{1,60}?)(?: process)?(?:$|,| with | until )"
)
GUARD_WORD = r"\b(?:if|when|whenever|unless|once|until|while|provided(?: that)?|as long as|as soon as) "
BARE_VALUE = re.compile(r"(?:(?<==)|(?<== ))[\w.'\"-]+|(?<= in )\w+(?:\.\w+)+(?=,? (?:run|where) )")
MOST_LINKS = 5


def is_own_step(bullet: Bullet, words: str) -> bool:
    has_spec = any(bullet.link(mark)[1].endswith(".spec") for mark in re.findall(LINK, words))
    return has_spec and any(pattern.fullmatch(words) for pattern in (RUN, PARALLEL, FOR_EACH, REPEAT))


def read_steps(draft: Draft, bullets: Sequence[Bullet], children: Children) -> list[Step]:
    steps: list[Step] = []
    number = 0
    for index, bullet in enumerate(bullets):
        number += not bullet.depth
        is_sound = len(steps) == index  # or else what is said of its place could mislead
        heads_others = any(later.depth > bullet.depth for later in bullets[index + 1 : index + 2])
        with draft.report.at(bullet.place):
            before = step_before(steps, bullet)
            step = _StepReader(draft, bullet, children, number).read(before, heads_others=heads_others)
            if is_sound:
                check_order(before, step)
            steps.append(step)
    return steps


class _StepReader:
    def __init__(self, draft: Draft, bullet: Bullet, children: Children, number: int) -> None:
        self.draft = draft
        self.bullet = bullet
        self.children = children
        self.number = number
        self.setting = Setting(number if bullet.depth else number - 1)  # a nested step can see those beside it
        self.common: dict[str, Any] = {"text": bullet.text, "line": bullet.place.line}
        self.common |= {"depth": bullet.depth, "cleanup": bullet.cleanup}

    def read(self, before: Step | None, *, heads_others: bool) -> Step:
        draft, bullet = self.draft, self.bullet
        otherwise, condition, words = opening_of(draft.vocabulary, bullet)
        self.common["otherwise"] = otherwise
        if condition is not None:
            self.common["guard"] = clause(draft, bullet, condition, self.setting)
        if heads_others and words:
            help = "end it with a colon straight after its condition, and make the rest its first step"
            raise Mistake("bad-step", f"{quote(bullet.text)} is a step, and has other steps under it too", help)
        if not heads_others and not words:
            help = "indent its steps below it, or put one on the same line after a comma"
            raise Mistake("bad-step", f"{quote(bullet.text)} has no steps under it", help)
        words, names = split_giving(draft, bullet, words)
        step = giving(draft, Block(**self.common) if heads_others else self.action(words), names)
        if is_advice(step) and is_advice(before) and before and not before.otherwise:
            return step.model_copy(update={"otherwise": False})  # both are the executor's to weigh
        return step

    def action(self, words: str) -> Step:
        forms: dict[re.Pattern[str], Callable[[re.Match[str]], Step | None]] = {
            RUN: self.run,
            PARALLEL: self.parallel,
            FOR_EACH: self.for_each,
            REPEAT: self.repeat,
            WAIT: self.wait,
            ASK: self.ask,
        }
        for pattern, read in forms.items():
            if (match := pattern.fullmatch(words)) and (step := read(match)):
                return step
        return self.work(words)

    def callee(self, words: str, setting: Setting) -> Callee:
        given = {}
        for typed, mark in re.findall(ARGUMENT, words):
            name = self.bullet.plain(typed)
            if name in given:
                raise Mistake("repeated-name", f"{quote(name)} is given twice", "keep one of the two")
            given[name] = self.draft.expr(Code(self.bullet.code(mark)), setting)
        return self.children.callee(self.bullet.link(words[0])[1], given)

    def run(self, match: re.Match[str]) -> Step:
        return Run(**self.common, callee=self.callee(match[1], self.setting))

    def parallel(self, match: re.Match[str]) -> Step:
        callees = re.findall(CALLEE, match[1], re.IGNORECASE)
        return Parallel(**self.common, callees=tuple(self.callee(words, self.setting) for words in callees))

    def for_each(self, match: re.Match[str]) -> Step:
        draft, bullet = self.draft, self.bullet
        each = Each(name=bullet.plain(match[1]), of=draft.expr(Code(bullet.plain(match[2])), self.setting))
        claim_name(each.name, draft.vocabulary.facts)
        inside = Setting(self.setting.steps_done, {each.name: draft.catalogue.item_schema(each.of)})
        where = clause(draft, bullet, match[3], inside) if match[3] else None
        callee, together = self.callee(match[4], inside), bool(match["first"] or match["last"])
        family = self.children.below[callee.spec].family(self.children.below) if together else []
        if together and not any(one.planned_calls or one.closing_tools for one in family):
            message = f"no step of `{callee.spec}` says which calls it makes, so none could be listed in advance"
            raise Mistake("bad-step", message, "use phrases from `steps:` there, or remove `approved together`")
        step = ForEach(**self.common, each=each, where=where, callee=callee, together=together)
        at_a_time = match["at_a_time"]
        return step.model_copy(update={"at_a_time": count(bullet.plain(at_a_time))}) if at_a_time else step

    def repeat(self, match: re.Match[str]) -> Step:
        return Repeat(
            **self.common,
            callee=self.callee(match[1], self.setting),
            # It is tested after each round, so it can see that round's result.
            until=clause(self.draft, self.bullet, match[2], Setting(self.number)),
            times=count(self.bullet.plain(match[3] or match[4])),
            apart=duration(self.bullet.plain(match[5]), self.draft.settings.calendar) if match[5] else 0,
        )

    def wait(self, match: re.Match[str]) -> Step:
        until = clause(self.draft, self.bullet, re.sub(r",?(?: for)?$", "", match[1]), self.setting)
        refuse_moment(self.draft, until.check)
        return Wait(
            **self.common, until=until, at_most=duration(self.bullet.plain(match[2]), self.draft.settings.calendar)
        )

    def ask(self, match: re.Match[str]) -> Step | None:
        settings, text = self.draft.settings, self.bullet.plain(match[0])
        ways = [(self.bullet.plain(who), self.bullet.shown(task)) for who, task in splits(match[1], " to ")]
        for who, task in ways:
            if seats := find_seats(who, settings):
                for role in seats:
                    use_people(self.draft, role, self.setting)
                return AskRole(**self.common, role=seats[0], also=seats[1:], task=task)
        if ways and text not in self.draft.vocabulary.steps:
            who = ways[0][0]
            # `Ask the customer to ...` is guidance, but `Ask legl to ...` is a misspelt role.
            if closest(spelling(who), map(spelling, settings.people), 0.8):
                asked_for(who, settings)
            if " " in who:
                refuse_near_step(text, settings.askable)
            if " " not in who or closest(spelling(who), settings.roles, 0.8):
                asked_for(who, settings)
        return None

    def work(self, words: str) -> Step:
        draft, bullet, text = self.draft, self.bullet, self.bullet.plain(words)
        if found := draft.vocabulary.steps.find(text):
            calls = tuple(draft.call(entry, self.setting, found[1]) for entry in meaning_of(found[0]))
            return Work(**self.common, calls=calls)
        if FINISH.fullmatch(words):
            return Finish(**self.common)
        if timed := timer(draft, bullet, words, self.setting):
            return Timer(**self.common, time=timed[0], unit=timed[1])
        if "guard" in self.common:
            refuse_second_branch(bullet, words)
        names_spec = any(bullet.link(mark)[1].casefold().endswith(".spec") for mark in re.findall(LINK, words))
        if names_spec or MEANT_AS_OWN.fullmatch(words) or re.search(r"\w\.spec\b", text):
            self.refuse_bare_values(words)
            opening = re.sub(rf"(?i)^(?:{LEAD_IN},? )+", "", text)
            raise bad_step(text, closest(opening.split(" ")[0], SHAPES) or "run")
        refuse_near_step(bullet.shown(words), draft.settings.askable)
        self.refuse_unlinked_spec(words)
        self.refuse_lost_guard(words)
        if nearest := draft.vocabulary.steps.nearest(text, 0.9):
            message = f"{quote(text)} is only guidance, because it is not a phrase from `steps:`"
            draft.report.warn(bullet.place, "unresolved-step", message, f"did you mean {quote(nearest)}?")
        return Work(**self.common)

    def refuse_bare_values(self, words: str) -> None:
        """Where backticks are all that it lacks."""
        bare = [match[0] for match in BARE_VALUE.finditer(words)]
        if bare and is_own_step(self.bullet, BARE_VALUE.sub(chr(FIRST_CODE), words)):
            message = f"{quote(self.bullet.plain(words))} lacks only backticks"
            help = f"a value is an expression, so put backticks around it: {', '.join(map(quote, bare))}"
            raise Mistake("bad-step", message, help)

    def refuse_unlinked_spec(self, words: str) -> None:
        """`Run notify`, where there is such a spec, and `Start [Notify](notify)`."""
        bullet = self.bullet
        targets = [bullet.link(mark)[1] for mark in re.findall(LINK, words)[:MOST_LINKS]]
        if named := UNLINKED_RUN.search(bullet.plain(words)):
            targets.append(named[1].casefold().replace(" ", "-"))
        for target in filter(re.compile(r"[\w-]+").fullmatch, targets):
            try:
                self.children.resolve(target)
            except Mistake:
                continue  # there is no such spec to run, so the words mean something else
            raise bad_step(bullet.plain(words), "for" if re.search(r"\bfor (?:each|every) ", key(words)) else "run")

    def refuse_lost_guard(self, words: str) -> None:
        bullet = self.bullet
        for _, rest in splits(words, GUARD_WORD):
            for condition in (rest, *(head for head, _ in splits(rest, r",|\. | then "))):
                is_named = re.fullmatch(NAME, bullet.plain(condition))
                if is_condition(self.draft.vocabulary, bullet, condition) and not is_named:
                    message = f"{quote(bullet.plain(condition))} would not be checked, because this step is guidance"
                    help = f"write: If CONDITION, STEP; or: {SHAPES['wait']}"
                    if is_condition(with_built_in_wording(self.draft, only_results=True), bullet, condition):
                        raise Mistake("bad-step", message, help)
                    # Words about a field are ordinary English, and may well be meant as advice.
                    self.draft.report.warn(bullet.place, "bad-step", message, help)
