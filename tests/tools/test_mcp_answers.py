from contextlib import closing

import pytest

from remit import Refused
from remit.runtime.core.facts import observe
from remit.tools.answers import ServerError
from remit.tools.config import ToolSource
from remit.tools.sources import load_tools
from tests.support.contracts import condition, context, contract, fact
from tests.support.mcp_desk import serving
from tests.support.token_server import TokenServer

ANA, BEN = {"id": 1, "name": "ana"}, {"id": 2, "name": "ben"}


def desk(url, folder, oauth=None, **entry):
    source = ToolSource(mcp={"url": url, "oauth": oauth}, reads=["echo", "search"], **entry)
    return closing(load_tools([source], folder))


@pytest.fixture(scope="module")
def url():
    with serving() as url:
        yield url


@pytest.fixture(scope="module")
def tools(url, tmp_path_factory):
    with desk(url, tmp_path_factory.mktemp("desk")) as tools:
        yield tools


def seen(tools, check, value):
    """The fact `it`, in a contract that checks it so."""
    spec = contract(
        facts=[fact("it", "echo", {"value": "inputs.value"})],
        tools=[tools.specs["echo"]],
        invariants=(condition(check),),
    )
    return observe(spec, tools, context(inputs={"value": value}), [condition(check).check])["it"]


@pytest.mark.parametrize("length", [0, 1, 2])
@pytest.mark.parametrize(
    ("check", "items"),
    [
        ("it.exists(p, p.name == 'ana')", [{"name": "ana"}, {"name": "ben"}]),
        ("it[0] != null", [ANA, BEN]),
        ("size(it) == 1", [ANA, BEN]),
        ("'ana' in it", ["ana", "ben"]),
        ("it != []", ["ana", "ben"]),
    ],
)
def test_a_list_is_a_list_whatever_its_length(tools, check, items, length):
    assert seen(tools, check, items[:length]).value == items[:length]


@pytest.mark.parametrize(
    ("check", "value", "expected"),
    [
        ("it.name == 'ana' && size(it) == 2", ANA, ANA),
        ("'name' in it", ANA, ANA),
        ("it == null", None, None),
        ("it.contains('a')", ["a", "b"], "a\nb"),
        ("it.contains('a')", ANA, '{"id":1,"name":"ana"}'),
    ],
)
def test_an_object_stays_an_object_and_text_stays_text(tools, check, value, expected):
    assert seen(tools, check, value).value == expected


@pytest.mark.parametrize(
    ("check", "value"),
    [("size(it) == 1", {"name": "ana"}), ("!('ana' in it)", "ben, ana"), ("it.all(p, p.name != '')", {"rows": [ANA]})],
)
def test_one_block_that_may_be_either_is_unreadable_until_it_is_declared(url, tools, tmp_path, check, value):
    assert "pages: {echo: none}" in seen(tools, check, value).error
    with desk(url, tmp_path, pages={"echo": "none"}) as declared:
        assert seen(declared, check, value).value == [value]


@pytest.mark.parametrize("blocks", [["Found:", ANA], ["Found:", '["ana"]'], ['["ben"]', '["ana"]']])
def test_blocks_that_are_not_alike_are_no_list(tools, blocks):
    assert "may or may not be" in seen(tools, "!('ana' in it)", blocks).error


@pytest.mark.parametrize(
    ("check", "value", "expected"),
    [
        ("!(7 in it)", [7, 8], [7, 8]),
        ("it.exists(n, n > 7)", [7], [7]),
        ("it[0] != 7", [7, 8], [7, 8]),
        ("!(7 in it.filter(n, true) + [9])", [7, 8], [7, 8]),
        ("it.map(n, n).all(n, n != 7)", [7], [7]),
        ("it[0] != inputs.n", [7, 8], None),
        ("it >= inputs.n", 7, 7),
        ("it + 1 == 8", 7, 7),
        ("it", True, True),
        ("size(it) == 1 && it[0] == '7'", [7], ["7"]),
        ("!('ana' in it)", {"members": ["ana"]}, None),
        ("it != true", True, True),
        ("!it", False, False),
        ("!('7' in it)", ["7"], ["7"]),
        ("inputs.n in it.map(x, int(x))", [7], ["7"]),
        ("inputs.name in it", ["007"], ["007"]),
        ("inputs.n in it", [7, 8], None),
        ("it != inputs.n", 7, None),
    ],
)
def test_digits_are_what_they_are_compared_with_or_else_unreadable(tools, check, value, expected):
    fact = seen(tools, check, value)
    assert (repr(fact.value), fact.error is None) == (repr(expected), expected is not None)


def test_pages_are_followed(url, tools, tmp_path):
    assert tools.get("search").unpaged == ("search", "cursor")
    with pytest.raises(ServerError, match="nextCursor"):
        tools.read("search", {})
    pages = {"items": "answer.rows", "next": "answer.nextCursor == null ? null : {'cursor': answer.nextCursor}"}
    with desk(url, tmp_path, pages={"search": pages}) as paged:
        assert paged.read("search", {}) == [0, 1, 2]
    with desk(url, tmp_path, pages={"search": {"next": pages["next"]}, "echo": "none"}) as paged:
        assert paged.read("search", {}) == {"rows": [0, 1, 2], "nextCursor": None}
        assert seen(paged, "size(it.rows) == 1", {"rows": [ANA]}).value == {"rows": [ANA]}


@pytest.mark.parametrize("value", [{"success": False}, ["Result:", {"ok": False}]])
def test_a_result_that_reports_a_failure_is_not_committed(tools, value):
    assert isinstance(tools.get("reply").send({"value": value}, "op").exception(), ServerError)


@pytest.mark.parametrize(
    ("code", "message", "kind"),
    [
        (-32602, "Invalid arguments", Refused),
        (-32601, "Method not found", Refused),
        (-32602, "Output validation error: Invalid structured content", ServerError),
        (-32603, "Internal error", ServerError),
    ],
)
def test_only_a_protocol_error_about_the_request_means_that_nothing_ran(tools, code, message, kind):
    assert type(tools.get("fail").send({"code": code, "message": message}, "op").exception()) is kind


def test_a_rate_limit_is_passed_on_and_the_connection_still_serves(tmp_path):
    statuses = []

    def guard(headers, body):
        return (statuses.pop(), [(b"retry-after", b"7")]) if statuses and b"tools/call" in (body or b"") else None

    with serving(guard) as url, desk(url, tmp_path) as tools:
        for status, kind in ((429, Refused), (503, ServerError)):
            statuses.append(status)
            error = tools.get("reply").send({"value": 1}, "op").exception()
            assert (type(error), error.retry_after) == (kind, 7)
        assert tools.read("echo", {"value": ANA}) == ANA


def test_an_oauth_token_is_sent_and_replaced(tmp_path):
    with (
        TokenServer() as tokens,
        serving(lambda headers, _: None if tokens.accepts(headers.get("authorization")) else (401, [])) as url,
        desk(url, tmp_path, tokens.settings()) as tools,
    ):
        tokens.revoke()
        assert (tools.read("echo", {"value": ANA}), len(tokens.issued)) == (ANA, 2)
