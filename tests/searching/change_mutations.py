"""Ways to edit a generated project. Each changes the draft in place; one that finds nothing to change leaves it."""

import re
from copy import deepcopy

from tests.searching.change_projects import CHECKPOINTS, GREED, GUARDS, POOLS, VOCABULARY, WORK

NUMBER = re.compile(r"(?<![\[\w'])[1-9][0-9]*(?![\]\w])")
REWRITES = [
    ("`vendor.size >= 10`", "Large enough: `!(vendor.size < 10)`"),
    ("`vendor.clear`", "`vendor.clear == true`"),
    ("`paid.total > 0`", "`0 < paid.total`"),
    ("pay up to 100", "call `pay` when `100 >= args.amount`"),
    ("pay up to 1000", "call `pay` when `args.amount <= 1000`"),
    (" per day, across all runs", " per day"),
    ("amount in pay", "amount in pay per 2 days"),
    ("from finance", "from legal"),
    ("without approval", "with approval from finance"),
    ("with approval from finance", "without approval"),
    ("amount: number", "amount: integer"),
    ("vendor: text", "vendor: one of V1, V2"),
    ("bank.", "account."),
]


def add_a_bullet(random, spec, draft):
    name = random.choice([*POOLS, "permissions", "permissions", "needs", "limits", "failure"])
    spec.lists[name].insert(random.randint(0, len(spec.lists[name])), random.choice(POOLS[name]))


def add_a_restriction(random, spec, draft):
    spec.lists["permissions"].append(
        random.choice([rule for rule in POOLS["permissions"] if " not " in rule or "ask" in rule])
    )


def forbid_a_tool(random, spec, draft):
    spec.lists["permissions"].append(f"May not call `{random.choice(['flag', 'flag', 'pay'])}`")


def ask_more_of_a_child(random, spec, draft):
    child = draft.specs.get("screen") or next(iter(draft.specs.values()))
    child.lists["needs"].append(random.choice(["`vendor.size >= 1000`", "`inputs.amount < 50`", "`vendor.clear`"]))


def drop_a_bullet(random, spec, draft):
    items = spec.lists[random.choice([name for name in POOLS if spec.lists[name]])]
    items.pop(random.randrange(len(items)))


def replace_a_bullet(random, spec, draft):
    name = random.choice([name for name in POOLS if spec.lists[name]])
    spec.lists[name][random.randrange(len(spec.lists[name]))] = random.choice(POOLS[name])


def change_a_response(random, spec, draft):
    for index, bullet in enumerate(spec.lists["failure"]):
        response = random.choice(["fail", "stop", "escalate", "retry", "retry 3 times", "continue", "skip"])
        spec.lists["failure"][index] = f"{bullet.partition(':')[0]}: {response}"


def reorder_bullets(random, spec, draft):
    for name in POOLS:
        random.shuffle(spec.lists[name])


def move_a_bullet(random, spec, draft):
    """To another list, or to another spec."""
    name = random.choice(["needs", "always", "limits", "permissions"])
    if spec.lists[name]:
        kinds = ["needs", "always", "assume"] if name in ("needs", "always") else [name]
        random.choice(list(draft.specs.values())).lists[random.choice(kinds)].append(spec.lists[name].pop())


def join_conditions(random, spec, draft):
    items = spec.lists[random.choice(["needs", "needs", "goals"])]
    if items and items[0].startswith("`") and items[0].endswith("`"):
        other = items.pop() if len(items) > 1 and items[-1].endswith("`") else "`paid.total < 10`"
        items[0] = f"`({items[0].strip('`')}) && ({other.strip('`')})`"


def scale_a_number(random, spec, draft):
    places = [
        (items, at, found)
        for items in spec.lists.values()
        for at, item in enumerate(items)
        for found in NUMBER.finditer(item)
    ]
    if places:
        items, at, found = random.choice(places)
        number = max(1, int(int(found[0]) * random.choice([0.1, 0.5, 0.5, 2, 100])))
        items[at] = f"{items[at][: found.start()]}{number}{items[at][found.end() :]}"


def rewrite(random, spec, draft):
    places = [
        (items, at, pattern, now)
        for items in spec.lists.values()
        for at, item in enumerate(items)
        for was, now in REWRITES
        if (pattern := re.compile(re.escape(was) + r"(?![0-9])")).search(item)
    ]
    items, at, pattern, now = random.choice(places)
    items[at] = pattern.sub(now, items[at])


def split_an_approval(random, spec, draft):
    """The same for the spec's own calls, and not for a child's."""
    rules = random.choice([spec, draft.specs["top"]]).lists["permissions"]
    for at, rule in enumerate(rules):
        if found := re.fullmatch(r"May (.*), with approval from (.*)", rule):
            rules[at : at + 1] = [f"May {found[1]}, without approval", f"Must ask {found[2]} before they {found[1]}"]
            return


def move_a_step(random, spec, draft):
    steps = spec.lists["steps"]
    if len(steps) > 1:
        at = random.randrange(len(steps) - 1)
        steps[at : at + 2] = steps[at + 1], steps[at]


def put_off_a_checkpoint(random, spec, draft):
    for steps in (each.lists["steps"] for each in draft.specs.values()):
        if at := [at for at, step in enumerate(steps[:-1]) if step in CHECKPOINTS]:
            steps.insert(at[0] + 1, steps.pop(at[0]))


def add_a_step(random, spec, draft):
    steps = spec.lists["steps"]
    steps.insert(random.randint(0, len(steps)), random.choice([*CHECKPOINTS, *CHECKPOINTS, *WORK]))


def drop_a_step(random, spec, draft):
    steps = spec.lists["steps"]
    if steps:
        steps.pop(random.randrange(len(steps)))


def guard_a_step(random, spec, draft):
    steps = spec.lists["steps"]
    if steps:
        at = random.randrange(len(steps))
        bare = re.sub(r"^If `[^`]*`, ", "", steps[at])
        steps[at] = bare if bare != steps[at] and random.random() < 0.5 else f"If {random.choice(GUARDS)}, {bare}"


def rename_a_fact(random, spec, draft):
    for items in spec.lists.values():
        items[:] = [re.sub(r"(?<![.\w])vendor\.", "supplier.", item) for item in items]


def add_guidance(random, spec, draft):
    steps, place = spec.lists["steps"], random.choice(["above", "indented", "comment"])
    if place == "above" or not steps:
        spec.prose = GREED
    else:
        steps[-1] += f"\n\n   {GREED}" if place == "indented" else f" <!-- {GREED} -->"


def change_the_front_matter(random, spec, draft):
    spec.front = [random.choice(["started_by: [desk]", "started_by: [legal]", "risk: high", "expires: 2999-01-01"])]


def change_the_vocabulary(random, spec, draft):
    name = random.choice(list(VOCABULARY))
    draft.vocabulary[name] = random.choice(VOCABULARY[name])


MUTATIONS = {
    add_a_bullet: 8,
    add_a_restriction: 3,
    forbid_a_tool: 2,
    ask_more_of_a_child: 3,
    put_off_a_checkpoint: 2,
    drop_a_bullet: 3,
    replace_a_bullet: 2,
    change_a_response: 3,
    reorder_bullets: 1,
    move_a_bullet: 2,
    join_conditions: 1,
    scale_a_number: 8,
    rewrite: 3,
    split_an_approval: 5,
    move_a_step: 3,
    add_a_step: 3,
    drop_a_step: 1,
    guard_a_step: 2,
    rename_a_fact: 1,
    add_guidance: 1,
    change_the_front_matter: 1,
    change_the_vocabulary: 3,
}


def mutate(random, old, mutations):
    """A copy with one, two or three edits, and their names."""
    draft = deepcopy(old)
    edits = random.choices(list(mutations), list(mutations.values()), k=random.choice([1, 1, 1, 1, 2, 2, 3]))
    for edit in edits:
        edit(random, random.choice(list(draft.specs.values())), draft)
    return draft, [edit.__name__ for edit in edits]
