"""Writes a described process as a project: spec files, scripts and remit.yaml."""

import json

from tests.searching.process_description import ALWAYS, PICKS, ROLES, Input

TYPES = {"account": "text", "amount": "number", "memo": "text", "note": "text", "accounts": "list of text"}


def write_project(folder, top):
    folder.mkdir(parents=True)
    steps, conditions = {}, {}
    for spec in top.family:
        (folder / f"{spec.name}.spec").write_text(spec_text(spec))
        if spec.scripted:
            lines = (json.dumps({"call": call.tool, "args": {"site": call.site, **call.args}}) for call in spec.calls)
            (folder / f"{spec.name}.jsonl").write_text("\n".join(lines))
        else:
            steps |= {f"Do {step.name}": list(map(_template, step.calls)) for step in spec.steps if step.calls}
    if top.closing:
        check = f"made.exists(one, one.site == '{top.closing.site}')"
        conditions["It is closed"] = {"check": check, "finally": _template(top.closing)}
    vocabulary = {
        "tools": [{"python": "tests.searching.process_tools"}],
        "roles": ROLES,
        "facts": {"flags": {"read": "read_flags"}, "made": {"read": "read_made"}, "held": {"read": "read_held"}},
        "steps": steps,
        "conditions": conditions,
    }
    if top.company:
        (folder / "company.spec").write_text(company_text(top.company))
        vocabulary["rules"] = "company.spec"
    (folder / "remit.yaml").write_text(json.dumps(vocabulary, indent=1))


def spec_text(spec):
    front = [f"started_by: {spec.started_by}"] if spec.started_by else []
    front += [f"executor: script:{spec.name}.jsonl"] if spec.scripted else []
    limits = list(map(_limit, spec.limits))
    limits += [f"At most {spec.proposals} proposals"] if spec.proposals else []
    limits += [f"Finish within {spec.seconds} seconds"] if spec.seconds else []
    limits += [f"Approvals expire after {spec.approval_days} days"] if spec.approval_days else []
    steps = ["1. Do the work."] if spec.scripted else _numbered(step for step in spec.steps if not step.cleanup)
    parts = [
        "\n".join(["---", *front, "---"]) if front else "",
        f"# {spec.name}",
        "## Where We Are",
        _bullets("", [f"`{_cel(condition)}`" for condition in spec.preconditions]),
        _bullets("Inputs:\n", [f"{name}: {TYPES[name]}" for name in spec.inputs]),
        "## Where We Need to Be",
        _bullets("", [f"`{_cel(spec.goal)}`", *(["It is closed"] if spec.closing else [])]),
        _bullets("Results:\n", [f"{step.name}: one of {', '.join(PICKS)}" for step in spec.steps if step.gives]),
        "## How We Get There",
        "\n".join(steps),
        _bullets("Whatever happens:\n", [_step(step) for step in spec.steps if step.cleanup]),
        _bullets("Permissions:\n", list(map(_rule, spec.rules))),
        _bullets("Limits:\n", limits),
        _bullets("Failure:\n", [f"{cause}: {response}" for cause, response in spec.failure.items()]),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def company_text(company):
    rules, limits = list(map(_rule, company.rules)), list(map(_limit, company.limits))
    return "\n\n".join(["# Company", _bullets("Permissions:\n", rules), _bullets("Limits:\n", limits)]) + "\n"


def _limit(limit):
    return f"At most {limit.most} {'calls of' if limit.of == 'calls' else 'amount in'} {limit.tool}"


def _numbered(steps):
    numbers = []
    for step in steps:
        numbers[step.depth :] = [sum(numbers[step.depth : step.depth + 1]) + 1]
        yield f"{'    ' * step.depth}{numbers[-1]}. {_step(step)}"


def _bullets(label, lines):
    return label + "\n".join(f"- {line}" for line in lines) if lines else ""


def _value(value):
    return f"inputs.{value.name}" if isinstance(value, Input) else repr(value)


def _template(call):
    return {
        "call": call.tool,
        "with": {name: _value(value) for name, value in {"site": call.site, **call.args}.items()},
    }


def _cel(condition, of="inputs"):
    value = repr(condition.value)
    return {
        "over": f"{of}.amount > {value}",
        "up to": f"{of}.amount <= {value}",
        "account": f"{of}.account == {value}",
        "memo": f"{of}.memo == {value}",
        "flagged": f"{of}.account in flags",
        "clear": f"!({value} in flags)",
        "unmade": f"!made.exists(one, one.site == {value})",
        "held": "held",
        "picked": f"results.{condition.value} == '{PICKS[0]}'",
        "after": f"size(history) >= {value}",
        "same account": f"history.exists(one, one.tool == {value} && one.args.account == args.account)",
    }[condition.kind]


def _rule(rule):
    action = f"call `{rule.tool}`" + ("" if rule.when == ALWAYS else f" when `{_cel(rule.when, 'args')}`")
    who = rule.role if rule.people == 1 else f"{rule.people} of {rule.role}"
    if rule.verb == "may":
        return f"May {action}, " + (f"with approval from {who}" if rule.role else "without approval")
    return f"May not {action}" if rule.verb == "may not" else f"Must ask {who} before they {action}"


def _link(child, *more):
    given = [*more, *(f"{name} = `{_value(value)}`" for name, value in child.given.items())]
    return f"[{child.name}]({child.name}.spec)" + (f" with {', '.join(given)}" if given else "")


def _step(step):
    opening = ["otherwise"] * step.otherwise + ([] if step.guard == ALWAYS else [f"if `{_cel(step.guard)}`"])
    text = ", ".join(opening) + ":" if step.kind == "block" else ", ".join([*opening, _action(step)]) + "."
    return text[0].upper() + text[1:]


def _action(step):
    match step.kind:
        case "finish":
            text = "Finish"
        case "timer":
            text = (
                f"Wait `{_value(step.number)}` minutes"
                if isinstance(step.number, Input)
                else f"Wait {step.number} minutes"
            )
        case "calls":
            text = f"Do {step.name}"
        case "ask":
            text = f"Ask desk to sign off {step.name}" + f", giving {step.name}" * step.gives
        case "wait":
            text = "Wait until `'ready' in flags`, at most 1 day"
        case "run":
            text = f"Run {_link(*step.children)}"
        case "parallel":
            text = f"In parallel, run {' and '.join(map(_link, step.children))}"
        case "each":
            link = _link(*step.children, "account = `who`")
            text = f"For each who in `inputs.accounts`, run {link}, {step.number} at a time"
        case "repeat":
            last = step.children[0].calls[-1]
            same = " && one.account == inputs.account" if last.args["account"] == Input("account") else ""
            until = f"size(made.filter(one, one.site == '{last.site}'{same})) >= {step.number}"
            text = f"Repeat {_link(*step.children)} until `{until}`, at most 3 times"
    return text[0].lower() + text[1:]
