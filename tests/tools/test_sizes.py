"""A result, a document or a file that is too large is refused quickly, and an effect keeps its receipt."""

import json
from contextlib import closing
from itertools import count

import pytest

from remit import effect, read
from remit.language.mistakes import Mistake, Report
from remit.language.strict_yaml import read_yaml
from remit.project import Project
from remit.tools import ToolError, results
from remit.tools.answers import ServerError
from remit.tools.python import tools_of
from remit.tools.results import LEFT_OUT, TooLarge, as_json, as_receipt
from tests.support.service import content, document, parameter


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(results, "MAX_VALUES", 1000)
    monkeypatch.setattr(results, "MAX_CHARACTERS", 10_000)
    monkeypatch.setattr(results, "OUTLINE", (1000, 10_000))


def nested(times, wrap):
    value = []
    for _ in range(times):
        value = wrap(value)
    return value


LARGE = {
    "endless": count,
    "long text": lambda: "x" * 10_001,
    "text held many times": lambda: ["x" * 5000] * 3,
    "many keys": lambda: dict.fromkeys(range(1001)),
    "doubled lists": lambda: nested(50, lambda inner: [inner, inner]),
    "doubled maps": lambda: nested(50, lambda inner: {"a": inner, "b": inner}),
    "deep": lambda: nested(101, lambda inner: [inner]),
}


def sent(decorate, result):
    def tool():
        return result

    return tools_of([decorate(tool)])[0].send({}, "op").result()


@pytest.mark.parametrize("kind", LARGE)
def test_a_read_that_is_too_large_fails_and_an_effect_keeps_its_small_fields(small, kind):
    with pytest.raises(TooLarge, match=r"over [\d,]+|100 deep"):
        sent(read, LARGE[kind]())
    receipt = sent(
        effect(committed_when="answer.payment.id == 'p1'"), {"log": LARGE[kind](), "payment": {"id": "p1"}, "n": 1}
    )
    assert (receipt["payment"], receipt["n"], LEFT_OUT in str(receipt["log"])) == ({"id": "p1"}, 1, True)
    assert LEFT_OUT in str(sent(effect, LARGE[kind]()))


@pytest.mark.parametrize(
    ("committed_when", "answer"),
    [
        (None, {"log": "x" * 20_000, "ok": False}),
        (None, {"errors": ["x"] * 2000}),
        (None, dict.fromkeys(range(2000)) | {"success": False}),
        ("!answer.log.contains('failed')", {"log": "failed" * 5000}),
        ("!answer.rows.exists(row, row == 'failed')", {"rows": ["failed"] * 2000}),
    ],
)
def test_shortening_a_receipt_hides_no_failure(small, committed_when, answer):
    with pytest.raises(ServerError, match="does not say that it happened"):
        sent(effect(committed_when=committed_when), answer)


def test_a_result_at_the_limit_is_whole(small):
    value = ["x" * 10] * 1000
    assert as_json(value) == as_receipt(value) == value


def test_the_pages_of_a_list_share_one_limit(api, service, monkeypatch):
    tool = api(document(responses={"200": {}})).get("it")
    monkeypatch.setattr(results, "MAX_CHARACTERS", 10_000)
    service.answer = lambda _: (200, ["x" * 4000, len(service.seen)], {"Link": f'<?p={len(service.seen)}>; rel="next"'})
    with pytest.raises(ServerError, match="over 10,000 characters"):
        tool.read_whole({}, frozenset()).result()
    assert len(service.seen) == 3


@pytest.mark.parametrize("anchored", ["{}", "'{}'", "[{}]", "{{key: [{}]}}", "{{? {}: 1}}"])
def test_an_alias_counts_the_characters_that_it_stands_for(anchored):
    def aliased(times):
        return read_yaml(f"a: &a {anchored.format('x' * 100_000)}\nb: [{'*a, ' * times}]", "remit.yaml", Report())

    assert len(aliased(38).entries()["b"].items()) == 38
    with pytest.raises(Mistake, match="over 4,000,000 characters") as raised:
        aliased(40)
    assert raised.value.place.line == 2


def test_an_openapi_document_has_a_limit_on_its_aliases(api):
    with pytest.raises(ToolError, match="over 64,000,000 characters"):
        api(f"openapi: 3.0.0\nx-a: &a {'x' * 100_000}\nx-b: [{'*a, ' * 700}]\npaths: {{}}")


def test_a_ref_counts_each_time_that_it_is_written_out(api):
    long = {"$ref": "#/x-long"}
    parameters = [parameter(f"p{number}") | {"schema": long} for number in range(101)]
    written = document(parameters=parameters) | {"x-long": {"description": "x" * 100_000}}
    with pytest.raises(ToolError, match="over 10,000,000 characters"):
        api(written, only=["it"])


def test_a_services_expressions_read_dates_in_the_projects_zone(tmp_path, service):
    (tmp_path / "api.json").write_text(json.dumps(document("post", responses={"200": content({})})))
    entry = {"openapi": {"spec": "api.json", "url": service.url}}
    entry["effects"] = {"it": {"committed_when": "day(answer.at) == date('2026-07-02')"}}
    (tmp_path / "remit.yaml").write_text(json.dumps({"timezone": "Asia/Tokyo", "tools": [entry]}))
    service.answer = lambda _: (200, {"at": "2026-07-01T20:00:00Z"}, {})
    with closing(Project.find(tmp_path).tools) as tools:
        assert tools.get("it").send({}, "op").result() == {"at": "2026-07-01T20:00:00Z"}
