"""Answers and results that are not text."""

import pytest

from remit import Refused
from remit.model.calls import Backoff
from remit.tools.results import as_json, as_receipt
from tests.support.service import Raw, document

LATIN = '{"id": 7, "name": "Zoë"}'.encode("latin-1")


def test_a_python_read_of_such_bytes_fails_and_a_receipt_keeps_them():
    assert as_json({"a": "Zoë".encode()}) == {"a": "Zoë"}
    with pytest.raises(ValueError, match="not UTF-8 text"):
        as_json({"a": b"Zo\xeb"})
    assert as_receipt({"id": 7, "a": b"Zo\xeb"}) == {"id": 7, "a": r"b'Zo\xeb'"}


def test_a_read_is_unreadable_unless_its_charset_is_right(api, service):
    tools = api(document(responses={"200": {}, "404": {}}))
    for media_type in ("application/json", "application/json; charset=hex"):
        service.answers(200, Raw(media_type, LATIN))
        with pytest.raises(Exception, match=r"a body that is not \S+ text"):
            tools.read("it", {})
    service.answers(404, Raw("application/json", LATIN))
    assert tools.read("it", {}) is None


def test_a_stated_charset_is_used(api, service):
    service.answers(200, Raw("text/plain; charset=iso-8859-1", b"Zo\xeb"))
    assert api(document()).read("it", {}) == "Zoë"


@pytest.mark.parametrize("body", [LATIN, b"%PDF\xff\x00", b'{"ok": true, "errors": [], "error": null, "a": "\xe9"}'])
def test_an_effect_is_committed_and_keeps_the_bytes(api, service, body):
    service.answers(201, Raw("application/json", body))
    assert api(document("post")).get("it").send({}, "1").result() == repr(body)


def test_an_effect_s_status_still_counts(api, service):
    it = api(document("post")).get("it")
    service.answers(422, Raw("application/json", LATIN))
    assert isinstance(it.send({}, "1").exception(), Refused)
    service.answers(200, Raw("text/html", b"<h1>Identit\xe9</h1>"))
    assert "sign-in page" in str(it.send({}, "1").exception())


@pytest.mark.parametrize(
    ("body", "declared"),
    [(b'{"ok": false, "a": "\xe9"}', {}), (b'{"error": "\xe9chec"}', {}), (LATIN, {"committed_when": "answer.id > 0"})],
)
def test_where_only_the_body_could_tell_the_outcome_is_unknown_and_nothing_is_resent(api, service, body, declared):
    service.answers(200, Raw("application/json", body))
    it = api(document("post"), effects={"it": {"idempotent": True, **declared}}).get("it")
    failure = it.send({}, "1").exception()
    assert (isinstance(failure, Refused), repr(body) in str(failure)) == (False, True)
    assert failure.retry_after and not Backoff().will_wait(failure.retry_after)
