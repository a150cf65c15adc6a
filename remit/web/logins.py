"""Who is calling: by a bearer token, a trusted proxy's header or a session."""

import base64
import hmac
import time
from dataclasses import dataclass, replace
from ipaddress import IPv6Address, ip_address
from typing import Annotated

from cryptography.fernet import Fernet
from fastapi import Depends
from starlette.requests import Request
from starlette.responses import Response

from remit.client.backend import Backend
from remit.errors import NotAllowed, UsageError
from remit.model.base import Value
from remit.model.people import Actor, check_name
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.core.people import OPERATORS, TEMPORAL, is_member, same_person
from remit.service import tokens
from remit.service.caller import Caller
from remit.web.settings import WebSettings

DUE_AFTER = 5 * 60  # seconds, after which the next page that is opened goes by way of the provider
LASTS = 15 * 60


class Confirmation(Value):
    """The provider's latest word on a session. It doesn't say when it disables an account, so it is asked again."""

    at: float = 0
    subject: str = ""
    access_token: str | None = None  # if the provider's userinfo endpoint takes it
    token_expires: float = 0

    @property
    def age(self) -> float:
        return time.time() - self.at


@dataclass(frozen=True)
class Login:
    actor: Actor
    csrf: str | None  # None for a bearer token, which no browser sends by itself
    session: str | None = None  # its id
    confirmation: Confirmation | None = None  # where the session rests on an identity provider
    run: str | None = None  # for an agent, who has none of its person's rights


class Logins:
    def __init__(self, deps: Dependencies, settings: WebSettings) -> None:
        self._deps, self._settings = deps, settings
        ledger_id, self._key = tokens.web_identity(deps)
        # Cookies ignore ports, so two projects on one machine need different names.
        self.cookie = f"{'__Host-' if settings.is_secure else ''}remit-{ledger_id}"

    def of(self, request: Request) -> Login | None:
        """A token that opens nothing is never made up for by a cookie."""
        proxied = self._named_by_proxy(request)
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        secret = secret.strip()
        # A proxy may pass on a bearer token of its own.
        if scheme.lower() == "bearer" and (proxied is None or secret.startswith(tokens.PREFIX)):
            token = tokens.identify(self._deps, secret)
            return self._login(token.person, "api", csrf=None) if token else None
        if proxied is not None:
            return self._login(proxied, "proxy", csrf=self.derive(f"proxy {proxied}"))
        login = self.by_cookie(request)
        return None if login and login.confirmation and login.confirmation.age > LASTS else login

    def of_agent(self, request: Request) -> Login | None:
        """By a run's token. Its calls count as those of the person who got it."""
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        token = tokens.identify(self._deps, secret.strip()) if scheme.lower() == "bearer" else None
        if token is None or token.run is None or not token.label:
            return None
        return Login(Actor(name=token.label, door="api"), csrf=None, run=token.run)

    def by_cookie(self, request: Request) -> Login | None:
        """However long ago the provider last confirmed them."""
        secret = request.cookies.get(self.cookie)
        session = tokens.identify(self._deps, secret, use="session") if secret else None
        if not (secret and session):
            return None
        login = self._login(session.person, "web", self.derive(session.id), session.id, operator=session.operator)
        if login and session.rests_on_provider:
            known = _cipher(secret).decrypt(session.confirmation) if session.confirmation else "{}"
            return replace(login, confirmation=Confirmation.model_validate_json(known))
        return login

    def derive(self, purpose: str) -> str:
        """A secret that every web process on this ledger agrees on."""
        return hmac.new(self._key, purpose.encode(), "sha256").hexdigest()

    def open_session(
        self, response: Response, person: str, *, parent_id: str | None = None, operator: bool = False
    ) -> str:
        """Returns its secret."""
        if not _is_a_person(person):
            raise NotAllowed("that name can't sign in")
        lifetime = self._settings.web_session_hours * 3600
        secret = tokens.issue(
            self._deps, person=person, lifetime=lifetime, use="session", parent_id=parent_id, operator=operator
        )
        secure = self._settings.is_secure
        response.set_cookie(self.cookie, secret, max_age=int(lifetime), httponly=True, samesite="lax", secure=secure)
        return secret

    def confirm(self, request: Request, response: Response, person: str, confirmation: Confirmation) -> None:
        """The browser keeps a session that it has, so that its open forms stay good."""
        known = self.by_cookie(request)
        is_theirs = known and known.confirmation and known.actor.name == person
        secret = request.cookies[self.cookie] if is_theirs else self.open_session(response, person)
        tokens.confirm(self._deps, secret, _cipher(secret).encrypt(confirmation.model_dump_json().encode()).decode())

    def close_session(self, response: Response, login: Login) -> None:
        if login.session:
            tokens.end(self._deps, login.session)
        response.delete_cookie(self.cookie, httponly=True, secure=self._settings.is_secure)

    def address(self, request: Request) -> str:
        """Behind a trusted proxy, the address that the proxy saw."""
        forwarded = ",".join(request.headers.getlist("x-forwarded-for")).rpartition(",")[2].strip()
        peer = request.client.host if request.client else ""
        return forwarded[:64] if forwarded and self._is_from_proxy(request) else peer

    def _login(
        self, name: str | None, door: str, csrf: str | None, session: str | None = None, *, operator: bool = False
    ) -> Login | None:
        if name is None or not _is_a_person(name):
            return None
        operator = operator or is_member(self._deps.settings, name, OPERATORS)
        return Login(Actor(name=name, door=door, operator=operator), csrf, session)

    def _named_by_proxy(self, request: Request) -> str | None:
        header = self._settings.proxy_header
        names = request.headers.getlist(header) if header and self._is_from_proxy(request) else []
        # With two, the proxy added its own to one that the browser sent.
        return names[0].encode("latin-1").decode(errors="surrogateescape") if len(names) == 1 else None

    def _is_from_proxy(self, request: Request) -> bool:
        try:
            peer = ip_address(request.client.host if request.client else "")
        except ValueError:
            return False
        peer = (isinstance(peer, IPv6Address) and peer.ipv4_mapped) or peer
        return any(peer in network for network in self._settings.proxy_addresses)


async def caller_of(request: Request) -> Caller:
    backend: Backend = request.app.state.backend
    return backend.signed_in(request.state.login.actor)


SignedIn = Annotated[Caller, Depends(caller_of)]  # a route takes this as a parameter


def _cipher(session_secret: str) -> Fernet:
    """Only the browser has the secret, so a reader of the ledger can't get at the access token."""
    return Fernet(base64.urlsafe_b64encode(hmac.digest(session_secret.encode(), b"confirmation", "sha256")))


def _is_a_person(name: str) -> bool:
    try:
        check_name(name)
    except UsageError:
        return False
    return not same_person(name, TEMPORAL)  # who would own every scheduled run
