"""A read is believed only as its document lists it, and an effect is committed only when its answer says so."""

import pytest

from remit import Refused
from remit.tools.answers import ServerError
from tests.support.service import Raw, content, document
from tests.support.token_server import TokenServer

OBJECT, LIST = content({"type": "object"}), content({"type": "array"})
ORDER = content({"properties": {"id": {}, "hold": {}}, "required": ["id"]})
SIGN_IN = Raw("text/html; charset=utf-8", "<form>Sign in</form>")


@pytest.mark.parametrize(
    ("responses", "status", "body", "value"),
    [
        ({"204": {}, "404": {}}, 204, None, True),
        ({"204": {}, "404": {}}, 404, None, None),
        ({"200": {}, "404": {}}, 200, None, True),
        ({"200": OBJECT, "204": {}}, 204, None, None),
        ({"200": OBJECT, "404": OBJECT}, 404, {"error": "no such thing"}, None),
        ({"200": ORDER}, 200, {"hold": True, "new": 1}, {"hold": True, "new": 1}),
        ({"200": content({"type": "object", "nullable": True})}, 200, Raw("application/json", "null"), None),
        ({"200": content({}, "text/plain"), "404": {}}, 200, Raw("text/plain", ""), ""),
        ({"2XX": OBJECT}, 203, {"a": 1}, {"a": 1}),
        ({"200": OBJECT}, 200, Raw("text/plain", '{"a": 1}'), {"a": 1}),
        ({"200": OBJECT}, 200, Raw("application/json", '\ufeff{"a": 1}'), {"a": 1}),
        ({"200": content({}, "text/html")}, 200, SIGN_IN, SIGN_IN.text),
        ({"200": {}}, 200, Raw("text/plain", "007"), "007"),
        ({"200": OBJECT}, 200, {"id": 1, "error": "disk full"}, {"id": 1, "error": "disk full"}),
        ({"200": OBJECT}, 200, {"ok": False}, {"ok": False}),
        ({"200": content({"properties": {"error": {}}})}, 200, {"error": "disk full"}, {"error": "disk full"}),
    ],
)
def test_a_listed_answer_is_the_value(api, service, responses, status, body, value):
    service.answers(status, body)
    assert api(document(responses=responses)).read("it", {}) == value


@pytest.mark.parametrize(
    ("responses", "status", "body"),
    [
        ({"200": OBJECT}, 404, {}),
        ({"200": OBJECT, "4XX": {}, "default": OBJECT}, 404, {}),
        ({"200": OBJECT, "404": {}}, 404, SIGN_IN),
        ({"200": OBJECT, "404": OBJECT}, 404, Raw("text/plain", "404 page not found")),
        ({"200": OBJECT}, 200, SIGN_IN),
        ({"200": {}}, 200, SIGN_IN),
        ({"204": {}, "404": {}}, 200, {}),
        ({"200": OBJECT}, 204, None),
        ({"200": OBJECT}, 200, None),
        ({"200": OBJECT, "202": {}}, 202, {}),
        ({"200": OBJECT}, 200, Raw("text/plain", "Please sign in")),
        ({"200": LIST}, 200, {"message": "Please sign in"}),
        ({"200": OBJECT}, 200, {"ok": False, "error": "invalid_auth"}),
        ({"200": OBJECT}, 200, {"data": None, "errors": [{"message": "forbidden"}]}),
        ({"200": OBJECT}, 200, {"success": False, "message": "denied"}),
        ({"200": OBJECT}, 200, Raw("application/json", "null")),
        ({"200": ORDER}, 200, {"message": "Not authorised"}),
        ({"200": ORDER}, 200, {}),
        ({"200": OBJECT}, 302, None),
    ],
)
def test_any_other_answer_is_unreadable(api, service, responses, status, body):
    service.answers(status, body)
    with pytest.raises(ServerError):
        api(document(responses=responses)).read("it", {})


def outcome(api, **declared):
    error = (
        api(document("post", responses={"200": OBJECT}), effects={"it": declared}).get("it").send({}, "op").exception()
    )
    return "committed" if error is None else "refused" if isinstance(error, Refused) else "unknown"


@pytest.mark.parametrize(
    ("body", "declared", "expected"),
    [
        ({"ok": True, "error": None, "errors": []}, {}, "committed"),
        ([{"ok": False}], {}, "committed"),
        (None, {}, "committed"),
        ({"ok": False}, {}, "unknown"),
        ({"success": False}, {}, "unknown"),
        ({"id": 1, "errors": [{"code": 3}]}, {}, "unknown"),
        (Raw("text/plain", '{"error": "no"}'), {}, "unknown"),
        (SIGN_IN, {}, "unknown"),
        (Raw("text/plain", SIGN_IN.text), {}, "unknown"),
        (Raw("application/json", '{"ok": false, "err'), {}, "unknown"),
        (Raw("application/json", "OK"), {}, "committed"),
        (Raw("text/html", "OK"), {}, "committed"),
        ({"text": "x" * 5000, "error": "no_channel"}, {"refused_when": "error.contains('no_channel')"}, "refused"),
        ({"ok": False, "error": "internal"}, {"refused_when": "error.contains('no_channel')"}, "unknown"),
        ({"status": "paid", "error": "a warning"}, {"committed_when": "answer.status == 'paid'"}, "committed"),
        ({"status": "declined"}, {"committed_when": "answer.status == 'paid'"}, "unknown"),
        ({}, {"committed_when": "answer.status == 'paid'"}, "unknown"),
        ({"status": "paid"}, {"committed_when": "answer.status"}, "unknown"),
    ],
)
def test_an_effect_is_committed_only_if_its_answer_says_so(api, service, body, declared, expected):
    service.answers(200, body)
    assert outcome(api, **declared) == expected


def test_a_lookup_that_reports_a_failure_is_no_receipt_unless_found_reads_it(api, service):
    both = document("post")
    both["paths"]["/find"] = {"get": {"operationId": "find"}}
    service.answers(200, {"ok": False, "error": "not_found"})

    def lookup(**details):
        return api(both, effects={"it": {"lookup": {"call": "find", **details}}}).get("it").lookup({}, "op")

    assert isinstance(lookup().exception(), ServerError)
    assert lookup(found="answer.error == 'not_found' ? null : answer").result() is None


@pytest.mark.parametrize(
    ("answer", "is_receipt"),
    [
        ({"id": 1, "lines": []}, True),
        ({"reference": "op", "note": None}, True),
        ({"data": {"id": "1"}, "meta": {}}, True),
        ({"status": "paid"}, False),
        ({"key": "op", "found": False}, False),
        ({"id": "op", "status": "not_found"}, False),
        ({"rows": [], "request_id": "r1"}, False),
        ({}, False),
        ({"message": "No"}, False),
        ({"rows": [], "count": 0}, False),
    ],
)
def test_a_lookup_with_no_found_takes_only_a_record_for_a_receipt(api, service, answer, is_receipt):
    both = document("post")
    both["paths"]["/find"] = {"get": {"operationId": "find"}}
    service.answers(200, answer)
    lookup = api(both, effects={"it": {"lookup": {"call": "find"}}}).get("it").lookup({}, "op")
    assert (lookup.exception() is None) == is_receipt


@pytest.mark.parametrize(
    ("status", "headers", "kind", "seconds"),
    [
        (429, {"Retry-After": "7"}, Refused, 7),
        (403, {"Retry-After": "0.5"}, Refused, 0.5),
        (503, {"Retry-After": "7"}, ServerError, 7),
        (200, {"Retry-After": "7"}, ServerError, 7),
        (429, {"Retry-After": "Wed, 01 Jan 2020 00:00:00 GMT"}, Refused, 0),
        (429, {"Retry-After": "soon"}, Refused, None),
        (429, {"Retry-After": "-3"}, Refused, None),
        (429, {}, Refused, None),
    ],
)
def test_an_error_says_how_long_the_service_asked_for(api, service, status, headers, kind, seconds):
    service.answers(status, {"ok": False}, headers)
    error = api(document("post")).get("it").send({}, "op").exception()
    assert (type(error), error.retry_after) == (kind, seconds)


def test_an_unlisted_answer_to_a_read_says_how_long_to_wait_too(api, service):
    service.answers(200, {"ok": False}, {"Retry-After": "5"})
    assert api(document(responses={"200": ORDER})).get("it").send({}, "").exception().retry_after == 5


def test_a_date_to_retry_after_is_counted_by_the_servers_clock():
    from remit.tools.answers import retry_after

    assert retry_after({"retry-after": "Wed, 01 Jan 2020 00:01:30 GMT", "date": "Wed, 01 Jan 2020 00:00:00 GMT"}) == 90


def test_an_oauth_token_is_fetched_once_replaced_when_it_is_revoked_and_never_shown(api, service):
    with TokenServer() as tokens:

        def answer(request):
            given = request.headers["Authorization"]
            return (200, {"you": given}, {}) if tokens.accepts(given) else (401, {}, {})

        service.answer = answer
        it = api(document("post"), {"oauth": tokens.settings()}).get("it")
        assert it.send({}, "1").result() == it.send({}, "2").result() == {"you": "Bearer [access token]"}
        tokens.revoke()
        it.send({}, "3").result()
        assert (len(tokens.issued), [request.headers["Idempotency-Key"] for request in service.seen]) == (
            2,
            list("1233"),
        )

        tokens.revoke()
        tokens.answers += [(400, {"error": "invalid_client"})]
        assert isinstance(it.send({}, "4").exception(), Refused)
