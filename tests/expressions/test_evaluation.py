from concurrent.futures import ThreadPoolExecutor

import pytest
from cel_expr_python import cel
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.expressions import Failure, Scope, canonical, evaluate
from remit.model.contract import Input, InputType
from tests.support.contracts import condition, context, contract, expr, observed

DATA = {"order": {"total": 2.5, "tags": ["a", "b"], "note": None}, "ns": [0.5, 2.0], "x": 1.0}
PLAIN_CEL = cel.NewEnv(variables=dict.fromkeys(DATA, cel.Type.DYN))

atoms = st.sampled_from(
    ["true", "false", "null", "2.0", "-0.5", "'a'", "'b'", "x", "ns", "order", "order.total", "order.tags", "order.no"]
)
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("&&", "||", "==", "!=", "<", ">=", "+", "-", "*", "in")),
    *(f"dyn({{}}).{loop}(x, {{}})" for loop in ("all", "exists", "exists_one", "filter", "map")),
    "({} ? {} : {})",
    "(!({}))",
    "(-({}))",
    "[{}, {}]",
    "has(dyn({}).note)",
    "dyn({}).startsWith({})",
]


@st.composite
def sources(draw, depth=3):
    if draw(st.integers(0, depth)) == 0:
        return draw(atoms)
    form = draw(st.sampled_from(FORMS))
    return form.format(*(draw(sources(depth - 1)) for _ in range(form.count("{}"))))


def plainly(value):
    return "failure" if isinstance(value, Failure) else value


@settings(derandomize=True, deadline=None, max_examples=500, database=None)
@given(sources())
def test_on_doubles_it_agrees_with_the_cel_library(source):
    theirs = PLAIN_CEL.compile(source, disable_check=True).eval(data=DATA)
    expected = "failure" if theirs.type() == cel.Type.ERROR else theirs.plain_value()
    assert plainly(evaluate(source, DATA)) == expected
    assert plainly(evaluate(canonical(source), DATA)) == expected
    assert canonical(canonical(source)) == canonical(source)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[10, 20][size('ab') / 2]", 20),
        ("'abcd'.substring(4 / 4, 3.0).upperAscii()", "BC"),
        ("'%d of %.2f'.format([6 / 2, 2.5])", "3 of 2.50"),
        ("string(4 / 2) + string(0.5) + string(true)", "20.5true"),
        ("int('12') + double('0.5')", 12.5),
        ("math.floor(3) + math.abs(-1.5) + math.greatest(1, 2.5) + math.bitOr(1, 2)", 10),
        ("[3, 1.5, 3.0].distinct().sort().reverse()", [3, 1.5]),
        ("[{'n': 2}, {'n': 1}].sortBy(i, i.n).map(i, i.n > 1, i.n)", [2]),
        ("[[1], [[2]]].flatten(2).slice(1, 2) + lists.range(2)", [2, 0, 1]),
        ("'a,b'.split(',').join('-').matches('^a-.$')", True),
        ("string(base64.decode(base64.encode(bytes('é'))))", "é"),
        ("type(1) == double && type('') == string", True),
        ("{'a': null}.?a.b.orValue(3)", 3),
        ("timestamp(86400) - duration('1h')", "1970-01-01T23:00:00Z"),
        ("[true] == [1] || 1 in [true] || {'a': 1} == {'a': true}", False),
        ("[1][-1]", "failure"),
        ("[1][0.5]", "failure"),
        ("1e308 * 10", "failure"),
        ("double('NaN')", "failure"),
        ("sum([1e308, 1e308])", "failure"),
        ("sum([true])", "failure"),
        ("max([null])", "failure"),
        ("date('9999-12-31') + days(1)", "failure"),
        ("days(1e300)", "failure"),
        ("'a'.matches('(')", "failure"),
        ("nope(", "failure"),
    ],
)
def test_standard_functions_work_on_one_kind_of_number(source, expected):
    assert repr(plainly(evaluate(source, {}))) == repr(expected)


def test_text_is_never_cut_at_a_nul():
    values = {"to": "a@x\x00evil"}
    assert evaluate("to == 'a@x' || to.endsWith('@x')", values) is False
    assert isinstance(evaluate("to.matches('^a@x$')", values), Failure)


@pytest.mark.parametrize("source", ["{'a': 1}[s]", "int(s)", "date(s)", "duration(s)", "'a'.matches(s)", "s.b", "-s"])
def test_a_failure_never_quotes_data(source):
    assert "SECRET" not in evaluate(source, {"s": "SECRET("}).reason


def test_nested_loops_cover_thousands_of_items():
    rows = [{"id": number, "tags": list(range(10))} for number in range(3000)]
    assert evaluate("rows.all(r, r.tags.exists(t, t == 9)) && sum(rows.map(r, 1)) == 3000", {"rows": rows}) is True


@pytest.mark.parametrize(
    ("value", "text", "expected"),
    [
        ("ana@x.com", "(ana@x.com), please", True),
        ("ana@x.com", "ana@x.com.evil.net", False),
        ("ana@x.com", "ana@x.com-evil.net", False),
        ("ana@x.com", "bob+ana@x.com", False),
        ("ana@x.com", "bo@x.com,ana@x.com,cy@x.com", True),
        ("200", "1,200 or 200,000", False),
        ("x.com", "ana@x.com", False),
        ("ana", "ana@x.com", False),
        ("Ana Li", "Ask Ana Li today", True),
        ("1234", "GB001234", False),
        ("", "anything", False),
        (".", "a . b", False),
        (50, "pay 50.", True),
        (50, "pay 50.5 or 150 or -50 or .50 or 50k", False),
        (3, "2026-03-03", False),
        (True, 1, False),
        (["a", "z"], "a b", False),
    ],
)
def test_comes_from_matches_only_whole_tokens(value, text, expected):
    assert evaluate("comes_from(value, {'field': [text]})", {"value": value, "text": text}) is expected


def test_a_scope_sees_the_run():
    due = Input(text="", name="due", type=InputType(kind="date"))
    run = context(inputs={"due": "2026-03-03"}, principal="ana", steps={1: {"exit": "complete"}}, history=({"a": 1},))
    scope = Scope(contract(inputs=(due,), timezone="Asia/Tokyo"), {}, run).with_(item=2)
    source = "[inputs.due, inputs.due - now, principal, steps[item - 1].exit, history[0].a, word]"
    assert scope.evaluate(expr(source, word="' + 1")) == ["2026-03-03", 10800, "ana", "complete", 1, "' + 1"]


@pytest.mark.parametrize(
    ("guard", "check", "expected"),
    [("false", "down", True), ("true", "false", False), ("down", "false", "failure"), ("down", "true", True),
     (None, "1", "failure"), (None, "down == null", "failure"), (None, "unread == null", "failure")],
)  # fmt: skip
def test_a_condition_holds_only_when_exactly_true(guard, check, expected):
    scope = Scope(contract(), observed(down=OSError()), context())
    assert plainly(scope.holds(condition(check, guard))) == expected


def test_threads_share_a_scope():
    scope = Scope(contract(), observed(words=["a"] * 50), context())

    def work(number):
        return scope.evaluate(expr(f"words.map(w, w.upperAscii() + string(n + {number % 5})).distinct()", n=number))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(40))) == [[f"A{number + number % 5}"] for number in range(40)]


@pytest.mark.parametrize("nothing", ["[]", "{}", "[[], {'to': []}]", "null", "[null]", "''", "' '", "optional.none()"])
def test_nothing_comes_from_no_source(nothing):
    assert evaluate(f"comes_from({nothing}, 'Write to ana', {{'cc': null, 'note': '', 'pad': ' '}})", {}) is False
