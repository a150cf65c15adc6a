"""Specs: each one's text beside what it enforces, and a form to start it."""

import asyncio
import secrets
from typing import Any

from fastapi import APIRouter, Request
from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from remit.analysis.graph_svg import svg
from remit.errors import NotReady, RemitError, UsageError
from remit.model.contract import Contract
from remit.service import editing, runs, specs
from remit.service.caller import Caller
from remit.web.forms import Typed, changed_inputs, input_fields
from remit.web.inputs import Start
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import Nav, render
from remit.web.spec_document import passages_of

router = APIRouter()
NAV = Nav(30, "Specs", "/specs")
SETTLE_SECONDS = 1.5
VERSIONS = 10


@router.get("/specs")
def specs_page(request: Request, caller: SignedIn) -> Response:
    return render(request, "specs.html", specs=specs.summaries(caller))


@router.get("/specs/{spec}")
def spec_page(request: Request, caller: SignedIn, spec: str) -> Response:
    return render(request, "spec.html", **_gather(caller, caller.family(spec)), pinned_by=None)


@router.get("/runs/{run}/spec")
def pinned_spec_page(request: Request, caller: SignedIn, run: str) -> Response:
    return render(
        request, "spec.html", **_gather(caller, specs.family_of_run(caller, run), is_pinned=True), pinned_by=run
    )


@router.post("/specs/{spec}")
async def start_on_page(request: Request, caller: SignedIn, spec: str, typed: Typed) -> Response:
    family = await asyncio.to_thread(caller.family, spec)
    try:
        inputs = changed_inputs(input_fields(family[0].inputs, {}), typed)
        body = Start.from_form(spec=spec, inputs=inputs, executor=typed.get("executor") or None)
        key = typed.get("key", "").encode(errors="replace").decode()
        if body.executor == "human" and (reason := specs.why_not_by_hand(family)):
            raise UsageError(f"a person can't do all of this work: {reason}")
        is_unsure = "anyway" not in typed
        run, _ = await runs.start(caller, spec, body.inputs, executor=body.executor, key=key, only_if_ready=is_unsure)
    except RemitError as error:
        shown = await asyncio.to_thread(_gather, caller, family)
        return form_again(
            request, error, "spec.html", typed, pinned_by=None, **shown | {"is_unready": isinstance(error, NotReady)}
        )
    await runs.wait(caller, run, SETTLE_SECONDS)
    return RedirectResponse(f"/runs/{run}", 303)


def _gather(caller: Caller, family: list[Contract], *, is_pinned: bool = False) -> dict[str, Any]:
    spec = specs.detail(caller, family)
    return {
        "spec": spec,
        "versions": [] if is_pinned else specs.versions(caller, spec.name)[:VERSIONS],
        "may_edit": not is_pinned and editing.may_edit(caller, spec.name),
        "may_do_by_hand": specs.may_choose_executor(caller, family[0]) and not specs.why_not_by_hand(family),
        "is_unready": False,
        "contract": family[0],
        "below": family[1:],
        "passages": passages_of(spec.text, spec.enforces),
        "unsaid": [row for row in spec.enforces if row.line is None and row.section != specs.RULES],
        "rules": [row for row in spec.enforces if row.line is None and row.section == specs.RULES],
        "fields": input_fields(spec.inputs, {}),
        "key": secrets.token_hex(16),  # a second tap on Start finds the first run
        "graph": Markup(svg(family[0], {member.name: member for member in specs.with_rules(caller, family)})),
    }
