"""`The order's total is over $500`: conditions that need no entry in remit.yaml."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from remit.language import field_checks
from remit.language.draft import Draft, Setting
from remit.language.field_checks import ORDERS, Compared
from remit.language.fields import Field, field_named
from remit.language.inputs import spell_type
from remit.language.mistakes import Mistake, Place, closest, quote
from remit.language.phrases import Phrase, Phrasebook
from remit.language.vocabulary import Code, ConditionEntry, Vocabulary
from remit.language.words import NUMBER, form, key
from remit.model.base import JsonObject

SENTENCE = form(r"(.{1,200}?) (?:(?:is|are) (not )?(.+)|(?:includes?|(do(?:es)? not) include) (.+))")
MOST_VALUES = 20  # after `is one of`
JOINTS_IN_A_CHOICE = 3
VALUE = rf""""[^"]*"|'[^']*'|{NUMBER}(?![^\s,])|[^\s",]+"""
ONE_VALUE = form(rf"""{VALUE}|[^\s"]+""")
ONE_OF = form(rf"one of:? ((?:(?>{VALUE})(?:,? or |, ?)){{0,{MOST_VALUES - 1}}}(?>{VALUE}))")
LISTED = form(rf"({VALUE})(?:,? or |, ?|$)")
ORDERED = form(rf"({'|'.join(ORDERS)}|before|after) (.+)")
HELP = "one value, in quotes if it has spaces"

Check = Callable[[Field, list[Compared]], str]


class Sentence(NamedTuple):
    subject: Field
    check: Check
    values: list[Compared]


def with_built_in_wording(draft: Draft, setting: Setting | None = None, *, only_results: bool = False) -> Vocabulary:
    """The project's vocabulary, as one spec has it."""
    conditions = BuiltInConditions(draft, setting or draft.at_end, only_results)
    return replace(draft.catalogue.vocabulary, conditions=conditions)


class BuiltInConditions(Phrasebook[ConditionEntry]):
    """A phrase of the project's own wins."""

    def __init__(self, draft: Draft, setting: Setting, only_results: bool) -> None:
        self._own = draft.catalogue.vocabulary.conditions
        self.phrases, self._draft, self._setting, self._only_results = self._own.phrases, draft, setting, only_results

    def most_joints(self, words: str) -> int:
        return max(self._own.most_joints(words), MOST_VALUES if "one of" in words.casefold() else JOINTS_IN_A_CHOICE)

    def __contains__(self, text: str) -> bool:
        return text in self._own or self._read(text) is not None

    def find(self, text: str) -> tuple[Phrase[ConditionEntry], JsonObject] | None:
        if text in self._own or (sentence := self._read(text)) is None:
            return self._own.find(text)
        phrase = Phrase[ConditionEntry]("The field is so", Place("", 0))
        phrase.meaning = ConditionEntry(Code(self._cel(sentence)))
        return phrase, {}

    def nearest(self, text: str, cutoff: float = 0.6) -> str | None:
        return self._own.nearest(text, cutoff)

    def help(self, text: str, section: str) -> str:
        match = SENTENCE.fullmatch(text)
        subject = self._field(match[1]) if match else None
        if subject is None or subject.is_whole_fact:
            return self._own.help(text, section)
        if subject.result and subject.type:
            return f"`{subject.result}` is {spell_type(subject.type)}; compare it with {HELP}"
        if self.nearest(text, 0.85):
            return f"{self._own.help(text, section)}; or, to compare `{subject.cel}` with a word, put that in quotes"
        return f"compare `{subject.cel}` with {HELP}, as in `is`, `is over` or `is one of`"

    def _field(self, words: str) -> Field | None:
        found = field_named(self._draft, self._setting, words)
        return found if found and (found.result or not self._only_results) else None

    def _value(self, words: str) -> Compared | None:
        """Only a single one counts, so that `the remedy is trim and ...` is left to be split."""
        if ONE_VALUE.fullmatch(words) or field_checks.DAYS_AWAY.fullmatch(words):
            return words
        return self._field(words) if key(words).startswith("the ") else None

    def _read(self, text: str) -> Sentence | None:
        match = SENTENCE.fullmatch(text)
        if not match or not (subject := self._field(match[1])):
            return None
        choices = set(map(key, subject.type.choices)) if subject.type else set()
        is_negated, rest = bool(match[2] or match[4]), match[3] or match[5]
        check: Callable[..., str] = field_checks.equal
        values: list[Compared | None]
        if match[5]:
            check, values = field_checks.includes, [self._value(rest)]
        elif key(whole := (match[2] or "") + rest) in choices:  # such as `not needed`
            is_negated, values = False, [whole]
        elif key(rest) in choices:
            values = [rest]
        elif key(rest) == "empty":
            check, values = field_checks.empty, []
        elif ordered := ORDERED.fullmatch(rest):
            check = partial(field_checks.ordered, key(ordered[1]))
            values = [self._value(ordered[2])]
        elif subject.is_whole_fact and subject.type is None:
            return None  # `The order is paid` is a phrase that is missing
        elif listed := ONE_OF.fullmatch(rest):
            values = [*LISTED.findall(listed[1])]
        elif not subject.result and self._may_be_a_slip(text, rest):
            return None
        else:
            values = [self._value(rest)]
        known = [value for value in values if value is not None]
        return Sentence(subject, partial(check, negated=is_negated), known) if len(known) == len(values) else None

    def _may_be_a_slip(self, text: str, word: str) -> bool:
        """For a phrase of the project's own that ends in nearly this word."""
        phrase = self.nearest(text, 0.85) if word.isalpha() else None
        return bool(phrase and closest(word, phrase.split()[-1:], 0.75))

    def _cel(self, sentence: Sentence) -> str:
        """Of an input that is also an argument of the call, it is the stricter reading that counts."""
        subject, check, values = sentence
        fields = [one for one in (subject, *values) if isinstance(one, Field)]
        for one in (one for one in fields if one.rival):
            help = f"write `the input's {one.rival}`, or name a field of the fact"
            raise Mistake("ambiguous-phrase", f"{quote(one.rival or '')} is both an input and a fact", help)
        if not any(one.argument for one in fields):
            return check(subject, values)
        of_call = check(_in_call(subject), [_in_call(one) if isinstance(one, Field) else one for one in values])
        return f"({of_call}) {'&&' if self._setting.permits else '||'} ({check(subject, values)})"


def _in_call(field: Field) -> Field:
    return field._replace(cel=field.argument or field.cel)
