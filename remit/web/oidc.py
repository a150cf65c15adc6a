"""Signing in through an OpenID Connect provider: the authorization code flow with PKCE, by Authlib."""

import asyncio
import logging
import time
from collections.abc import Mapping
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import MismatchingIssuerError
from authlib.integrations.starlette_client import OAuth
from fastapi import FastAPI, HTTPException, Request
from joserfc.errors import JoseError
from starlette.middleware.sessions import SessionMiddleware
from starlette.responses import RedirectResponse, Response

from remit.errors import NotAllowed, Unreachable
from remit.service import tokens
from remit.tools.clear_text import may_carry_secrets
from remit.web.guard import EVEN_IF_BROKEN, SAFE_METHODS, local_path
from remit.web.logins import LASTS, Confirmation, Logins
from remit.web.settings import WebSettings

PATH = "/sign-in/oidc"
FLOW_SECONDS = 600
Claims = Mapping[str, Any]
ENTRA_HELP = (
    "in the app's registration in Entra ID, add the optional ID token claims `email` and `xms_edov`; "
    "for accounts with no address in a verified domain, add `upn` and set REMIT_OIDC_CLAIM=upn"
)
log = logging.getLogger(__name__)


def install(app: FastAPI, settings: WebSettings, logins: Logins) -> None:
    provider: Any = OAuth().register(
        "provider",
        client_id=settings.oidc_client_id,
        client_secret=settings.oidc_client_secret.get_secret_value() if settings.oidc_client_secret else None,
        server_metadata_url=f"{str(settings.oidc_issuer).rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "timeout": 10}
        | {"mounts": {"http://": None}},  # a proxy would read plain http
    )
    # This cookie holds the state, nonce and verifier of a sign-in that is under way, and nothing else.
    app.add_middleware(
        SessionMiddleware,
        secret_key=logins.derive("oidc"),
        session_cookie="remit-oidc",
        max_age=FLOW_SECONDS,
        path=PATH,
        https_only=settings.is_secure,
    )

    @app.get(PATH, include_in_schema=False)
    async def leave_for_provider(request: Request, next: str = "/") -> Response:
        request.session["next"] = local_path(next[:500])
        origin = settings.origin or str(request.base_url).rstrip("/")
        try:
            await refuse_clear_text()
            response: Response = await provider.authorize_redirect(request, f"{origin}{PATH}/callback")
        except MismatchingIssuerError as error:
            # Entra ID's `common` and `organizations` end here too: they vouch for anyone who has made a tenant.
            log.warning("a sign-in was refused: %s", error)
            raise NotAllowed(
                "REMIT_OIDC_ISSUER is not the issuer that the provider names",
                help="set it to that; for Entra ID it is your own tenant's, by its id and never `common`: "
                "https://login.microsoftonline.com/TENANT_ID/v2.0",
            ) from error
        except (httpx2.HTTPError, AuthlibBaseError, ValueError, RuntimeError) as error:
            raise Unreachable(f"the sign-in provider at {settings.oidc_issuer} can't be used: {error!r}") from error
        return response

    @app.get(f"{PATH}/callback", include_in_schema=False)
    async def return_from_provider(request: Request) -> Response:
        try:
            await refuse_clear_text()
            token = await provider.authorize_access_token(request)
        except httpx2.HTTPError as error:
            raise silent(error) from error
        except (AuthlibBaseError, JoseError, ValueError) as error:
            log.warning("a sign-in was refused: %r", error)
            raise NotAllowed("the provider did not confirm who you are", help="start signing in again") from error
        # Without an ID token Authlib checks nothing, and `userinfo` would be whatever the response held.
        if "id_token" not in token or not token.get("userinfo"):
            raise NotAllowed("the provider gave no ID token", help="allow the app the `openid` scope")
        more = await userinfo(token)
        person = _person(token["userinfo"], settings.oidc_claim, more)
        confirmation = Confirmation(
            at=time.time(),
            subject=token["userinfo"]["sub"],
            access_token=token["access_token"] if more else None,
            token_expires=token.get("expires_at") or time.time() + LASTS,
        )
        response = RedirectResponse(request.session.pop("next", "/"), 303)
        await asyncio.to_thread(logins.confirm, request, response, person, confirmation)
        return response

    async def refuse_clear_text() -> None:
        metadata = await provider.load_server_metadata()
        for name in ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri"):
            if metadata.get(name) and not may_carry_secrets(str(metadata[name])):
                help = "the provider must publish https addresses; behind a proxy, tell it its public one"
                raise NotAllowed(f"the provider's {name} would take a sign-in in clear text", help=help)

    async def userinfo(token: Mapping[str, Any]) -> Claims:
        """Empty where the provider won't say. Authlib refuses an answer about another subject than the ID token's."""
        if not (await provider.load_server_metadata()).get("userinfo_endpoint"):
            return {}
        try:
            claims: Claims = await provider.userinfo(token=token)
        except (httpx2.HTTPError, AuthlibBaseError, JoseError, ValueError) as error:
            status = error.response.status_code if isinstance(error, httpx2.HTTPStatusError) else 500
            is_refusal = status < 500 and status != 429
            if isinstance(error, httpx2.HTTPError) and not is_refusal:
                raise silent(error) from error
            log.warning("the provider's userinfo was not used: %r", error)
            return {}
        return claims

    def silent(error: Exception) -> Unreachable:
        return Unreachable(f"the sign-in provider at {settings.oidc_issuer} does not answer: {error!r}")

    app.state.userinfo = userinfo


async def check_account(request: Request) -> None:
    """Before a change, and before a request is shown with its codes. Stopping and signing out wait for nobody."""
    path, login = request.scope["path"], getattr(request.state, "login", None)
    known = login and login.confirmation
    if not (known and known.access_token and time.time() < known.token_expires) or path in EVEN_IF_BROKEN:
        return
    if request.method in SAFE_METHODS and "/requests" not in path:
        return
    token = {"access_token": known.access_token, "token_type": "Bearer", "userinfo": {"sub": known.subject}}
    if not await request.app.state.userinfo(token):
        await asyncio.to_thread(tokens.end, request.app.state.backend.deps, request.state.login.session)
        raise HTTPException(401, "nothing was done, since the provider has ended your sign-in")


def _person(claims: Claims, claim: str, userinfo: Claims) -> str:
    """`claims` are those of a validated ID token, and `userinfo` is of the same subject."""
    if claim == "email":
        return _verified_address(claims, userinfo)
    name = claims.get(claim)
    if not isinstance(name, str):
        raise NotAllowed(f"the provider gave no `{claim}`", help="set REMIT_OIDC_CLAIM to a claim of its ID token")
    is_own_address = name == claims.get("email") and _verdict(claims)
    if claim in ("preferred_username", "unique_name") and _is_entra_guest(claims) and not is_own_address:
        raise NotAllowed(f"a guest's `{claim}` comes from outside this organisation, unverified", help=ENTRA_HELP)
    return name


def _verified_address(claims: Claims, userinfo: Claims) -> str:
    """An address counts only where the provider vouches for it."""
    address, verified = claims.get("email"), _verdict(claims)
    if verified is None or (verified and address is None):  # Okta, for one, says it only at userinfo
        verified = address in (None, userinfo.get("email")) and userinfo.get("email_verified") is True
        address = address or userinfo.get("email")
    if not isinstance(address, str):
        help = ENTRA_HELP if "tid" in claims else "set REMIT_OIDC_CLAIM to a claim of its ID token"
        raise NotAllowed("the provider gave no `email`", help=help)
    if not verified:
        help = ENTRA_HELP if "tid" in claims else "verify it with the provider, then sign in again"
        raise NotAllowed("the provider has not verified your email address", help=help)
    return address


def _verdict(claims: Claims) -> bool | None:
    """On `email`. Entra ID lets any tenant's administrator set that, and `xms_edov` says that its domain is theirs."""
    said = []
    if claims.get("email_verified") is not None:
        said.append(claims["email_verified"] is True)
    if claims.get("xms_edov") is not None:
        said.append(claims["xms_edov"] in (True, "true", "1"))
    return all(said) if said else None


def _is_entra_guest(claims: Claims) -> bool:
    if "tid" not in claims:
        return False
    if "acct" in claims:
        return str(claims["acct"]) != "0"
    return "idp" in claims and str(claims["tid"]) not in str(claims["idp"])
