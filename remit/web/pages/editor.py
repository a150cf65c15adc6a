"""Changing a spec's text, seeing what that would do, and sending it for approval."""

from difflib import unified_diff
from typing import Any

from fastapi import APIRouter, Request
from starlette.responses import RedirectResponse, Response

from remit.errors import InvalidProject, RemitError
from remit.model.text import visible
from remit.service import editing, specs
from remit.service.caller import Caller
from remit.web.forms import Typed
from remit.web.logins import SignedIn
from remit.web.problems import form_again
from remit.web.rendering import render

router = APIRouter()


@router.get("/specs/{spec}/edit")
def editor_page(request: Request, caller: SignedIn, spec: str) -> Response:
    return render(request, "editor.html", **_gather(caller, spec, {}), preview=None)


@router.post("/specs/{spec}/edit")
def edit_on_page(request: Request, caller: SignedIn, spec: str, typed: Typed) -> Response:
    shown = _gather(caller, spec, typed)
    try:
        if typed.get("verb") == "send":
            try:
                sent = editing.put_forward(caller, spec, shown["text"], typed.get("base", ""))
                return RedirectResponse(f"/requests/{sent.id}", 303)
            except InvalidProject:
                pass  # the preview shows each mistake in its place
        preview = editing.preview(caller, spec, shown["text"])
    except RemitError as error:
        return form_again(request, error, "editor.html", typed, **shown, preview=None)
    return render(request, "editor.html", status=200 if preview.is_sound else 422, **shown, preview=preview)


def _gather(caller: Caller, spec: str, typed: dict[str, str]) -> dict[str, Any]:
    active = editing.editable(caller, spec)[0]
    text, base = typed.get("text", active.text), typed.get("base", active.edition)
    began_with = specs.text_of_edition(caller, active.name, base)
    return {
        "spec": active,
        "text": _as_written(text, began_with),
        "theirs": [] if base == active.edition else _changed_lines(began_with, active.text),
        "own": _changed_lines(began_with, _as_written(text, began_with)),
        "base": base,
        "phrases": editing.phrases(caller),
    }


def _changed_lines(old: str, new: str) -> list[str]:
    return [line for line in [*unified_diff(old.splitlines(), new.splitlines(), n=0)][2:] if not line.startswith("@@")]


def _as_written(text: str, original: str) -> str:
    """A page spells out what can't be seen, so a line that was left alone is put back as it was."""
    was = {visible(line): line for line in original.split("\n")}
    return "\n".join(was.get(line, line) for line in text.split("\n"))
