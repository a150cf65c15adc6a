"""Telling a person how to connect an outside agent to a run."""

from collections.abc import Iterator

from remit.agents import keys
from remit.agents.keys import RunToken
from remit.cli.lines import Line
from remit.runtime.core.dependencies import Dependencies


def invite(deps: Dependencies, run_id: str, person: str) -> RunToken:
    from remit.web.serving import DEFAULT_PORT
    from remit.web.settings import WebSettings

    origin = WebSettings.from_environment().origin or f"http://127.0.0.1:{DEFAULT_PORT}"
    return keys.issue(deps, run_id, person, origin)


def invitation_lines(key: RunToken, remit: str) -> Iterator[Line]:
    yield Line()
    yield Line("agent", f"connects by MCP to {key.url}, while `{remit} up` or `{remit} serve` runs")
    yield Line("header", f"Authorization: Bearer {key.token}", whole=True)
    yield Line("token", f"{key.id} opens this run only, until {key.expires_at:%Y-%m-%d %H:%M} UTC. It is shown once.")
