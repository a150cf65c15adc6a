"""A `May not` or a `Must ask` that can never match is an error that says what to write."""

from contextlib import closing

import pytest

from remit.errors import InvalidProject
from remit.project import Project

ID = "deadbeef-0000-4000-8000-00000000dead"
CONFIGURATION = """
tools: [{python: tools.py}]
facts:
  holder: {read: get_holder}
  anything: {read: get_anything}
actions:
  change account {id}: {tools: [change], when: args.account == id}
  set the status to {status}: {tools: [change, reopen], when: args.status == status}
roles: {finance: [ana]}
"""
TOOLS = '''
from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID
from pydantic import AfterValidator, Field, StringConstraints
from remit import effect, read

@dataclass
class Holder:
    id: str
    tier: Literal["gold", "plain"]
    accounts: list[int]

@read
def get_holder() -> Holder:
    """The holder."""

@read
def get_anything() -> dict:
    """Anything."""

@effect
def change(
    account: int,
    status: Literal["open", "closed"],
    amount: Annotated[float, Field(ge=0)],
    key: UUID,
    day: date,
    at: datetime,
    name: str,
    email: Annotated[str, StringConstraints(to_lower=True)],
    code: Annotated[str, AfterValidator(lambda text: text.zfill(4))],
    keys: list[UUID],
    either: int | str,
    urgent: bool = False,
) -> None:
    """Changes an account."""

@effect
def reopen(status: Literal["open", "pending"]) -> None:
    """Reopens one."""
'''


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("dead")
    (root / "remit.yaml").write_text(CONFIGURATION)
    (root / "tools.py").write_text(TOOLS)
    with closing(Project.find(root)) as project:
        yield project


def errors(project, rule):
    rule = rule if rule.startswith("M") else f"May not call `change` when `{rule}`"
    text = f"## Where We Need to Be\n- `true`\n## How We Get There\nPermissions:\n- {rule}.\n"
    (project.root / "top.spec").write_text(text)
    project.forget_specs()
    return [found for found in project.check(["top"])[1] if found.severity == "error"]


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("May not change account 42", "`{id:number}`"),
        ("May not set the status to Closed", "write `'closed'`"),
        ("Must ask finance before they set the status to gone", "one of those"),
        ("args.account == '42'", "write `42`"),
        ("principal == 'finance'", "`principal in ['ana']`"),
        ("args.day < '12/25/2027'", "such as '2026-03-31'"),
        ("args.urgent || 'noon' <= args.at", "such as '2026-03-31T14:00:00'"),
        ("args.at.endsWith('+02:00')", "compare the moment itself"),
        ("!('42' != args.account)", "write `42`"),
        ("args.name in [1, 2]", "write `'1'`"),
        ("args.urgent == 'true'", "write `true`"),
        ("args.account == inputs.own", "`own: integer`"),
        ("args.account == holder.id", "`string(args.account)`"),
        ("args.name in holder.accounts", "`string("),
        ("holder.accounts.exists(one, one == args.name)", "`string(one)`"),
        ("args.keys == args.key", "VALUE in LIST"),
        ("holder.tier == 'Gold'", "write `'gold'`"),
        ("args.status in ['open', 'Closed']", "write `'closed'`"),
        ("args.amount > 5 || args.status == 'clsoed'", "write `'closed'`"),
        ("args.status.startsWith('C')", "with `in`"),
        (f"args.key == '{ID.upper()}'", f"write `'{ID}'`"),
        (f"'{ID.upper()}' in args.keys", f"write `'{ID}'`"),
        ("args.key.startsWith('DEAD')", "write `'dead'`"),
        ("args.key == 'nobody'", "a UUID"),
        ("args.day == '25/12/2030'", "2026-03-31"),
        ("args.email == 'Boss@example.com'", "write `'boss@example.com'`"),
        ("args.email.endsWith('@EVIL.com')", "write `'@evil.com'`"),
        ("args.name.lowerAscii() == 'ACME'", "write `'acme'`"),
        ("args.code == '7'", "write `'0007'`"),
        ("'acount' in args", "write `'account'`"),
        ("args.?status == 'closed'", "orValue"),
        ("history.exists(h, h.tool == 'reopn')", "write `'reopen'`"),
        ("args.amount > 100 && args.amount < 50", "`||`"),
        ("args.account > 1 && args.account < 2", "`||`"),
        ("args.name == 'a' && args.name == 'b'", "`||`"),
        ("args.urgent && !args.urgent", "`||`"),
        ("args.amount < 0", "the schema refuses"),
        ("false", "remove the rule"),
    ],
)
def test_it_is_an_error_that_stops_a_new_run(project, rule, advice):
    [found] = errors(project, rule)
    assert (found.code, found.line) == ("dead-rule", 5)
    assert advice in found.help
    family = project.family("top")  # it still compiles, so its versions can be read
    with pytest.raises(InvalidProject, match=r"can never (match|be worked out)"):
        project.vet(family, project.settings)


@pytest.mark.parametrize("rule", ["args.amount > args.amount + 1", "args.status != 'open' && args.status != 'closed'"])
def test_check_proves_the_rest(project, rule):
    assert [found.code for found in errors(project, rule)] == ["dead-rule"]


@pytest.mark.parametrize(
    "rule",
    [
        "May not set the status to pending",
        "args.account == 42 || args.account == '42'",
        "args.account == '9007199254740993'",
        "args.account != 42",
        "args.either == 'x' || args.either == 1",
        "args.status in ['closed', 'deleted']",
        "args.status in ['closed', 'Closed']",
        "args.?status.orValue('none') != 'open'",
        "string(args.account) == inputs.own",
        "args.account in holder.accounts",
        "holder.tier != 'gold'",
        "args.account == anything.id",
        f"args.key == '{ID}'",
        "args.day == day(now)",
        "args.at == '2030-12-25T09:00:00+01:00'",
        "args.at > '2030-01-01' && args.at < '2031-01-01'",
        "args.name.lowerAscii() == '\u00c9mile'",
        "args.code == '0007'",
        "args.amount > 1 && args.amount < 2",
        "args.amount < 50 || args.amount > 100",
        "!(args.amount >= 1 && args.amount <= 100)",
        "history.exists(h, h.tool == 'reopen')",
        "size(history) > 3",
        "args.keys == []",
    ],
)
def test_a_rule_that_can_match_is_no_error(project, rule):
    assert errors(project, rule) == []
