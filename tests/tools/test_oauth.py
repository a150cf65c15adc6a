import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import ValidationError

from remit.errors import Refused
from remit.model.oauth import OAuth
from remit.tools.oauth import Tokens, resolved
from remit.tools.secrets import scrub, scrub_result
from tests.support.token_server import CLIENT, REFRESH_TOKEN, SECRET, TokenServer


@pytest.fixture
def server():
    with TokenServer() as server:
        yield server


@pytest.fixture
def tokens(server, tmp_path):
    return lambda **changes: Tokens(OAuth(**server.settings(**changes)), tmp_path / "state")


@pytest.fixture
def skip(monkeypatch):
    clock = [time.time()]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    return lambda seconds: clock.append(clock.pop() + seconds)


def test_many_callers_share_one_fetch_of_what_was_configured(server, tokens, monkeypatch, tmp_path):
    monkeypatch.setenv("APP", SECRET + "\n")
    source = tokens(client_secret="${APP}", scopes=["a", "b"], audience="api", parameters={"resource": "urn:x"})
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(lambda _: source.current(), range(8))) == set(server.issued)
    asked = {"grant_type": "client_credentials", "scope": "a b", "audience": "api", "resource": "urn:x"}
    assert server.requests == [asked]
    assert not (tmp_path / "state").exists()


@pytest.mark.parametrize(("expires_in", "kept"), [(3600, 3539), ("3600", 3539), (10, 4), (None, 839)])
@pytest.mark.parametrize("grant", [{}, {"refresh_token": REFRESH_TOKEN}])
def test_a_token_is_renewed_before_it_expires(server, tokens, skip, expires_in, kept, grant):
    server.expires_in, source = expires_in, tokens(**grant)
    first = source.current()
    skip(kept)
    assert source.current() == first
    skip(2)
    assert [first, source.current()] == server.issued


@pytest.mark.parametrize("grant", [{}, {"refresh_token": REFRESH_TOKEN}])
def test_a_rejected_token_is_replaced_once(server, tokens, grant):
    source = tokens(**grant)
    first = source.current()
    for _ in range(3):
        source.discard(first)
        assert [first, source.current()] == server.issued


@pytest.mark.parametrize("place", ["header", "body", "unencoded header"])
def test_the_secret_goes_where_the_server_takes_it(server, tokens, place):
    server.secret_in, source = [place], tokens()
    source.discard(source.current())
    server.requests.clear()
    assert server.accepts(f"Bearer {source.current()}")
    assert len(server.requests) == 1


def test_a_public_client_needs_no_secret(server, tokens):
    server.secret_in = ["nowhere"]
    assert [tokens(client_secret=None, refresh_token=REFRESH_TOKEN).current()] == server.issued
    assert server.requests == [{"grant_type": "refresh_token", "refresh_token": REFRESH_TOKEN, "client_id": CLIENT}]


def test_a_rotated_refresh_token_is_shared_and_survives_a_restart(server, tokens, skip, tmp_path):
    server.rotates = True
    for expected in (2, 4, 6):
        sources = [tokens(refresh_token=REFRESH_TOKEN, scopes=[scope]) for scope in "abab"]
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(Tokens.current, sources)) == set(server.issued[-2:])
        assert len(server.requests) == expected
        skip(3600)
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}


def test_a_new_refresh_token_in_the_environment_wins(server, tokens, monkeypatch):
    server.rotates = True
    monkeypatch.setenv("REFRESH", REFRESH_TOKEN)
    tokens(refresh_token="${REFRESH}").current()
    server.refresh_tokens = {"granted-again"}
    monkeypatch.setenv("REFRESH", "granted-again")
    assert tokens(refresh_token="${REFRESH}").current() == server.issued[1]


def test_a_rotated_refresh_token_is_kept_from_an_answer_that_is_otherwise_useless(server, tokens):
    server.answers, server.refresh_tokens = [(200, {"refresh_token": "the-second"})], {"the-second"}
    with pytest.raises(Refused, match="no `access_token`"):
        tokens(refresh_token=REFRESH_TOKEN).current()
    assert [tokens(refresh_token=REFRESH_TOKEN).current()] == server.issued


def test_a_refresh_token_is_not_spent_where_the_next_could_not_be_kept(server, tokens, tmp_path):
    (tmp_path / "state").touch()
    with pytest.raises(Refused, match="can't be kept"):
        tokens(refresh_token=REFRESH_TOKEN).current()
    assert server.requests == []


def test_tokens_and_secrets_are_hidden_in_errors_and_results(server, tokens):
    server.rotates, source = True, tokens(refresh_token=REFRESH_TOKEN)
    source.discard(source.current())
    source.current()
    text = " ".join([*server.issued, *server.refresh_tokens, SECRET, CLIENT])
    hidden = f"[access token] [access token] [refresh token] [secret] {CLIENT}"
    assert (scrub(text), scrub_result({"echo": [text]})) == (hidden, {"echo": [hidden]})


@pytest.mark.parametrize(
    ("answer", "said", "requests"),
    [
        ((307, {"access_token": "moved"}), "307, and redirects are not followed", 1),
        ((503, "busy"), "503", 1),
        ((429, {"error": "slow_down"}), "429", 1),
        ((400, {"error": "invalid_grant"}), "get a new `refresh_token`", 1),
        ((401, {"error": "invalid_client", "error_description": SECRET}), "invalid_client", 3),
        ((401, {"error": REFRESH_TOKEN}), "[refresh token]", 3),
        ((400, {"error": {"sent": SECRET}}), "an error", 3),
        ((403, {"access_token": "refused"}), "403", 3),
        ((200, {"ok": False, "error": "bad_client"}), "bad_client", 3),
        ((200, "<h1>Sign in</h1>"), "check `token_url`", 1),
        ((200, {"access_token": "t0ken", "expires_in": "soon"}), "no token that can be read", 1),
        ((200, {"access_token": "one\r\nX-Two: 2"}), "no `access_token`", 1),
    ],
)
def test_a_failure_is_refused_without_a_secret(server, tokens, answer, said, requests):
    server.answers = [answer] * 3
    with pytest.raises(Refused) as caught:
        tokens(refresh_token=REFRESH_TOKEN).current()
    assert said in str(caught.value)
    assert (SECRET in str(caught.value), REFRESH_TOKEN in str(caught.value)) == (False, False)
    assert len(server.requests) == requests


def test_a_failure_is_not_remembered(server, tokens):
    server.answers, source = [(503, "busy")], tokens()
    with pytest.raises(Refused):
        source.current()
    assert [source.current()] == server.issued


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"token_url": "http://login.example/token"}, "must be an https address"),
        ({"token_url": "http://localhost@login.example/token"}, "must be an https address"),
        ({"token_url": "http://[/token"}, "must be an https address"),
        ({"client_secret": "${NOT_THERE}"}, "NOT_THERE is not set"),
        ({"refresh_token": "${BLANK}"}, "is empty"),
    ],
)
def test_settings_that_cannot_be_used_are_refused(server, monkeypatch, changes, said):
    monkeypatch.setenv("BLANK", " ")
    with pytest.raises(Refused, match=said):
        resolved(OAuth(**server.settings(**changes)))


@pytest.mark.parametrize("changes", [{"client_secret": None}, {"parameters": {"scope": "all"}}])
def test_incomplete_or_conflicting_settings_are_invalid(server, changes):
    with pytest.raises(ValidationError):
        OAuth(**server.settings(**changes))


def test_a_token_servers_request_for_a_pause_is_passed_on(service, tmp_path):
    service.answers(429, {}, {"Retry-After": "6"})
    with pytest.raises(Refused) as raised:
        Tokens(OAuth(token_url=service.url, client_id="app", client_secret="a-secret"), tmp_path).current()
    assert (raised.value.retry_after, len(service.seen)) == (6, 1)
