"""`The order's total`: which value of a run some words name, and what is known of its type."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from remit.expressions.shapes import Shape, field_shape, fields_of, item_shape, shape_of
from remit.expressions.tree import Name, Node, Select, render
from remit.language.draft import Draft, Setting
from remit.language.words import NAME, form, key
from remit.model.contract import InputType, Result

POSSESSIVE = form(r"(?:'s|(?<=s)') ")
FIELD = form(rf"{NAME}(?: (?!(?:and|or|not|is|are)\b)\w+){{0,4}}")
KINDS = {"string": "text", "integer": "number", "number": "number", "boolean": "boolean"}


class Field(NamedTuple):
    cel: str
    type: InputType | None  # None: no schema says
    result: str | None = None  # its name, if it is one of the spec's results
    is_whole_fact: bool = False
    argument: str | None = None  # the CEL of the call's argument that has this input's name
    rival: str | None = None  # the fact that has this input's name


def result_named(words: str, results: Mapping[str, Result]) -> Result | None:
    """`the root cause` names `root_cause`."""
    spellings = {key(name.replace("_", " ")): one for name, one in results.items()}
    spelt = key(words.replace("_", " "))
    return spellings.get(spelt) or spellings.get(spelt.removeprefix("the "))


def field_named(draft: Draft, setting: Setting, words: str) -> Field | None:
    if result := result_named(words, draft.results):
        return Field(f"results.{result.name}", result.type, result.name)
    root, *path = POSSESSIVE.split(re.sub(r"(?i)^the ", "", words))
    if not all(map(FIELD.fullmatch, [root, *path])):
        return None
    variables = {name: schema for name, schema in setting.variables.items() if name not in ("args", "history")}
    arguments = shape_of(setting.variables.get("args"))
    fact = _among(root, draft.vocabulary.facts)
    if name := _among(root, variables):
        return _below(Name(name), shape_of(variables[name]), path)
    if not path and (found := _input(draft, root)):
        argument = _argument(arguments, root)
        return found._replace(argument=argument and argument.cel, rival=fact)
    if fact:
        return _below(Name(fact), shape_of(draft.catalogue.schema(fact)), path)._replace(is_whole_fact=not path)
    if not path:
        return _argument(arguments, root)
    if key(root) == "call":
        return _below(Name("args"), arguments, path)
    return _input(draft, path[0]) if key(root) == "input" and not path[1:] else None


def _input(draft: Draft, words: str) -> Field | None:
    name = _among(words, (name for name, one in draft.inputs.items() if one.line))
    return Field(f"inputs.{name}", draft.inputs[name].type) if name else None


def _argument(arguments: Shape, words: str) -> Field | None:
    listed = (name for one in arguments or () for name in one.schema.get("properties", ()))
    return _below(Name("args"), arguments, [name]) if (name := _among(words, listed)) else None


def _below(node: Node, shape: Shape, path: list[str]) -> Field:
    """A field that the schema lacks is left for the check of the expression, which suggests another."""
    for words in path:
        spelt = "_".join(word.lower() if word.istitle() else word for word in words.split())
        name = _among(words, fields_of(shape) or ()) or spelt
        node, shape = Select(node, name), field_shape(shape, name)
    return Field(render(node), _type_of(shape))


def _among(words: str, names: Iterable[str]) -> str | None:
    """`budget holder` names `budget_holder` or `budgetHolder`. Where two fit, only the exact spelling chooses."""
    alike = [name for name in names if _letters(name) == _letters(words)]
    return words if words in alike else alike[0] if len(alike) == 1 else None


def _letters(name: str) -> str:
    return re.sub(r"[ _-]", "", name).casefold()


def _type_of(shape: Shape) -> InputType | None:
    if not shape or len(shape) > 1:
        return None
    schema = shape[0].schema
    if schema["type"] == "array":
        return InputType(kind="list", item=_type_of(item_shape(shape)))
    if schema["type"] == "string" and (choices := schema.get("enum")):
        return InputType(kind="choice", choices=tuple(one for one in choices if isinstance(one, str)))
    return InputType.model_validate({"kind": KINDS[schema["type"]]}) if schema["type"] in KINDS else None
