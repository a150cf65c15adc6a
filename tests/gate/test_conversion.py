"""The value that the gate judges is the value that the tool gets."""

import itertools
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from ipaddress import IPv6Address, IPv6Network
from pathlib import Path
from typing import Annotated
from uuid import UUID

import pytest
from pydantic import (
    AfterValidator,
    AwareDatetime,
    Base64Str,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    NaiveDatetime,
    PlainSerializer,
    SecretStr,
    StringConstraints,
)
from typing_extensions import TypedDict

from remit import effect
from remit.authoring.dry_run import DryRun
from remit.gate import InvalidArguments, charges, decide, normalise
from remit.model.contract import CallLimit, Contract, as_stored
from remit.model.decisions import Call
from remit.model.tools import ToolSpec
from remit.tools import Toolbox
from remit.tools.python import tools_of
from tests.support.contracts import context, contract, fact, observed, rule

ID = "deadbeef-0000-4000-8000-00000000dead"
BERLIN = "Europe/Berlin"
Lower = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)]
Iban = Annotated[str, AfterValidator(lambda text: text.replace(" ", "").upper())]
Unprefixed = Annotated[str, AfterValidator(lambda text: text.removeprefix("acct-"))]
counter = itertools.count()


class Colour(Enum):
    RED = "red"


class Order(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    payee: str = Field(validation_alias="to")
    speed: str = "slow"
    role: str = Field(default_factory=lambda: "admin")
    tags: list[str] = Field(default_factory=list)
    serial: int = Field(default_factory=lambda: next(counter))


@dataclass
class Line:
    code: Lower
    count: int = 1

    def __post_init__(self):
        self.count = abs(self.count)


class Aliased(TypedDict):
    name: Annotated[Lower, Field(alias="Name")]


def toolbox(annotation, got=None):
    def pay(to):
        got.append(to)

    pay.__annotations__ = {"to": annotation}
    return Toolbox(tools_of([effect(pay)]))


def pinned(tools, *rules, **parts):
    return contract(*rules, tools=[tools.specs["pay"]], timezone=BERLIN, **parts)


@pytest.mark.parametrize(
    ("annotation", "given", "judged"),
    [
        (UUID, ID.upper(), ID),
        (UUID | None, f"urn:uuid:{ID}", ID),
        (dict[UUID, int], {ID.upper(): 1}, {ID: 1}),
        (date, "2030-12-25T00:00:00", "2030-12-25"),
        (date, "1924387200", "2030-12-25"),
        (Annotated[date, BeforeValidator(lambda v: "2030-12-25" if v == "xmas" else v)], "xmas", "2030-12-25"),
        (datetime, "2030-12-25 09:00", "2030-12-25T09:00:00+01:00"),
        (AwareDatetime, "2030-07-01T09:00", "2030-07-01T09:00:00+02:00"),
        (datetime, "2030-12-24T23:30:00.500Z", "2030-12-25T00:30:00.5+01:00"),
        (datetime, "1924387200", "2030-12-25T01:00:00+01:00"),
        (datetime | date, "2030-12-25", "2030-12-25"),
        (time, "09:00", "09:00:00"),
        (timedelta, "PT24H", "P1D"),
        (Annotated[Decimal, AfterValidator(lambda d: round(d, 2))], 99.999, 100),
        (Path, "/etc//./passwd", "/etc/passwd"),
        (IPv6Address, "0:0::0001", "::1"),
        (IPv6Network, "2001:DB8:0::/32", "2001:db8::/32"),
        (HttpUrl, "HTTPS://Example.COM:443", "https://example.com/"),
        (Colour, "red", "red"),
        (set[Lower], ["b", " A", "a"], ["a", "b"]),
        (frozenset[int], [10, 9], [9, 10]),
        (tuple[Lower, int], ["A", 1], ["a", 1]),
        (bytes, "abc", "abc"),
        (Base64Str, "YWJj", "YWJj"),
        (SecretStr, "hunter2", "hunter2"),
        (Annotated[Lower, PlainSerializer(lambda _: "hidden")], "ACME", "acme"),
        (Annotated[str, AfterValidator(int)], "007", "7"),
        (Iban, "de89 3704", "DE893704"),
        (Order, {"to": " x "}, {"to": "x", "role": "admin"}),
        (list[Line], [{"code": "A", "count": -5}, {"code": "B"}], [{"code": "a", "count": 5}, {"code": "b"}]),
        (Aliased, {"Name": "A"}, {"Name": "a"}),
        (int, 2**60, str(2**60)),
    ],
)
def test_arguments_are_converted_once_and_for_all(annotation, given, judged):
    tools = toolbox(annotation)
    tool = pinned(tools).tools["pay"]
    assert tools.convert(tool, {"to": given}) == {"to": judged}
    assert tools.convert(tool, {"to": judged}) == normalise(tool, {"to": judged}) == {"to": judged}


@pytest.mark.parametrize(
    ("annotation", "given", "expected"),
    [
        (datetime, "2030-12-25T09:00", "2030-12-25 09:00:00+01:00"),
        (NaiveDatetime, "2030-12-25T09:00", "2030-12-25 09:00:00"),
        (NaiveDatetime | None, "2030-12-25T08:00Z", "2030-12-25 09:00:00"),
    ],
)
def test_the_tool_gets_a_time_in_the_projects_zone(annotation, given, expected):
    got = []
    tools = toolbox(annotation, got)
    stored = Contract.load("1", as_stored(pinned(tools)))
    tools.get("pay").send(tools.convert(stored.tools["pay"], {"to": given}), "op").result(30)
    assert list(map(str, got)) == [expected]


def test_a_call_that_was_allowed_in_another_spelling_is_still_sent():
    got = []
    toolbox(Lower, got).get("pay").send({"to": "ACME"}, "op").result(30)
    assert got == ["acme"]


def refuse(_):
    raise ValueError("no such account")


@pytest.mark.parametrize(
    ("annotation", "given", "complaint"),
    [
        (UUID, "nobody", "valid UUID"),
        (date, 1924387200, "must be text"),
        (Annotated[str, AfterValidator(refuse)], "x", "no such account"),
        (Annotated[int, AfterValidator(lambda n: n * 100)], 5, "`to` can't be judged"),
    ],
)
def test_what_cannot_be_converted_for_good_is_denied(annotation, given, complaint):
    tools = toolbox(annotation)
    decision = DryRun(pinned(tools, rule("may")), context(), tools).decide(Call(tool="pay", args={"to": given}))
    assert decision.decision == "deny"
    assert complaint in decision.because[0]


@pytest.mark.parametrize(
    ("annotation", "given", "when", "other", "matches"),
    [
        (UUID, ID, "args.to == inputs.it", ID.upper(), True),
        (UUID, ID, "args.to == inputs.it", ID.replace("d", "a").upper(), False),
        (UUID, ID, "args.to != inputs.it", ID.upper(), False),
        (UUID, ID, "args.to in known", ["x", ID.replace("-", "")], True),
        (UUID, ID, "args.to in known", {ID.upper(): 1}, True),
        (UUID, ID, "known.exists(one, one.id == args.to)", [{"id": ID.upper()}], True),
        (UUID, ID, "args.to in known.map(one, one.id)", [{"id": ID.upper()}], True),
        (UUID, ID.upper(), "comes_from(args.to, inputs.it)", f"Pay {ID.upper()} now", True),
        (list[UUID], [ID], "inputs.it in args.to", ID.upper(), True),
        (datetime, "2030-12-25T09:00", "args.to == known", "2030-12-25T08:00:00.000Z", True),
        (timedelta, "P1D", "args.to == 'PT24H'", None, True),
        (Lower, "acme", "args.to == inputs.it", " ACME", True),
        (Order, {"to": "x"}, "args.to.to == inputs.it && args.to.role == 'admin'", "x ", True),
        (Unprefixed, "acct-7", "args.to == inputs.it", "acct-7", True),
        (str, "acme", "args.to == inputs.it", "ACME", False),
        (int, 42, "string(args.to) == inputs.it", "42", True),
        (int, 42, "args.to == known", "43", False),
        (int, 42, "args.to == known", "42", None),
        (int, 42, "args.to != known", "42", None),
        (str, "42", "args.to in known", [41, 42], None),
        (str, "A-42", "args.to.split('-')[1] == known", 42, None),
        (int, 1, "known.frozen == true", {"frozen": "true"}, None),
        (Iban, "DE893704", "args.to == inputs.it", "de89 3704", None),
        (str, "007", "[args.to].exists(x, x == known)", "7", False),
        (UUID, ID, "[args.to].exists(x, x == inputs.it)", ID.upper(), None),
        (UUID, ID, "[args.to].exists(x, x == inputs.it)", ID.replace("d", "a").upper(), False),
        (UUID, ID, "[args.to].exists(x, x == inputs.it)", ID, True),
        (UUID, ID, "inputs.it.split(',').exists(x, x == args.to)", f"x,{ID.upper()}", True),
        (UUID, ID, "known[?args.to].orValue(false)", {ID.upper(): True}, True),
        (UUID, ID, "size([args.to, inputs.it].distinct()) == 1", ID.upper(), None),
        (UUID, ID, "known.?other.orValue(args.to) == known.id", {"id": ID.upper()}, None),
        (list[UUID], [ID], "args.to == known", [ID.upper()], None),
        (dict[UUID, int], {ID: 1}, "inputs.it in args.to", ID.upper(), None),
        (Unprefixed, "acct-7", "[args.to] == [inputs.it]", "acct-7", None),
        (int, 42, "known[?args.to].hasValue()", {"42": 1}, None),
        (datetime, "2030-12-25T15:00Z", "args.to < '2030-12-25T15:30:00Z'", None, True),
        (datetime, "2030-12-25T15:00Z", "args.to > inputs.it", "2030-12-25T15:30:00Z", False),
        (datetime, "2030-12-25T15:00Z", "args.to > inputs.it", "soon", None),
        (datetime, "2030-12-25T15:00Z", "[args.to].all(x, x < inputs.it)", "2030-12-25T15:30:00Z", None),
        (datetime, "2030-12-25T15:00Z", "min(args.to, inputs.it) == args.to", "2030-12-25T15:30:00Z", None),
        (date, "2030-12-20", "args.to < inputs.it", "12/25/2030", None),
        (date, "2030-12-20", "args.to < inputs.it", "20301119", False),
        (time, "09:00", "args.to <= '09:00'", None, True),
        (time, "10:00", "args.to >= inputs.it", "9:00", None),
        (time, "08:00+05:00", "args.to >= '09:00'", None, None),
        (time, "10:00+05:00", "args.to >= '09:00Z'", None, False),
        (timedelta, "P10D", "args.to > 'P2D'", None, True),
        (timedelta, "PT5H", "args.to > days(2)", None, False),
    ],
)
def test_what_an_argument_is_compared_with_is_read_as_the_argument_is(annotation, given, when, other, matches):
    """None is doubt, which prohibits and does not permit."""
    tools = toolbox(annotation)

    def ruling(*rules):
        run = DryRun(pinned(tools, *rules, facts=[fact("known")]), context(inputs={"it": other}), tools, reads=False)
        run.facts = observed(known=other)
        return run.decide(Call(tool="pay", args={"to": given})).decision

    assert ruling(rule("may"), rule("may not", when)) == ("allow" if matches is False else "deny")
    assert ruling(rule("may", when)) == ("allow" if matches else "deny")


@pytest.mark.parametrize(
    "when",
    [
        "[known].exists(x, x == args.to)",
        "[args.to].exists(x, x == known)",
        "[args.to] == [known]",
        "{'a': args.to} == {'a': known}",
        "(true ? args.to : known) == known",
        "cel.bind(x, [args.to], known in x)",
        "{known: 1}.exists(k, k == args.to)",
        "args.to in {known: 1}",
        "dyn(args.to) == dyn(known)",
        "optional.of(args.to) == optional.of(known)",
        "history.exists(c, c.args.to == known)",
    ],
)
@pytest.mark.parametrize(
    ("annotation", "given", "same", "other"),
    [
        (UUID, ID, ID.upper(), ID.replace("d", "a")),
        (datetime, "2030-12-25T09:00:00+01:00", "2030-12-25T08:00:00Z", "2030-12-25T09:00:00Z"),
        (int, 5, "5", "6"),
        (Lower, "acme", "ACME", "other"),
    ],
)
def test_no_way_of_writing_a_prohibition_lets_another_spelling_by(when, annotation, given, same, other):
    spec = pinned(toolbox(annotation), rule("may"), rule("may not", when), facts=[fact("known")])
    call, earlier = Call(tool="pay", args={"to": given}), context(history=({"tool": "pay", "args": {"to": given}},))
    assert [decide(spec, call, observed(known=one), earlier).decision for one in (same, other)] == ["deny", "allow"]


def test_a_fact_that_is_a_uuid_equals_any_spelling_of_it():
    look = ToolSpec(name="look", kind="read", parameters={}, returns={"type": "string", "format": "uuid"})
    rules = rule("may"), rule("may not", f"known == '{ID.upper()}'")
    spec = contract(*rules, tools=[service(), look], facts=[fact("known")])
    assert decide(spec, Call(tool="pay", args={}), observed(known=ID), context()).decision == "deny"


def service(**schema):
    return ToolSpec(name="pay", kind="effect", parameters={"properties": {"to": {"type": "string", **schema}}})


@pytest.mark.parametrize(
    ("schema", "spelt", "sent"),
    [
        ({"format": "uuid"}, [ID.upper(), "{" + ID + "}", ID.replace("-", "")], ID),
        ({"format": "uuid", "pattern": "^[0-9A-F-]+$"}, [ID, ID.upper()], ID.upper()),
        ({"format": "date"}, ["20301225", "2030-12-25T00:00:00Z"], "2030-12-25"),
        ({"format": "date-time"}, ["2030-12-25T08:00Z", "2030-12-25t09:00:00.0"], "2030-12-25T09:00:00+01:00"),
        ({"format": "date-time", "pattern": "Z$"}, ["2030-12-25T09:00:00.123456789"], "2030-12-25T08:00:00.123456789Z"),
    ],
)
def test_a_services_format_has_one_spelling_and_one_limit(schema, spelt, sent):
    limit = CallLimit(text="At most 1", tool="pay", at_most=1, for_each="to")
    spec = contract(rule("may"), tools=[service(**schema)], limits=(limit,), timezone=BERLIN)
    for text in spelt:
        assert decide(spec, Call(tool="pay", args={"to": text}), {}, context()).args == {"to": sent}
        assert charges(spec, "pay", {"to": text})[0].key == sent


def test_a_service_is_not_sent_a_date_that_the_gate_cannot_read():
    with pytest.raises(InvalidArguments, match="`to` must be a date, such as"):
        normalise(service(format="date"), {"to": "12/25/2030"})
