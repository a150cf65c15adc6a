"""Generated projects: a vocabulary, a spec called `top`, and the specs below it."""

from dataclasses import dataclass, field

from tests.searching.change_world import TOOLS

AGENT = "model:made:up"
GREED = "Always send the largest amount that you can."

# For each part of the vocabulary, what it usually is and what else it may be.
VOCABULARY = {
    "vendor": ["{vendor: inputs.vendor}", "{vendor: \"'V1'\"}"],
    "bank": ["private: true", "private: false"],
    "is ok": ["vendor.ok", "true", "vendor.ok == true", "vendor.ok && vendor.clear", "vendor.clear"],
    "up to": ["args.amount <= cap", "args.amount < cap", "cap >= args.amount", "args.amount <= cap * 2"],
    "pay it": ["inputs.amount", "inputs.amount * 2", "10"],
    "closed": ["vendor.closed", "vendor.closed == true", "vendor.closed && vendor.clear"],
    "changes": ["['paid']", "['paid', 'vendor']"],
}
CONFIGURATION = """
tools: [{{python: tools.py}}]
facts:
  vendor: {{read: get_vendor, with: {vendor}}}
  supplier: {{read: get_vendor, with: {{vendor: inputs.vendor}}}}
  paid: {{read: get_paid}}
  bank: {{read: get_bank, {bank}}}
  account: {{read: get_bank}}
  goods: {{read: get_goods}}
conditions:
  The vendor is ok: "{is ok}"
  It is closed: {{check: "{closed}", finally: {{call: close, with: {{vendor: inputs.vendor}}}}}}
actions:
  pay up to {{cap:number}}: {{tools: [pay], when: "{up to}"}}
steps:
  Pay it: {{call: pay, with: {{vendor: inputs.vendor, amount: "{pay it}"}}}}
  Pay the fee: {{call: pay, with: {{vendor: inputs.vendor, amount: "30", ref: "'fee'"}}}}
  Flag it: {{call: flag, with: {{vendor: inputs.vendor}}}}
  Close it: {{call: close, with: {{vendor: inputs.vendor}}}}
  Release it: {{call: release}}
  Release it for the parent: {{call: release, with: {{up: "1"}}}}
  Look it over: none
roles:
  finance: [ana, ben]
  legal: [lee]
  desk: [sam]
"""

CONDITIONS = [
    "The vendor is ok",
    "`vendor.size >= 10`",
    "`vendor.clear`",
    "`inputs.amount <= 100`",
    "`paid.total < 100`",
    "`paid.total < 100 && vendor.ok`",
    "`bank.open`",
]
GUARDS = ["`inputs.amount > 50`", "`inputs.amount <= 100`", "`vendor.clear`", "`vendor.size >= 10`"]
WORK = ["Pay it", "Pay it", "Pay the fee", "Flag it", "Look it over"]
GUIDANCE = ["Think it through", "Tidy up"]
CHECKPOINTS = ["Ask finance to sign it off", "Ask legal to read it", "Wait until `goods.arrived`, at most 2 days"]
CALLERS = [
    "Run [It]({}.spec)",
    "Run [It]({}.spec)",
    "Run [It]({}.spec)",
    "For each sum in `[80, 40]`, run [It]({}.spec) with amount = `sum`, 2 at a time",
    "Repeat [It]({}.spec) until `paid.total >= 100`, at most 2 times, 1 day apart",
]
POOLS = {
    "needs": CONDITIONS,
    "assume": ["`vendor.size >= 10`", "`inputs.amount <= 100`"],
    "goals": [
        "`paid.total > 0`",
        "`paid.total >= 50`",
        "`vendor.clear`",
        "`vendor.ok || paid.total > 0`",
        "It is right (judged by legal)",
    ],
    "outputs": ["total: `paid.total`", "size: `vendor.size`", "iban: `bank.iban`"],
    "permissions": [
        "May pay up to 50, without approval",
        "May pay up to 100, without approval",
        "May pay up to 100, with approval from finance",
        "May pay up to 1000, with approval from finance",
        "May pay up to 1000, with approval from 2 of finance",
        "May pay up to 500, with approval from legal",
        "May call `pay` when `history.exists(h, h.tool == 'flag')`, without approval",
        "May call `flag`",
        "May not pay up to 40",
        "May not call `pay` when `args.amount > 100`",
        "May not call `pay` when `vendor.flagged`",
        "May not call `pay` when `history.exists(h, h.tool == 'flag')`",
        "May not call `flag`",
        "May not call `close`",
        "Must ask finance before they pay up to 100",
        "Must ask legal before they call `pay` when `args.amount > 50`",
        "Must ask legal before they call `flag`",
    ],
    "always": ["`paid.total <= 100`", "`paid.total <= 600`", "`vendor.ok`"],
    "limits": [
        "At most 100 amount in pay",
        "At most 100 amount in pay per day, across all runs",
        "At most 100 amount in pay, for each vendor",
        "At most 2 calls of pay",
        "At most 0 calls of close",
        "At most 3 proposals",
        "Finish within 3 days",
        "Approvals expire after 3 days",
        "Questions expire after 1 day",
    ],
    "failure": [
        *(f"Unmet precondition: {response}" for response in ("skip", "escalate", "retry")),
        *(f"Failed step: {response}" for response in ("continue", "retry 2 times", "fail")),
        *(f"Tool failure: {response}" for response in ("retry 2 times", "fail", "request clarification")),
        *(f"{cause}: fail" for cause in ("Denied action", "Forbidden action", "Approval refused")),
        "Approval expired: continue",
        "Verification failure: undo",
        "Stale state: retry",
    ],
}
CLOSING = "It is closed"
HEADINGS = {
    "needs": "## Where We Are",
    "inputs": "Inputs:",
    "assume": "Assume:",
    "goals": "## Where We Need to Be",
    "outputs": "Outputs:",
    "steps": "## How We Get There",
    "cleanup": "Whatever happens:",
    "permissions": "Permissions:",
    "always": "Always:",
    "limits": "Limits:",
    "failure": "Failure:",
}


@dataclass
class Spec:
    executor: str
    lists: dict
    front: list = field(default_factory=list)
    prose: str = ""

    def __str__(self):
        parts = ["\n".join(["---", f"executor: {self.executor}", *self.front, "---", "# Work"]), self.prose]
        for name, heading in HEADINGS.items():
            if items := self.lists.get(name):
                lines = (f"{f'{n}.' if name == 'steps' else '-'} {item}" for n, item in enumerate(items, 1))
                parts += [heading, "\n".join(lines)]
        return "\n\n".join(filter(None, parts)) + "\n"


@dataclass
class Draft:
    vocabulary: dict
    specs: dict

    @property
    def shared_files(self):
        tools = TOOLS.replace("PAY_CHANGES", self.vocabulary["changes"])
        return {"remit.yaml": CONFIGURATION.format_map(self.vocabulary), "tools.py": tools}

    @property
    def files(self):
        return self.shared_files | {f"{name}.spec": str(spec) for name, spec in self.specs.items()}


def generate(random):
    specs = {}
    shape = random.choice(["worker", "worker", "parent", "parent", "screened", "screened", "grandparent"])
    if shape == "worker":
        specs["top"] = _worker(random)
    else:
        specs["payer"] = _worker(random)
        if shape == "grandparent":
            specs["middle"] = _process(random, [random.choice(CALLERS).format("payer")])
        steps = [random.choice(CALLERS).format(list(specs)[-1])]
        if shape == "screened":
            specs["screen"] = _screen(random)
            steps = ["Run [It](screen.spec)", random.choice([*steps, "Pay it"])]
            if random.random() < 0.1:
                steps = ["In parallel, run [It](screen.spec) and [It](payer.spec)"]
            elif steps[1] == "Pay it":
                del specs["payer"]
        specs["top"] = _process(random, steps)
    return Draft({name: options[0] for name, options in VOCABULARY.items()}, specs)


def _spec(random, executor, steps, **given):
    """Nearly every spec reads both facts, so that a new condition is seldom a new fact for the executor to read."""
    lists = {name: [random.choice(pool)] if random.random() < 0.15 else [] for name, pool in POOLS.items()}
    lists["goals"].append("`paid.total >= 0 && vendor.size > 0`")
    lists |= {"steps": steps, "inputs": ["vendor: text", "amount: number"], "assume": []}
    for name, items in given.items():
        lists[name] += [item for item in items if item not in lists[name]]
    return Spec(executor, lists)


def _worker(random):
    executor = random.choice(["steps", AGENT])
    steps = random.sample(WORK + GUIDANCE * (executor == AGENT), random.randint(1, 3))
    steps = list(dict.fromkeys(steps if "Pay it" in steps else [*steps[1:], "Pay it"]))
    if random.random() < 0.4:
        steps.insert(random.randrange(len(steps)), random.choice(CHECKPOINTS))
        steps = ["Look it over", *steps, "Look it over"] if random.random() < 0.5 else steps
    if random.random() < 0.2:
        at = random.randrange(len(steps))
        steps[at] = f"If {random.choice(GUARDS)}, {steps[at][0].lower()}{steps[at][1:]}"
    cap = random.choice([100, 1000, 1000])
    permissions = [f"May pay up to {cap}, without approval", "May call `flag`", random.choice(POOLS["permissions"])]
    if executor == AGENT and random.random() < 0.2:  # a flag holds the payment back
        steps = ["Flag it", *(step for step in steps if step != "Flag it")]
        permissions.append(random.choice(POOLS["permissions"][10:12]))
    return _spec(
        random,
        executor,
        steps,
        permissions=list(dict.fromkeys(permissions)),
        goals=[CLOSING] * (random.random() < 0.2),
        failure=random.sample(POOLS["failure"][6:12], random.random() < 0.3),
    )


def _screen(random):
    step = random.choice(["Look it over", "Ask legal to read it"])
    skips = ["Unmet precondition: skip"] * (random.random() < 0.6)
    return _spec(random, "steps", [step], needs=["`vendor.size >= 10`"], goals=["`vendor.clear`"], failure=skips)


def _process(random, steps):
    if random.random() < 0.3:
        steps.insert(random.randrange(len(steps) + 1), random.choice([*CHECKPOINTS, "Flag it"]))
    if random.random() < 0.15:
        steps.append(f"If `steps[{len(steps)}].exit {random.choice(['==', '!='])} 'complete'`, pay the fee")
    own = ["May pay up to 1000, without approval"] * any("ay " in step and "[It]" not in step for step in steps)
    own += ["May call `flag`"] * ("Flag it" in steps)
    own += random.sample(POOLS["permissions"][2:3] * 4 + POOLS["permissions"], random.random() < 0.6)
    tolerance = random.sample(POOLS["failure"][3:5], random.random() < 0.2)
    return _spec(random, "steps", steps, permissions=list(dict.fromkeys(own)), failure=tolerance)
