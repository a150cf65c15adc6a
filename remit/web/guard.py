"""What every request passes before any route: a login, a rate limit and an origin check. New routes start closed."""

import asyncio
import hmac
import re
import time
from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from fastapi import HTTPException
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import SlidingWindowCounterRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from remit.errors import RemitError, Unreachable
from remit.runtime.core.current_project import CurrentProject
from remit.web.logins import DUE_AFTER, Logins
from remit.web.problems import explained, problem
from remit.web.settings import WebSettings

UNMETERED = frozenset({"/health", "/static/remit.css"})
PUBLIC = UNMETERED | {"/sign-in", "/sign-in/oidc", "/sign-in/oidc/callback"}
# Stopping effects widens nothing, and must not wait for a file to be mended.
EVEN_IF_BROKEN = PUBLIC | {"/api/suspend", "/suspend", "/sign-out"}
# A run's token opens these, and nothing else does.
MCP_PATHS, SESSION_PATHS = ("/mcp", "/mcp/"), "/api/session/"
HOOK_PATHS = "/hooks/"  # each checks its own signature
FORM_ON_ITS_PAGE = re.compile(r"/requests/[^/]+|/specs/[^/]+/edit")
SAFE_METHODS = ("GET", "HEAD")
HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, logins: Logins, settings: WebSettings, current: CurrentProject) -> None:
        self._app, self._logins, self._settings, self._current = app, logins, settings, current
        self._limiter = SlidingWindowCounterRateLimiter(MemoryStorage())
        self._headers = HEADERS | ({"strict-transport-security": "max-age=31536000"} if settings.is_secure else {})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        if scope["type"] != "http":
            await send({"type": "websocket.close"})
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        try:
            refusal = await self._refusal(request)
        except Unreachable as error:
            refusal = explained(request, error)
        await (refusal or self._app)(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        path, settings = request.scope["path"], self._settings
        if path in UNMETERED:
            return None
        if self._current.is_outdated():  # each request is answered by the project's files as they are now
            with suppress(RemitError):  # `check_project` tells it, and only to those who have signed in
                await asyncio.to_thread(self._current.refresh)
        if path.startswith(HOOK_PATHS):
            return self._too_fast(request, settings.web_rate, "hook", self._logins.address(request))
        if path in MCP_PATHS or f"{path}/".startswith(SESSION_PATHS):
            agent = request.state.login = await asyncio.to_thread(self._logins.of_agent, request)
            who = ("run", agent.run or "") if agent else ("agent", self._logins.address(request))
            return self._too_fast(request, settings.web_rate, *who) or (None if agent else _ask_for_token(request))
        login = request.state.login = await asyncio.to_thread(self._logins.of, request)
        if login is None:
            slowed = self._too_fast(request, settings.web_anonymous_rate, "address", self._logins.address(request))
        else:
            slowed = self._too_fast(request, settings.web_rate, "person", login.actor.name.casefold())
        if slowed:
            return slowed
        if login is None and path not in PUBLIC:
            return _ask_to_sign_in(request, renew=bool(await asyncio.to_thread(self._logins.by_cookie, request)))
        is_due = login and login.confirmation and login.confirmation.age > DUE_AFTER and path not in PUBLIC
        if is_due and _wants_page(request) and request.method == "GET" and _is_navigation(request):
            return _ask_to_sign_in(request, renew=True)
        if request.method not in SAFE_METHODS and self._is_from_another_site(request):
            return problem(request, 403, "this request came from another site")
        return None

    def _too_fast(self, request: Request, rate: int, *who: str) -> Response | None:
        limit = RateLimitItemPerMinute(rate)
        if self._limiter.hit(limit, *who):
            return None
        wait = max(1, round(self._limiter.get_window_stats(limit, *who).reset_time - time.time()))
        message = f"more than {rate:,} requests in a minute"
        return problem(request, 429, message, help=f"try again in {wait} s", headers={"retry-after": str(wait)})

    def _is_from_another_site(self, request: Request) -> bool:
        if site := request.headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        origin = request.headers.get("origin")
        own = (self._settings.origin, *(f"{scheme}://{request.headers.get('host')}" for scheme in ("http", "https")))
        return origin is not None and origin not in own


def check_project(request: Request) -> None:
    """While remit.yaml is broken, nobody knows who holds which role."""
    if request.scope["path"] not in EVEN_IF_BROKEN:
        request.app.state.backend.deps.current.refresh(specs=True)


async def check_csrf(request: Request) -> None:
    """A change made on a cookie or a proxy's word must carry the value that only Remit's own pages hold."""
    if request.method in SAFE_METHODS or request.scope["path"] in PUBLIC or request.state.login.csrf is None:
        return
    given = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
    expected = request.state.login.csrf.encode()
    if not isinstance(given, str) or not hmac.compare_digest(given.encode(errors="replace"), expected):
        raise HTTPException(403, "this form is out of date, or came from another site; reload the page")


def local_path(target: str | None) -> str:
    """Where to go after signing in. Never another site."""
    target = target or "/"
    is_plain = target.isascii() and target.isprintable() and "\\" not in target and " " not in target
    return target if is_plain and target[0] == "/" and target[:2] != "//" and not urlsplit(target).netloc else "/"


def _wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/")


def _is_navigation(request: Request) -> bool:
    """As against a page that is refreshing itself."""
    return request.headers.get("sec-fetch-mode", "navigate") == "navigate"


def _ask_for_token(request: Request) -> Response:
    help = "send `Authorization: Bearer TOKEN`, with the token from `remit run SPEC --executor mcp`, or `session`"
    return problem(
        request,
        401,
        "this needs a run's token that has not expired or been revoked",
        help=help,
        headers={"www-authenticate": "Bearer"},
    )


def _ask_to_sign_in(request: Request, *, renew: bool) -> Response:
    """With `renew`, the sign-in page goes on to the provider by itself."""
    if _wants_page(request) and renew and request.method not in SAFE_METHODS:
        help = "go back, reload the page, and send it again"
        return problem(request, 401, "nothing was done, since your sign-in must be confirmed again", help=help)
    if _wants_page(request):
        here = quote(request.scope["path"]) + (f"?{request.url.query}" if request.url.query else "")
        has_page = request.method == "GET" or FORM_ON_ITS_PAGE.fullmatch(here)
        query = ({"next": here} if has_page and here != "/" else {}) | ({"renew": "1"} if renew else {})
        return RedirectResponse("/sign-in" + (f"?{urlencode(query, safe='/')}" if query else ""), 303)
    help = "send `Authorization: Bearer TOKEN`, with a personal token from `remit token create`"
    return problem(request, 401, "you are not signed in", help=help, headers={"www-authenticate": "Bearer"})
