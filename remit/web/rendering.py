"""Filling in templates. Whatever is put in a page is escaped, and characters that can't be seen are spelt out."""

import json
import re
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode
from zoneinfo import ZoneInfo

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape
from starlette.requests import Request
from starlette.responses import HTMLResponse

from remit.language.words import spell_duration, spell_number
from remit.model.plain_words import in_short, in_words, label, with_tools_named
from remit.model.text import counted, visible
from remit.service.caller import Caller
from remit.service.inbox import InboxItem
from remit.web.wording import gist, headline, without_example, without_json

SPANS = ((172_800, 86_400, "days"), (7_200, 3_600, "hours"), (60, 60, "min"), (0, 1, "s"))  # from, unit, word
NESTED = re.compile(r"`([^`]*`[^`]+`\.?)`(?= )")  # a sentence that ends in an expression
SENTENCE = re.compile(r"[A-Z][a-z]*(?: [\w$€£%.,-]+(?:&#39;s)?)+")
DID = {
    "approve": "approved",
    "reject": "rejected",
    "answer": "answered",
    "withdraw": "withdrew the approval",
    "happened": "said that it happened",
    "did-not-happen": "said that it did not happen",
    "retry": "chose to try again",
    "undo": "chose to undo",
    "keep": "chose to keep what was done",
    "fail": "chose to end the run",
    "accept": "accepted",
    "done": "closed",
    "pass": "passed on",
}


class Nav(NamedTuple):
    """A pages module that has one as `NAV` is linked from every page."""

    position: int
    label: str
    path: str
    is_for: Callable[[Caller], bool] = lambda _: True


def render(request: Request, template: str, /, *, status: int = 200, **values: Any) -> HTMLResponse:
    state, login = request.app.state, getattr(request.state, "login", None)
    links = [link for link in state.nav if login and link.is_for(state.backend.signed_in(login.actor))]
    zone = ZoneInfo(state.backend.deps.project.settings.timezone)
    shared = {
        "login": login,
        "nav": links,
        "path": request.scope["path"],
        "query": dict(request.query_params),
        "here": partial(_address, request),
        "tool_names": cache(lambda: frozenset(state.backend.deps.tools.effects)),
        "zone": zone,
        "error": None,
        "typed": {},
        "decided": None,
    }
    return HTMLResponse(_templates.get_template(template).render(shared | values), status)


def _address(request: Request, path: str | None = None, **changes: str | None) -> str:
    """This page's with some of its query changed, and from the start of its list."""
    query = dict(request.query_params) | {"cursor": None, "before": None} | changes
    kept = urlencode({name: value for name, value in query.items() if value})
    return (path or request.scope["path"]) + f"?{kept}" * bool(kept)


def as_text(value: Any) -> str:
    """A JSON value as a person would type it."""
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def _finalize(value: Any) -> Any:
    return Markup(visible(value)) if isinstance(value, Markup) else visible(value)


def _code_spans(text: str) -> Markup:
    """Remit's messages put a spec's sentences in backticks too."""

    def marked(found: re.Match[str]) -> str:
        return f"“{found[1]}”" if SENTENCE.fullmatch(found[1]) else f"<code>{found[1]}</code>"

    unnested = NESTED.sub(r"“\1”", text)
    return Markup(re.sub("`([^`]+)`", marked, str(escape(unnested))))


@pass_context
def _plain(context: Context, text: str) -> Markup:
    named = with_tools_named(NESTED.sub(r"“\1”", text), context["tool_names"]())
    return _code_spans(named[:1].upper() + named[1:])


@pass_context
def _headline(context: Context, item: InboxItem, args: Any = None) -> str:
    return headline(item, context["tool_names"](), args)


def _span(seconds: float) -> str:
    _, unit, word = next(span for span in SPANS if abs(seconds) >= span[0])
    return f"{abs(seconds) / unit:,.0f} {word}"


def _instant(moment: datetime | float) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)


@pass_context
def _clock(context: Context, moment: datetime | float, form: str = "%d %b %Y, %H:%M %Z") -> str:
    return _instant(moment).astimezone(context["zone"]).strftime(form)


@pass_context
def _ago(context: Context, moment: datetime | float) -> Markup:
    gone = time.time() - _instant(moment).timestamp()
    words = "just now" if abs(gone) < 5 else f"{_span(gone)} ago" if gone > 0 else f"in {_span(gone)}"
    exact = _instant(moment).isoformat(timespec="seconds")
    return Markup('<time datetime="{}" title="{}">{}</time>').format(exact, _clock(context, moment), words)


_templates = Environment(
    loader=PackageLoader("remit.web"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_finalize,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["did"] = DID
_templates.filters |= {
    "ago": _ago,
    "as_text": as_text,
    "clock": _clock,
    "code_spans": _code_spans,
    "counted": counted,
    "gist": gist,
    "without_example": without_example,
    "without_json": without_json,
    "listed": in_short,
    "headline": _headline,
    "plain": _plain,
    "in_words": in_words,
    "label": label,
    "duration": spell_duration,
    "number": spell_number,
    "segment": lambda text: quote(text, safe=""),
    "sentence": lambda text: text[:1].upper() + text[1:],
    "span": _span,
}
