"""Choosing a stand-in."""

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import RemitError
from remit.service import delegations
from remit.web.forms import Typed
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import render

router = APIRouter()


@router.get("/away")
def away_page(request: Request, caller: SignedIn) -> Response:
    return render(request, "away.html", delegations=delegations.in_force(caller))


@router.post("/away")
def delegate_on_page(request: Request, caller: SignedIn, typed: Typed) -> Response:
    try:
        if "end" in typed:
            delegations.end(caller, typed["end"])
        else:
            delegations.delegate(caller, caller.actor.name, typed.get("to", ""), typed.get("until", ""))
    except RemitError as error:
        return form_again(request, error, "away.html", typed, delegations=delegations.in_force(caller))
    return RedirectResponse("/away", 303)
