"""Health, the pages' two files, and signing in and out."""

from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, Request
from starlette.responses import FileResponse, RedirectResponse, Response

from remit.service import audit, tokens
from remit.web.forms import Typed
from remit.web.guard import local_path
from remit.web.rendering import render

router = APIRouter()
STATIC = Path(__file__).parent.parent / "static"
BRIEFLY = {"cache-control": "private, max-age=300"}


@router.get("/health")
def health(request: Request) -> dict[str, str]:
    audit.check_health(request.app.state.backend.deps)
    return {"status": "ok"}


@router.get("/static/remit.css")
def stylesheet() -> Response:
    return FileResponse(STATIC / "remit.css", media_type="text/css", headers=BRIEFLY)


@router.get("/static/remit.js")
def script() -> Response:
    return FileResponse(STATIC / "remit.js", media_type="text/javascript", headers=BRIEFLY)


@router.get("/sign-in")
def sign_in_page(request: Request, link: str | None = None, next: str = "/", renew: bool = False) -> Response:
    if link is None:
        form = _form(request, next)
        if renew and request.app.state.settings.oidc_issuer:
            # Not a redirect: after a form, the content security policy stops one that leads to another site.
            form.headers["refresh"] = f"0; url=/sign-in/oidc?next={quote(local_path(next), safe='')}"
        return form
    deps = request.app.state.backend.deps
    token = tokens.identify(deps, link, use="link")
    if token is None or token.person is None or not tokens.end(deps, token.id):
        return _form(request, next, "That link has been used or has expired. Restart `remit up` for a new one.")
    response = RedirectResponse(local_path(next), 303)
    request.app.state.logins.open_session(response, token.person, operator=token.operator)
    return response


@router.post("/sign-in")
def sign_in(request: Request, typed: Typed) -> Response:
    token = tokens.identify(request.app.state.backend.deps, typed.get("token", "").strip())
    if token is None or token.person is None:
        return _form(request, typed.get("next"), "That is not a personal token, or it has expired or been revoked.")
    response = RedirectResponse(local_path(typed.get("next")), 303)
    request.app.state.logins.open_session(response, token.person, parent_id=token.id)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    response = RedirectResponse("/sign-in", 303)
    request.app.state.logins.close_session(response, request.state.login)
    return response


def _form(request: Request, next: str | None, refusal: str | None = None) -> Response:
    oidc = request.app.state.settings.oidc_issuer is not None
    status = 401 if refusal else 200
    return render(request, "sign_in.html", status=status, next=local_path(next), refusal=refusal, oidc=oidc)
