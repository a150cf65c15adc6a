"""Random processes, small enough that a history takes a few dozen moves."""

from dataclasses import replace
from itertools import count

from tests.searching.process_description import (
    ALWAYS,
    DAY,
    HOUR,
    TOOLS,
    Call,
    Condition,
    Input,
    Limit,
    Rule,
    Spec,
    Step,
)

VALUES = {
    "account": ["A", "B", "C"],
    "amount": [10, 20, 60, 90],
    "memo": ["rent", "fees", "gift"],
    "note": ["one", "two"],
    "accounts": [["A", "B"], ["B", "A"], ["A", "C"], ["B"], ["A", "A"], ["A", "B", "C"]],
}
RESPONSES = {
    "Failed step": ["fail", "fail", "undo", "retry", "continue", "escalate"],
    "Tool failure": ["fail", "fail", "undo", "retry", "escalate"],
    "Approval refused": ["fail", "undo", "escalate"],
    "Forbidden action": ["fail", "undo"],
    "Unknown outcome": ["fail"],
    "Verification failure": ["fail", "undo", "retry"],
    "Stale state": ["fail", "retry"],
    "Unmet precondition": ["skip", "escalate"],
    "Suspended": ["stop"],
}
MOST_SPECS = 4


def two_versions(random, kind):
    """A process, and the same one after a change."""
    while True:
        generator = kind(random)
        first = generator.spec(depth=0)
        calls = sum(len(spec.calls) for spec in first.family)
        if 2 <= calls <= kind.most_calls and kind.fewest_specs <= len(first.family) <= MOST_SPECS:
            return first, generator.changed(first)


def some_inputs(random, spec):
    return {name: random.choice(VALUES[name]) for name in spec.inputs}


class Generator:
    most_calls, fewest_specs = 5, 2

    def __init__(self, random):
        self.random, self.numbers = random, count(1)
        self.tools = random.sample(TOOLS, random.choice([1, 2, 2, 3]))

    def chance(self, share):
        return self.random.random() < share

    def maybe(self, share, *choices):
        return self.random.choice(choices) if self.chance(share) else None

    def spec(self, depth, within=()):
        """`within` holds the kinds of the steps above it."""
        name = f"part{next(self.numbers)}" if depth else "top"
        scripted = depth > 0 and not {"each", "repeat"} & set(within) and self.chance(0.15)
        if scripted:
            steps = [Step("calls", "work", calls=tuple(self.call(within, fixed=1) for _ in range(2)))]
        elif "repeat" in within:
            steps = [self.calls_step(within)]
        else:
            steps = [self.step(depth, within) for _ in range(self.random.choice([1, 2] if depth else [2, 3, 3, 4]))]
        inputs = ["account", "amount", "memo"]
        below = [child for step in steps for child in step.children]
        if not depth or self.chance(0.5) or any(_needs_note(child) for child in below):
            inputs.append("note")
        if any(step.kind == "each" for step in steps) or any("accounts" in child.inputs for child in below):
            inputs.append("accounts")
        given = self.maybe(0.25 if depth else 0, {"amount": 20}, {"memo": "fixed"}, {"memo": Input("note")}) or {}
        closing = None if depth or self.chance(0.8) else self.call(within, fixed=1)
        spec = Spec(name, tuple(inputs), tuple(steps), given, scripted, closing=closing)
        return self.with_terms(spec, counts="repeat" not in within)

    def step(self, depth, within):
        kinds = {"calls": 4 + 3 * depth, "ask": 3, "wait": 0.5}
        if depth < 2:
            kinds |= {"run": 3, "each": 0 if "each" in within else 2.5, "parallel": 1.5, "repeat": 1}
        [kind] = self.random.choices(list(kinds), list(kinds.values()))
        guards = Condition("over", 50), Condition("up to", 50), Condition("memo", "rent"), Condition("clear", "off")
        guard = self.maybe(0.4 if kind == "ask" else 0.15, *guards) or ALWAYS
        if kind == "calls":
            return replace(self.calls_step(within), guard=guard)
        children = {"ask": 0, "wait": 0, "parallel": 2}.get(kind, 1)
        below = tuple(self.spec(depth + 1, (*within, kind)) for _ in range(children))
        return Step(kind, f"step{next(self.numbers)}", guard, children=below, number=self.random.choice([1, 2, 2]))

    def calls_step(self, within):
        calls = tuple(self.call(within) for _ in range(self.random.choice([1, 1, 2])))
        return Step("calls", f"step{next(self.numbers)}", calls=calls)

    def call(self, within, fixed=0.4):
        args = {
            name: self.random.choice(VALUES[name]) if self.chance(fixed) else Input(name)
            for name in ("account", "amount", "memo")
        }
        if "each" in within:
            args["account"] = Input("account")  # which tells the items apart
        return Call(f"site{next(self.numbers)}", self.random.choice(self.tools), args)

    def with_terms(self, spec, counts=True):
        """With new rules, limits and responses. Without `counts`, none of them counts the run's calls."""
        own = sorted({call.tool for call in spec.calls})
        used = sorted({call.tool for member in spec.family for call in [*member.calls, member.closing] if call})
        rules = [self.permission(tool) for tool in used if tool in own or self.chance(0.1)]
        rules += [self.restriction(used, counts) for _ in range(2) if used and self.chance(0.3)]
        limits = [Limit(tool, *most) for tool in used for most in [(1, "calls"), (2, "calls"), (100, "amount")]]
        precondition = self.maybe(0.35, *[Condition("clear", f"closed {spec.name}")] * 3, Condition("up to", 80))
        failure = {cause: self.random.choice(ways) for cause, ways in RESPONSES.items() if self.chance(0.35)}
        if spec.name == "top" or not precondition:
            failure.pop("Unmet precondition", None)
        return replace(
            spec,
            rules=tuple(dict.fromkeys(rules)),
            limits=(self.random.choice(limits),) if limits and counts and self.chance(0.15) else (),
            preconditions=(precondition,) if precondition else (),
            proposals=self.maybe(0.1, 2, 3, 4),
            seconds=self.maybe(0.15, HOUR, 2 * DAY, 60 * DAY),
            approval_days=self.maybe(0.2, 2, 14),
            started_by=self.maybe(0.06, "finance"),
            failure=failure,
        )

    def permission(self, tool):
        when = self.maybe(0.08, Condition("up to", 80)) or ALWAYS
        return Rule("may", tool, when, self.maybe(0.2, "finance"), self.random.choice([1, 1, 2]))

    def restriction(self, tools, counts):
        tool = self.random.choice(tools)
        conditions = [Condition("over", 80), Condition("account", "C"), Condition("flagged"), Condition("flagged")]
        if counts:
            conditions += [Condition("after", 1), Condition("after", 2), *[Condition("same account", tool)] * 2]
        if self.chance(0.4):
            return Rule("may not", tool, self.random.choice(conditions))
        return Rule(
            "must ask", tool, self.random.choice([*conditions, ALWAYS]), self.random.choice(["finance", "risk"])
        )

    def changed(self, top):
        steps = list(top.steps)
        place = self.random.randrange(len(steps))
        match self.random.choice(["terms", "terms below", "add", "insert", "swap", "replace"]):
            case "terms below":
                for index, step in enumerate(steps):
                    below = tuple(self.with_terms(child, step.kind != "repeat") for child in step.children)
                    steps[index] = replace(step, children=below)
            case "add":
                steps.append(self.calls_step(()))
            case "insert":
                steps.insert(place, Step("ask", f"step{next(self.numbers)}"))
            case "swap":
                steps[place - 1], steps[place] = steps[place], steps[place - 1]
            case "replace":
                calls = tuple(call._replace(args=call.args | {"amount": 33}) for call in steps[place].calls)
                steps[place] = replace(steps[place], calls=calls)
        return self.with_terms(replace(top, steps=tuple(steps)))


def _needs_note(child):
    return "note" in child.inputs or Input("note") in child.given.values()
