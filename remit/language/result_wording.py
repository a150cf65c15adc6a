"""`The remedy is trim`: conditions on a spec's results that need no entry in remit.yaml."""

import json
from collections.abc import Mapping
from functools import cached_property

from remit.language.inputs import read_value, spell_type
from remit.language.mistakes import Mistake, Place, one_of, quote
from remit.language.phrases import Phrase, Phrasebook
from remit.language.vocabulary import Code, ConditionEntry
from remit.language.words import form, key, unquoted
from remit.model.base import JsonObject
from remit.model.contract import Result

IS = form(r"(.{1,200}?) is (not )?(.+)")
JOINTS_IN_A_VALUE = 3


def result_named(words: str, results: Mapping[str, Result]) -> Result | None:
    """`the root cause` names `root_cause`."""
    spellings = {key(name.replace("_", " ")): one for name, one in results.items()}
    spelt = key(words.replace("_", " "))
    return spellings.get(spelt) or spellings.get(spelt.removeprefix("the "))


class ConditionsWithResults(Phrasebook[ConditionEntry]):
    """The project's conditions, as one spec has them. A phrase of the project's own wins."""

    def __init__(self, own: Phrasebook[ConditionEntry], results: Mapping[str, Result]) -> None:
        self.phrases, self._own, self._results = own.phrases, own, results

    @cached_property
    def most_joints(self) -> int:
        """A choice or a quoted text may hold some."""
        return max(self._own.most_joints, JOINTS_IN_A_VALUE)

    def __contains__(self, text: str) -> bool:
        return text in self._own or self._parts(text) is not None

    def find(self, text: str) -> tuple[Phrase[ConditionEntry], JsonObject] | None:
        if text in self._own or (parts := self._parts(text)) is None:
            return self._own.find(text)
        result, operator, value = parts
        phrase = Phrase[ConditionEntry](f"The {result.name} is so", Place("", result.line))
        phrase.meaning = ConditionEntry(Code(f"results.{result.name} {operator} {_literal(value, result)}"))
        return phrase, {}

    def help(self, text: str, section: str) -> str:
        match = IS.fullmatch(text)
        if match and (result := result_named(match[1], self._results)):
            return (
                f"`{result.name}` is {spell_type(result.type)}; compare it with one value, in quotes if it has spaces"
            )
        return self._own.help(text, section)

    def _parts(self, text: str) -> tuple[Result, str, str] | None:
        """Only a single value counts, so that `the remedy is trim and ...` is left to be split."""
        match = IS.fullmatch(text)
        if not match or not (result := result_named(match[1], self._results)):
            return None
        choices, whole = set(map(key, result.type.choices)), (match[2] or "") + match[3]
        if key(whole) in choices:  # such as `not needed`
            return result, "==", whole
        value = match[3]
        is_quoted = unquoted(value) != value and value[0] not in value[1:-1]
        return (
            (result, "!=" if match[2] else "==", value)
            if is_quoted or " " not in value or key(value) in choices
            else None
        )


def _literal(text: str, result: Result) -> str:
    if result.type.item:
        help = f"write it in CEL, like `'{unquoted(text)}' in results.{result.name}`"
        raise Mistake("bad-result", f"`{result.name}` is a list, so it can't be {quote(text)}", help)
    if result.type.kind == "text" and key(text) in ("given", "empty", "set", "known", "missing", "blank"):
        help = f"write `has(results.{result.name})` or `results.{result.name} == ''`; or put the word in quotes"
        raise Mistake("bad-result", f"this would compare `{result.name}` with the word {quote(text)}", help)
    try:
        value = json.dumps(read_value(text, result.type), ensure_ascii=False)
    except Mistake as mistake:
        help = one_of(text, result.type.choices) if result.type.choices else mistake.help
        raise Mistake("bad-result", f"the result `{result.name}` can never be {quote(text)}", help) from None
    return f"timestamp({value})" if result.type.kind in ("date", "time") else value
