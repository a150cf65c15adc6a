"""OAuth access tokens, by the client-credentials or the refresh-token grant."""

import os
import re
import tempfile
import threading
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlencode

import httpx2
from authlib.integrations.base_client import OAuthError
from authlib.integrations.httpx_client import OAuth2Client
from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from remit.errors import Refused, UsageError
from remit.model.base import JsonObject, digest
from remit.model.oauth import OAuth
from remit.state import make_state_dir
from remit.tools.answers import retry_after
from remit.tools.clear_text import may_carry_secrets
from remit.tools.credentials import oauth_uses
from remit.tools.secrets import expand, hide, hide_used, scrub

TIMEOUT = 10  # seconds, as are the rest
LOCK_WAIT = 60
MARGIN = 60  # before a token expires, at which it is renewed
ASSUMED_LIFETIME = 900  # where the server states none


class _Access(BaseModel):
    token: str
    renew_at: float

    @property
    def is_fresh(self) -> bool:
        return time.time() < self.renew_at


class _Grant(BaseModel):
    """What has come of one configured refresh token."""

    refresh_token: str
    # By what was asked for. Shared too, since some servers revoke the last access token at each refresh.
    access: dict[str, _Access] = {}


class Tokens:
    """Thread-safe, and blocking."""

    def __init__(self, config: OAuth, state_dir: Path) -> None:
        self._config = config
        self._folder = state_dir / "oauth"
        self._lock = threading.Lock()
        self._held: tuple[OAuth, _Access] | None = None
        self._discarded: str | None = None
        self._failure = (0, Refused())  # how many fetches have failed, and why the last did
        self._method: tuple[str, bool] | None = None  # of client authentication, once one has worked

    def current(self) -> str:
        """Raises `Refused` when no token can be had."""
        failures = self._failure[0]
        with self._lock:
            config = resolved(self._config)
            if self._held and self._held[0] == config and self._held[1].is_fresh:
                return self._held[1].token
            if self._failure[0] != failures:  # it failed while this caller waited
                raise Refused(*self._failure[1].args, retry_after=self._failure[1].retry_after)
            try:
                access = self._refreshed(config) if config.refresh_token else _access(self._ask(config, None))
            except Refused as error:
                why = scrub(f"no OAuth token from {self._config.token_url}: {error}")
                self._failure = (failures + 1, Refused(why, retry_after=error.retry_after))
                raise self._failure[1] from None
            hide(access.token, "access token", of=config.client_id + config.token_url + _form(config))
            self._held, self._discarded = (config, access), None
            return access.token

    def discard(self, token: str) -> None:
        """Say that a service rejected this token. One that has been replaced already costs no fetch."""
        with self._lock:
            if self._held and self._held[1].token == token:
                self._held, self._discarded = None, token

    def _refreshed(self, config: OAuth) -> _Access:
        # Named for the configured token, so that a new one starts afresh.
        path = self._folder / f"{digest([config.token_url, config.client_id, config.refresh_token])[:32]}.json"
        with _locked(path):
            grant = _read(path) or _Grant(refresh_token=config.refresh_token or "")
            hide(grant.refresh_token, "refresh token", of=path.name)
            shared = grant.access.get(_form(config))
            if shared and shared.is_fresh and shared.token != self._discarded:
                return shared
            answer = self._ask(config, grant.refresh_token)
            if isinstance(rotated := answer.get("refresh_token"), str) and rotated:
                hide(rotated, "refresh token", of=path.name)
                grant.refresh_token = rotated
            try:
                access = grant.access[_form(config)] = _access(answer)
            finally:  # the old refresh token is spent, whatever else the answer held
                _write(path, grant)
            return access

    def _ask(self, config: OAuth, refresh_token: str | None) -> JsonObject:
        """Servers don't say how they take the client's secret, so each way is tried until one has worked."""
        said = []
        for method in [self._method] if self._method else _methods(config):
            try:
                answer = _request(config, refresh_token, *method)
            except OAuthError as error:
                # Only the code: the description is free text, and can quote what was sent.
                said.append(error.error if re.fullmatch(r"[\w. -]{1,64}", str(error.error), re.ASCII) else "an error")
                if error.error == "invalid_grant" and refresh_token:
                    raise Refused("it answered invalid_grant; get a new `refresh_token` from the provider") from None
            except httpx2.HTTPStatusError as error:
                status = error.response.status_code
                if (pause := retry_after(error.response.headers)) is not None:
                    raise Refused(f"it answered {status}", retry_after=pause) from None
                said.append(f"{status}, and redirects are not followed" if status < 400 else str(status))
                if status not in (400, 401, 403):
                    break
            except httpx2.HTTPError as error:
                raise Refused(f"it can't be reached ({type(error).__name__}: {error})") from None
            except (ValueError, TypeError, OverflowError, httpx2.InvalidURL):
                raise Refused("it gave no token that can be read; check `token_url`") from None
            else:
                self._method = method
                return answer
        raise Refused(f"it answered {', then '.join(dict.fromkeys(map(str, said)))}")


def resolved(config: OAuth) -> OAuth:
    """With its variables filled in. Raises `Refused` where it can't be used. Sends nothing."""

    def filled(template: str | None) -> str | None:
        if template and not expand(template).strip():
            raise Refused(f"{template}, under `oauth`, is empty")
        return template and expand(template).strip()

    names = ("token_url", "client_id", "client_secret", "refresh_token", "audience")
    found = config.model_copy(
        update={name: filled(getattr(config, name)) for name in names}
        | {"scopes": tuple(map(filled, config.scopes))}
        | {"parameters": {name: filled(value) for name, value in config.parameters.items()}}
    )
    owner = found.client_id + found.token_url
    hide_used(oauth_uses(config))
    for spell in (str, lambda text: quote(text, safe="")) if found.client_secret else ():
        basic = f"{spell(found.client_id)}:{spell(found.client_secret)}"
        hide(b64encode(os.fsencode(basic)).decode(), "secret", of=owner)
    if not may_carry_secrets(found.token_url):
        raise Refused("`token_url` must be an https address, or an http one on this machine")
    return found


def _methods(config: OAuth) -> list[tuple[str, bool]]:
    """Each with whether a header's id and secret are percent-encoded, as the standard says and some servers don't."""
    if not config.client_secret:
        return [("none", True)]
    both = config.client_id + config.client_secret
    unencoded = [("client_secret_basic", False)] if both.isascii() and quote(both, safe="") != both else []
    return [("client_secret_basic", True), ("client_secret_post", True), *unencoded]


def _form(config: OAuth) -> str:
    asked = {"scope": " ".join(config.scopes), "audience": config.audience, **config.parameters}
    return urlencode({name: value for name, value in asked.items() if value})


def _request(config: OAuth, refresh_token: str | None, method: str, encoded: bool) -> JsonObject:
    with OAuth2Client(
        config.client_id,
        config.client_secret,
        token_endpoint_auth_method=method,
        encode_client_credentials=encoded,
        timeout=TIMEOUT,
        follow_redirects=False,
        trust_env=config.token_url.lower().startswith("https:"),  # a proxy would read plain http
    ) as client:
        client.register_compliance_hook("access_token_response", _checked)
        client.register_compliance_hook("refresh_token_response", _checked)
        if refresh_token:
            return client.refresh_token(config.token_url, refresh_token, body=_form(config))
        return client.fetch_token(config.token_url, body=_form(config), grant_type="client_credentials")


def _checked(response: httpx2.Response) -> httpx2.Response:
    """Authlib takes any JSON object without `error` for a token, whatever its status."""
    if response.status_code not in (400, 401, 403) or b'"error"' not in response.content:
        response.raise_for_status()
    return response


def _access(answer: JsonObject) -> _Access:
    token = answer.get("access_token")
    if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):  # it goes into a header
        raise Refused("its answer holds no `access_token` that can be used")
    lifetime = int(answer.get("expires_in") or ASSUMED_LIFETIME)
    return _Access(token=token, renew_at=time.time() + lifetime - min(MARGIN, lifetime / 2))


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        make_state_dir(path.parent.parent)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=LOCK_WAIT, mode=0o600):
            yield
    except Timeout:
        raise Refused(f"another process has been renewing it for {LOCK_WAIT} seconds") from None
    except UsageError as error:
        raise Refused(f"the refresh token can't be kept: {error}") from None
    except OSError as error:
        raise Refused(f"the refresh token can't be kept in {path.parent}: {error.strerror}") from None


def _read(path: Path) -> _Grant | None:
    try:
        return _Grant.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError:
        raise Refused(f"{path} is damaged; remove it, and get a new `refresh_token` from the provider") from None


def _write(path: Path, grant: _Grant) -> None:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:  # mode 0600
        file.write(grant.model_dump_json())
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
