"""The `Inputs:` list."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, Literal

from remit.language.bullets import CODE, Bullet
from remit.language.draft import Draft
from remit.language.mistakes import Mistake, one_of, quote
from remit.language.words import NAME, count, form, number, unquoted
from remit.model.base import Json
from remit.model.contract import Input, InputType
from remit.model.typed_text import Ambiguous, split_list

KINDS: tuple[Any, ...] = ("text", "number", "integer", "boolean", "date", "time")
INPUT = form(rf"({NAME}|{CODE}): ?(.+?)(?:, ?(?:(optional)|(asked when needed)|default:? (.+)))?")
CHOICE = form(r"one of:? (.+)")
LIST = form(r"list of (.+)")
QUALIFIERS = ("optional", "asked when needed", "default VALUE")
DEEPEST_LIST = 4


def declare_inputs(draft: Draft, bullets: Iterable[Bullet], text: str) -> None:
    # A name typed in another case means the one that the expressions use.
    used = set(re.findall(rf"\binputs\.({NAME})", text))
    used |= draft.vocabulary.input_names
    spellings = {name.casefold(): name for name in sorted(used, reverse=True)}
    for bullet in bullets:
        with draft.report.at(bullet.place):
            declared = read_declaration(bullet, bullet.words)
            name = declared.name if declared.name in used else spellings.get(declared.name.casefold(), declared.name)
            if name in draft.inputs:
                message = f"the input `{name}` is already declared on line {draft.inputs[name].line}"
                raise Mistake("repeated-name", message, "keep one of the two")
            draft.add_input(declared.model_copy(update={"name": name}))


def read_declaration(bullet: Bullet, words: str, noun: str = "input") -> Input:
    match = INPUT.fullmatch(words)
    if not match or not re.fullmatch(NAME, name := bullet.plain(match[1])):
        help = "write `name: TYPE`, with a name of letters, digits and underscores, like `order_id: text`"
        article = "an" if noun == "input" else "a"
        raise Mistake(f"bad-{noun}", f"{quote(bullet.plain(bullet.words))} is not {article} {noun}", help)
    kind = _type(bullet.plain(match[2]))
    presence: Literal["required", "optional", "default", "asked"] = (
        "optional" if match[3] else "asked" if match[4] else "default" if match[5] else "required"
    )
    default = read_value(bullet.plain(match[5]), kind) if match[5] else None
    return Input(text=bullet.text, line=bullet.place.line, name=name, type=kind, presence=presence, default=default)


def _type(text: str, depth: int = 0) -> InputType:
    if (match := LIST.fullmatch(text)) and depth < DEEPEST_LIST:
        return InputType(kind="list", item=_type(match[1], depth + 1))
    if match := CHOICE.fullmatch(text):
        choices = tuple(dict.fromkeys(_items(re.sub(r",? or (?=[^,\"']+$)", ", ", match[1]))))
        if any(re.fullmatch(r"optional|asked when needed|default .+", choice, re.IGNORECASE) for choice in choices):
            raise Mistake("bad-input", "an input takes one qualifier, at its end", one_of("", QUALIFIERS))
        return InputType(kind="choice", choices=choices)
    word = text.casefold().removesuffix("s") if depth else text.casefold()
    if word in KINDS:
        return InputType(kind=KINDS[KINDS.index(word)])
    head, _, rest = text.partition(",")
    if head.casefold() in KINDS:
        raise Mistake("bad-input", f"{quote(rest.strip())} can't follow a type", one_of(rest.strip(), QUALIFIERS))
    raise Mistake("unknown-type", f"{quote(text)} is not a type", one_of(text, [*KINDS, "one of a, b", "list of TYPE"]))


def _items(text: str, *, of_numbers: bool = False) -> list[str]:
    try:
        return split_list(text, of_numbers=of_numbers)
    except Ambiguous as error:
        raise Mistake("bad-input", f"{quote(text)} can be read in two ways", str(error)) from None


def read_value(text: str, wanted: InputType) -> Json:
    if wanted.item:
        items = _items(text.removeprefix("[").removesuffix("]"), of_numbers=wanted.of_numbers)
        return [read_value(item, wanted.item) for item in items]
    text = unquoted(text)
    if wanted.kind == "text":
        return text
    if wanted.kind == "number":
        return number(text)
    if wanted.kind == "integer":
        return count(text, least=-(2**53))
    if wanted.kind in ("date", "time"):
        try:
            moment = date.fromisoformat(text) if wanted.kind == "date" else datetime.fromisoformat(text.upper())
            return moment.isoformat()
        except ValueError:
            help = "write it like `2030-01-31`" if wanted.kind == "date" else "write it like `2030-01-31T09:00:00Z`"
            raise Mistake("bad-input", f"the default {quote(text)} is not a {wanted.kind}", help) from None
    known: dict[str, Json] = {"true": True, "yes": True, "false": False, "no": False}
    if wanted.kind == "choice":
        known = {choice.casefold(): choice for choice in wanted.choices}
    if text.casefold() not in known:
        raise Mistake("bad-input", f"the default {quote(text)} is not a value of this input", one_of(text, known))
    return known[text.casefold()]


def spell_type(kind: InputType) -> str:
    if kind.item:
        return f"list of {spell_type(kind.item)}"
    return "one of " + ", ".join(kind.choices) if kind.choices else kind.kind
