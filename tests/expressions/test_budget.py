"""What an evaluation costs, and that the quick ways to a result give the same one."""

from datetime import UTC, datetime, timedelta
from itertools import product
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.expressions import Failure, budget, evaluate, library, nesting, program, provenance
from remit.expressions.errors import Misfit
from remit.expressions.functions import TIME_PARTS
from remit.expressions.matching import Index
from remit.expressions.operators import member
from remit.expressions.values import Maybe, start_of

ZONE = ZoneInfo("America/New_York")
SEEDED = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def fresh():
    made = budget.Budget()
    made.zone = ZONE
    return made


def outcome(work, *args, **options):
    try:
        return work(*args, **options)
    except (Misfit, OverflowError):
        return "failure"


def plainly(value):
    return "failure" if isinstance(value, Failure) else value


def rows(count):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return [
        {"id": f"k-{n}@x.com", "n": n, "at": (start + timedelta(hours=n)).isoformat(), "tags": [n, None]}
        for n in range(count)
    ]


@pytest.fixture
def steps(monkeypatch):
    made = []
    monkeypatch.setattr(program, "Budget", lambda: made.append(budget.Budget()) or made[-1])

    def steps(source, names):
        assert evaluate(source, names) is True
        return made[-1].steps

    return steps


MATCHES = [
    "cel.bind(paid, b.map(p, p.id), a.all(i, i.id in paid))",
    "a.all(x, x.n in b.map(y, y.n))",
    "a.all(x, x in held.rows)",
    "a.all(x, date(x.at) in b.map(y, y.at))",
    "a.all(x, [x.n, date(x.at)] in b.map(y, [y.n, date(y.at)]))",
    "a.filter(x, !(x.id.upperAscii() in b.map(y, y.id.upperAscii()))) == []",
    "a.all(x, b.exists(y, y.n >= 0 && y.id == x.id))",
    "a.all(x, size(b.filter(y, x.n == y.n)) == 1)",
    "a.all(x, b.all(y, y.id != x.id || y.n == x.n))",
    "a.all(x, x.n <= max(b.map(y, y.n)))",
    "size((a + b).distinct()) == size(a)",
    "comes_from(a, b)",
    "a.all(x, comes_from(x.id, 'nobody', letter))",
    "a.all(x, comes_from(x.n, b.map(y, string(y.n)).join(' ')))",
]


@pytest.mark.parametrize("source", MATCHES)
def test_matching_two_lists_grows_linearly_and_twenty_thousand_items_fit(steps, source):
    def cost(count):
        a, b = rows(count), rows(count)[::-1]
        return steps(source, {"a": a, "b": b, "held": {"rows": b}, "letter": "To " + ", ".join(y["id"] for y in b)})

    small, large = cost(200), cost(2000)
    assert 5 * small < large < 14 * small
    assert 14 * large < budget.MAX_STEPS


def doubled(first, twice, last, times=28):
    for _ in range(times):
        last = f"cel.bind(v, {twice}, {last})"
    return f"cel.bind(v, {first}, {last})"


@pytest.mark.parametrize(
    ("source", "lacks"),
    [
        ("n.all(a, n.all(b, n.all(c, a + b + c >= 0)))", "steps"),
        ("n.exists(a, n.exists(b, a.no < b)) || true", "steps"),
        ("n.all(a, !s.contains(string(a)))", "steps"),
        ("n.all(a, (n + [a]).sort()[0] == 0)", "steps"),
        ("s.matches('((a|b)?){900}c')", "steps"),
        (r"'a'.matches('\\pL{300}')", "steps"),
        (doubled("[]", "[v, v]", "v == v", 25), "steps"),
        (doubled("[]", "[v, v]", "v", 25), "steps"),
        (doubled("[]", "[v, v]", "comes_from(1, v)", 25), "steps"),
        (doubled("[]", "[v, v]", "v.flatten(99).size()", 25), "steps"),
        (doubled("s", "v + v", "size(v)", 25), "memory"),
        ("size(s.replace('a', s))", "memory"),
        ("size(s.replace('', s))", "memory"),
        ("size(n.map(a, '').join(s))", "memory"),
        ("size((s + s).split(''))", "memory"),
        ("size(s.replace('a', '%').format([]))", "memory"),
        ("size(lists.range(1e15))", "memory"),
        ("size(n.map(a, n.map(b, {'a': [a, b]})))", "memory"),
        ("size(n.map(a, n).flatten())", "memory"),
        ("size(n.map(a, s.substring(a)))", "memory"),
    ],
)
def test_past_its_budget_an_evaluation_fails(monkeypatch, source, lacks):
    monkeypatch.setattr(budget, "MAX_STEPS", 200_000)
    monkeypatch.setattr(budget, "MAX_BYTES", 5_000_000)
    assert lacks in evaluate(source, {"n": list(range(500)), "s": "a" * 60_000}).reason


def test_a_result_counts_a_part_as_often_as_it_holds_it():
    assert "memory" in evaluate("n.map(a, s)", {"n": list(range(2000)), "s": "a" * 60_000}).reason


def test_the_count_depends_neither_on_sharing_nor_on_the_order_of_keys(steps):
    shared = rows(30)
    turned = [[dict(reversed(row.items())) for row in rows(30)] for _ in "ab"]
    source = "a.all(x, x in b && comes_from(x, b)) && a == b && !comes_from({'n': 'none', 'id': 1}, a[1].at)"
    assert steps(source, {"a": shared, "b": shared}) == steps(source, dict(zip("ab", turned, strict=True)))


NOON = datetime(2026, 7, 1, 16, tzinfo=UTC)
LEAVES = [None, True, 1, 1.0, 0, -0.0, 0.5, "1", "0x1", "a", 2**53, float(2**53), str(2**53), 2**53 + 1, b"a"]
LEAVES += ["2026-07-01", "2026-07-01T00:00", "2026-07-01T12:00", NOON, start_of(NOON, ZONE), NOON - timedelta(hours=12)]
LEAVES += [timedelta(1), Maybe(False), Maybe(True, 1), Maybe(True, NOON), Maybe(True, "a")]
values = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", 1]), inner),
    max_leaves=3,
)


def test_an_index_agrees_with_comparing_any_two_values():
    for (one, other), wrap in product(product(LEAVES, repeat=2), (lambda v: v, lambda v: [v], lambda v: {"a": v})):
        item, among = wrap(one), [wrap(other)]
        assert outcome(Index(fresh(), among).holds, item) == outcome(member, item, among, ZONE), (item, among)


@SEEDED
@given(values, st.lists(values, max_size=8))
def test_an_index_agrees_with_going_through_the_list(item, among):
    assert outcome(Index(fresh(), among).holds, item) == outcome(member, item, among, ZONE)


records = st.lists(st.dictionaries(st.sampled_from("kv"), st.sampled_from([1, 2, "a", NOON, [1]])), max_size=4)
NESTED = [
    "a.map(x, b.exists(y, y.k == x.k))",
    "a.map(x, b.filter(y, y.v > 1 && x.k == y.k))",
    "a.map(x, b.exists_one(y, y.k == x.k && y.v == x.v))",
    "a.map(x, b.all(y, y.k != x.k || y.v == 1))",
    "a.map(x, a.map(z, b.filter(y, [y.k, x.v] == [z.k, 1])))",
    "a.map(x, b.map(x, size(a.filter(y, y.k == x.k))))",
    "a.map(x, cel.bind(b, [x], a.map(z, b.exists(y, y.?k == z.?k))))",
    "a.map(x, b.map(y, [size(x) + 1, size(y) + 1, size(b) + 1]))",
    "a.exists(x, has(x.v) || x.k in b.map(y, y.k))",
]


def test_work_that_is_done_once_for_a_loop_changes_no_result(monkeypatch):
    monkeypatch.setattr(program, "SHORT_LIST", 0)
    quick = [program.program_for.__wrapped__(source) for source in NESTED]
    for module in (program, nesting):
        monkeypatch.setattr(module, "steady_in", lambda *args, **options: None)
    plain = [program.program_for.__wrapped__(source) for source in NESTED]

    def result(run, a, b):
        names = program.Names(a=a, b=b)
        names.zone = ZONE
        try:
            return run(names, {})
        except program.Fault as fault:
            return str(fault)

    @SEEDED
    @given(records, records)
    def agree(a, b):
        assert [result(run, a, b) for run in quick] == [result(run, a, b) for run in plain]

    agree()


@SEEDED
@given(st.lists(st.text("a1 .,@\u0301", max_size=12), max_size=3), st.integers(0, 8), st.integers(1, 6))
def test_listing_a_sources_words_finds_the_same_tokens(texts, start, length):
    value, source = "".join(texts)[start : start + length], provenance.Source(fresh(), texts)
    assert len({source.mentions(value) for _ in range(provenance.PLAIN_SEARCHES + 1)}) == 1


def test_text_functions_agree_with_the_cel_library():
    texts, numbers = ["", "a", "ab", "É,ab,,aB\u2003", "\x1c a\x85"], [-1, 0, 1, 2, 9]
    kinds = {"t": texts, "n": numbers, "l": [[], ["a", "é"], [1]]}
    forms = {"charAt": ["tn"], "substring": ["tn", "tnn"], "split": ["tt", "ttn"], "replace": ["ttt", "tttn"]}
    forms |= {"indexOf": ["tt", "ttn"], "lastIndexOf": ["tt", "ttn"], "join": ["l", "lt"]}
    forms |= {name: ["t"] for name in ("trim", "lowerAscii", "upperAscii")}
    for name, form in ((each, form) for each in forms for form in forms[each]):
        for args in product(*(kinds[kind] for kind in form)):
            if name == "substring" and args[2:] == (len(args[0]),):
                continue  # the library wrongly fails on one that runs to the end
            names = {f"a{at}": value for at, value in enumerate(args)}
            ours = evaluate(f"a0.{name}({', '.join(list(names)[1:])})", names)
            assert plainly(ours) == outcome(library.call, fresh(), name, *args, method=True), (name, args)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("string(base64.decode('YQBi'))", "a\0b"),
        ("base64.encode(bytes(s))", "YQBi"),
        ("bytes(bytes(s)) == bytes('a')", False),
        ("[s.upperAscii(), s.trim(), s.substring(1), s.replace('b', 'c')]", ["A\0B", "a\0b", "\0b", "a\0c"]),
        ("[s, s].join(',').split(',')", ["a\0b", "a\0b"]),
        ("s.indexOf('b')", 2),
        ("s.substring(1, 3)", "\0b"),
        ("s.matches('^a$')", "failure"),
        ("optional.of(s).matches('^a$')", "failure"),
        ("'%s'.format([s])", "failure"),
        ("'%s'.format([{s: 1}])", "failure"),
        ("strings.quote(optional.of(s))", "failure"),
        (r"int(optional.of('1\x002'))", "failure"),
        (r"date('2026-07-01T09:00Z\x00b')", "failure"),
        (r"'2026-07-01T09:00\x00' == date('2026-07-01T09:00')", "failure"),
    ],
)
def test_nothing_is_cut_at_a_nul(source, expected):
    assert plainly(evaluate(source, {"s": "a\0b"})) == expected


@pytest.mark.parametrize("getter", TIME_PARTS)
def test_a_getter_reads_the_projects_zone_through_a_change_of_clocks(getter):
    for hours in range(-30, 30):
        names = {"t": datetime(2026, 11, 1, 5, 30, 7, 8000, tzinfo=UTC) + timedelta(hours=hours)}
        assert evaluate(f"t.{getter}()", names, ZONE) == evaluate(f"t.{getter}('{ZONE}')", names)


@pytest.mark.parametrize("day", ["2026-10-31", "20261031", "2026-W44-6"])
def test_a_date_moves_by_calendar_days_however_it_is_written(day):
    assert evaluate("date(day) + days(2)", {"day": day}, ZONE) == "2026-11-02"
