"""Choices, timers, clean-up and paced retries for a generated project, and ways to edit them."""

import re

from tests.searching.change_mutations import MUTATIONS
from tests.searching.change_projects import CHECKPOINTS, GUARDS, Spec, generate

CONDITIONS = [*GUARDS, "`paid.total >= 50`", "`vendor.flagged`", "`!vendor.flagged`"]
TIMERS = ["Wait 1 day", "Wait 2 days"]
WAIT = CHECKPOINTS[-1]
OTHERS = ["Pay the fee", "Pay the fee", "Flag it", "Finish", *CHECKPOINTS[:2], *TIMERS]
RELEASES = ["Release it", "Release it", "Run [It](closer.spec)"]
RETRIES = [
    "retry every 1 hour for 3 hours, then fail",
    "retry every 1 hour for 1 hour, then continue",
    "retry 2 times, every 1 hour, then escalate",
    "retry once, then fail",
]
MAY_RELEASE = "May call `release`, without approval"
ON_RELEASE = ["May not call `release`", "Must ask legal before they call `release`"]


def generate_branching(random):
    draft = generate(random)
    for spec in [draft.specs["top"], random.choice(list(draft.specs.values()))]:
        random.choice([add_a_choice, add_a_choice, add_a_block, add_a_fallback, add_a_timer])(random, spec, draft)
        if random.random() < 0.2:
            pace_a_retry(random, spec, draft)
        _permit(spec, "May pay up to 100, without approval", "May call `flag`")
    if random.random() < 0.5:
        spec, release = random.choice(list(draft.specs.values())), random.choice(RELEASES)
        spec.lists["cleanup"] = [release]
        if "closer" in release:
            lists = {name: [] for name in spec.lists} | {"inputs": ["vendor: text"], "goals": ["`vendor.size > 0`"]}
            spec = draft.specs["closer"] = Spec("steps", lists | {"steps": ["Release it for the parent"]})
        _permit(spec, MAY_RELEASE)
    return draft


def _permit(spec, *rules):
    spec.lists["permissions"] += [rule for rule in rules if rule not in spec.lists["permissions"]]


def _after(opening, step):
    return f"{opening} {step[0].lower()}{step[1:]}"


def _plain(random, spec):
    """The index of a step that has no `If` or `Otherwise`, which is added if there is none."""
    steps = spec.lists["steps"]
    if not (found := [at for at, step in enumerate(steps) if not step.startswith(("If", "Otherwise"))]):
        steps.append("Look it over")
    return random.choice(found or [len(steps) - 1])


def add_a_choice(random, spec, draft):
    steps, at = spec.lists["steps"], _plain(random, spec)
    branches = random.sample([steps[at], random.choice(OTHERS)], 2) + random.sample(OTHERS, random.random() < 0.3)
    guards = random.sample(CONDITIONS, 2)
    openings = [f"If {guards[0]},", *[f"Otherwise, if {guards[1]},"] * (len(branches) - 2), "Otherwise,"]
    steps[at : at + 1] = map(_after, openings, branches)


def add_a_block(random, spec, draft):
    steps, at = spec.lists["steps"], _plain(random, spec)
    first = random.choice([step for step in OTHERS if step != "Finish"])
    steps[at] = f"If {random.choice(CONDITIONS)}:\n   1. {first}\n   2. {steps[at]}"
    steps[at + 1 : at + 1] = [_after("Otherwise,", random.choice(OTHERS))] * (random.random() < 0.5)


def add_a_fallback(random, spec, draft):
    steps, at = spec.lists["steps"], _plain(random, spec)
    steps[at:at] = [] if steps[at].startswith(("Wait until", "Repeat")) else [WAIT]
    steps.insert(at + 1, _after("Otherwise,", random.choice(OTHERS)))


def add_a_timer(random, spec, draft):
    steps = spec.lists["steps"]
    steps.insert(random.randint(0, len(steps)), random.choice(TIMERS))


def pace_a_retry(random, spec, draft):
    others = [rule for rule in spec.lists["failure"] if not rule.startswith("Tool failure")]
    spec.lists["failure"] = [*others, f"Tool failure: {random.choice(RETRIES)}"]


def add_an_alternative(random, spec, draft):
    steps = spec.lists["steps"]
    opening = random.choice(["Otherwise,", f"Otherwise, if {random.choice(CONDITIONS)},"])
    steps.insert(random.randint(0, len(steps)), _after(opening, random.choice([*CHECKPOINTS[:2], *TIMERS])))


def _rewrite(random, spec, pattern, replacements):
    steps = spec.lists["steps"]
    if found := [at for at, step in enumerate(steps) if re.search(pattern, step)]:
        at = random.choice(found)
        steps[at] = re.sub(pattern, random.choice(replacements), steps[at], count=1)


def tighten_or_loosen_a_guard(random, spec, draft):
    _rewrite(random, spec, r"([Ii]f) `([^`]*)`", [r"\1 `(\2) && vendor.clear`", r"\1 `(\2) || inputs.amount > 50`"])


def wait_for_more(random, spec, draft):
    _rewrite(random, spec, r"until `([^`]*)`", [r"until `\1 && vendor.clear`", r"until `\1 && inputs.amount > 50`"])


def change_a_timer(random, spec, draft):
    _rewrite(random, spec, r"(?<=ait )\d+ days?", ["1 day", "2 days", "48 hours", "3 days"])


def drop_an_otherwise(random, spec, draft):
    _rewrite(random, spec, r"^Otherwise, ", [""])


def restrict_the_cleanup(random, spec, draft):
    if any(each.lists.get("cleanup") for each in draft.specs.values()):
        spec.lists["permissions"].append(random.choice(ON_RELEASE))


def change_the_cleanup(random, spec, draft):
    for each in draft.specs.values():
        if cleanup := each.lists.get("cleanup"):
            if random.random() < 0.5:
                each.lists["steps"].append(cleanup.pop())
            else:
                cleanup.insert(0, random.choice([*CHECKPOINTS[:2], *TIMERS]))


BRANCHING_MUTATIONS = MUTATIONS | {
    add_a_timer: 6,
    change_a_timer: 6,
    pace_a_retry: 4,
    add_an_alternative: 6,
    add_a_fallback: 2,
    tighten_or_loosen_a_guard: 6,
    wait_for_more: 6,
    drop_an_otherwise: 2,
    restrict_the_cleanup: 5,
    change_the_cleanup: 3,
}
