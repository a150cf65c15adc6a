"""The `Results:` list, the steps that give results, and the sentences that read them."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations

from remit.expressions import parse
from remit.expressions.tree import Has, Name, nodes_in
from remit.language.bullets import Bullet
from remit.language.draft import Draft
from remit.language.fields import result_named
from remit.language.inputs import read_declaration
from remit.language.mistakes import Mistake, Place, closest, one_of, quote
from remit.language.words import NAME, form
from remit.model.conditions import Expr
from remit.model.contract import Contract, Result, values_in
from remit.model.steps import AskRole, Step, Work, callees_of, expressions_in

SOURCED = re.compile(r",? with (?:its |their )?sources(?=,|$)", re.IGNORECASE)
GIVING = form(r"(.+?)(,?) giving ((?:(?! giving ).)+)")
BETWEEN = re.compile(r",? and |, ?", re.IGNORECASE)
MOST_RESULTS = 50


def declare_results(draft: Draft, bullets: Sequence[Bullet]) -> None:
    for bullet in bullets:
        with draft.report.at(bullet.place):
            try:
                declared = _result(draft, bullet)
            except Mistake:
                draft.broken_results = True
                raise
            draft.results[declared.name] = declared


def _result(draft: Draft, bullet: Bullet) -> Result:
    if "results" in draft.vocabulary.facts:
        raise Mistake("shadowed-name", "the fact `results` would hide this spec's results", "rename it in remit.yaml")
    if len(draft.results) >= MOST_RESULTS:
        raise Mistake("too-large", f"this spec has more than {MOST_RESULTS} results", "hand some over as a list")
    words, sourced = SOURCED.subn("", bullet.words)
    declared = read_declaration(bullet, words, "result")
    if earlier := result_named(declared.name, draft.results):
        message = f"the result `{declared.name}` is already declared on line {earlier.line}"
        raise Mistake("repeated-name", message, "keep one of the two")
    if declared.presence == "asked":
        help = f"remove `asked when needed`, and write the step `Ask ROLE to TASK, giving {declared.name}`"
        raise Mistake("bad-result", "a result is asked for by a step", help)
    if any(
        re.match(r"(?i)with \w+$", choice) and closest(choice, ["with sources"]) for choice in declared.type.choices
    ):
        raise Mistake(
            "bad-result", f"{quote(bullet.text)} has a choice that reads as a qualifier", "write `with sources`"
        )
    return Result(**dict(declared), sourced=bool(sourced))


def split_giving(draft: Draft, bullet: Bullet, words: str) -> tuple[str, tuple[str, ...]]:
    """A step without its `, giving NAME`, and the names. `..., giving the customer a call` is only words."""
    match = None if bullet.plain(words) in draft.vocabulary.steps else GIVING.fullmatch(words)
    if not match:
        return words, ()
    typed = [name.strip() for name in BETWEEN.split(bullet.plain(SOURCED.sub("", match[3])))]
    found = [result_named(name, draft.results) for name in typed]
    if all(found):
        results = {one.name: one for one in found if one}
        if SOURCED.search(match[3]) and not any(one.sourced for one in results.values()):
            help = "move `, with sources` to the end of its bullet under `Results:`"
            raise Mistake("bad-result", "`with sources` would not be checked here", help)
        return match[1], tuple(results)
    unknown = typed[found.index(None)]
    message = f"there is no result {quote(unknown)}"
    is_a_name = bool(match[2]) and all(re.fullmatch(NAME, name) for name in typed)
    if draft.results and not draft.broken_results and (is_a_name or any(found)):
        raise Mistake("unknown-result", message, f"{one_of(unknown, draft.results)}, or add it under `Results:`")
    if is_a_name and not draft.broken_results:
        help = f"to have it handed over and checked, add `- {unknown}: TYPE` under `Results:`"
        draft.report.warn(bullet.place, "unknown-result", f"{message}, so this step hands nothing over", help)
    return words, ()


def giving(draft: Draft, step: Step, names: tuple[str, ...]) -> Step:
    if not names:
        return step
    if not isinstance(step, Work | AskRole) or (isinstance(step, Work) and step.cleanup):
        help = "only an agent's step or an `Ask` gives one; a child's outputs are read as `steps[N].outputs.NAME`"
        raise Mistake("bad-result", f"Remit takes this step itself, so nobody could give `{names[0]}`", help)
    if isinstance(step, AskRole) and (sourced := [name for name in names if draft.results[name].sourced]):
        message = f"`{sourced[0]}` needs sources, and a person who is asked makes no read through Remit"
        raise Mistake("bad-result", message, "take `with sources` off it, or have this step give another result")
    return step.model_copy(update={"gives": names})


def check_results(contract: Contract, draft: Draft) -> None:
    """Of a contract that has no other error, since a broken step may be the one that gives."""

    def error(line: int, code: str, message: str, help: str) -> None:
        draft.report.error(Place(contract.file, line), code, message, help)

    for one in contract.results:
        if not contract.givers(one.name):
            help = f"end an agent's step or an `Ask` with `, giving {one.name}`"
            error(one.line, "result-never-given", f"no step gives the result `{one.name}`", help)
        elif one.sourced and not _can_read(contract):
            message = f"`{one.name}` needs sources, but the executor may read nothing"
            help = "permit a read under `Permissions:`"
            draft.report.warn(Place(contract.file, one.line), "no-sources", message, help)
    for position, step in enumerate(contract.steps, 1):
        if isinstance(step, Work) and step.gives and contract.executor and contract.executor.follows_steps:
            message = f"the `steps` executor only makes fixed calls, so it can't give `{step.gives[0]}`"
            help = f"write `Ask ROLE to TASK, giving {step.gives[0]}`, or choose another executor"
            error(step.line, "bad-result", message, help)
        if step.cleanup and (untested := _untested(contract, position)):
            message = f"clean-up also runs when `{untested[0]}` has not been given, and this step would then fail"
            help = f"put it under: If `has(results.{untested[0]})`"
            draft.report.warn(Place(contract.file, step.line), "result-not-given", message, help)
        for name in _read_by(expressions_in(step)):
            givers = contract.givers(name)
            if step.cleanup and (again := _given_again_after_use(contract, name)):
                message = f"the clean-up would miss the work that was done for the first `{name}`"
                error(contract.steps[again - 1].line, "bad-result", message, "have this step give another result")
            if givers and not any(at < position and not contract.outline.excludes(at, position) for at in givers):
                help = f"read it after step {contract.outline.label(givers[0])}, on a path that takes that step"
                error(step.line, "result-not-given", f"the result `{name}` can't have been given by this step", help)
    at_entry = [(one.line, one) for one in (*contract.preconditions, *contract.assumptions, *contract.invariants)]
    deadline = contract.budgets.stated.get("finish_by")
    for line, part in [*at_entry, *([(deadline.line, contract.budgets.finish_by)] if deadline else [])]:
        for name in _read_by(values_in(part)):
            message = f"this is worked out as the run starts, before the result `{name}` can be given"
            error(line, "result-not-given", message, "read it in a later step, a permission, a goal or an output")


def _given_again_after_use(contract: Contract, name: str) -> int | None:
    """The step that gives a result a second time, where one between the two may have acted on the first."""
    excludes = contract.outline.excludes
    for first, again in combinations(contract.givers(name), 2):
        between = (at for at in range(first + 1, again) if not (excludes(first, at) or excludes(at, again)))
        acts = (isinstance(step := contract.steps[at - 1], Work) or callees_of(step) for at in between)
        if not excludes(first, again) and any(acts):
            return again
    return None


def _untested(contract: Contract, position: int) -> list[str]:
    """The results that a step reads with no `has` for them in its own `If`, or in one that decides on it."""
    guards = (contract.steps[at - 1].guard for at in (position, *contract.outline.deciders(position)))
    nodes = [node for guard in guards if guard for node in nodes_in(parse(guard.check.source))]
    read = _read_by(expressions_in(contract.steps[position - 1]))
    return [name for name in read if Has(Name("results"), name) not in nodes]


def _read_by(parts: Iterable[object]) -> list[str]:
    return sorted({name for part in parts if isinstance(part, Expr) for name in part.results})


def _can_read(contract: Contract) -> bool:
    is_permitted = any(contract.tools[name].kind == "read" for name in contract.permitted)
    return is_permitted or any(not fact.private for fact in contract.facts.values())
