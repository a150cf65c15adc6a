"""Serving the application until the task is cancelled."""

import asyncio
import errno
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_address

import uvicorn

from remit.client.backend import Backend
from remit.errors import UsageError
from remit.service import tokens
from remit.tools.clear_text import is_loopback
from remit.web.app import create_app
from remit.web.settings import DEFAULT_PORT, LOOPBACK, WebSettings

LINK_MINUTES = 15
GRACE_SECONDS = 10


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the caller, who may have a worker to stop as well."""
        yield


async def serve(
    backend: Backend,
    *,
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    announce: Callable[[str], None],
    sign_in_as: str | None = None,
) -> None:
    """With `sign_in_as`, announces a link that signs that person in, once, as an operator."""
    settings = WebSettings.from_environment()
    if not is_loopback(host) and settings.web_url is None:
        raise UsageError(
            f"on {host or 'every address'}, tokens and sign-ins would cross the network in clear text",
            help="put a TLS proxy in front, and set REMIT_WEB_URL to its https address; "
            "for a container whose port is published on loopback only, set it to http://localhost:PORT",
        )
    with _listen(host, port) as listener:
        bound, port = listener.getsockname()[:2]
        address = ip_address(bound)
        name = f"[{bound}]" if address.version == 6 else bound
        # It does not answer to its own address on a network, where nothing would encrypt a sign-in.
        hosts = [*LOOPBACK, name] if address.is_loopback else LOOPBACK
        app = await asyncio.to_thread(create_app, backend, settings, hosts=hosts)
        origin = settings.origin or f"http://{name}:{port}"
        news = [f"The inbox and the API are at {origin}"]
        if sign_in_as is not None:
            secret = tokens.issue(
                backend.deps, person=sign_in_as, lifetime=LINK_MINUTES * 60, use="link", operator=True
            )
            news.append(f"Sign in as {sign_in_as}, once, within {LINK_MINUTES} minutes: {origin}/sign-in?link={secret}")
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # it would hold sign-in links
            proxy_headers=False,  # the peer's real address decides whether a proxy is trusted
            server_header=False,
            lifespan="on",
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            for line in news:
                announce(line)
            await asyncio.shield(serving)
        finally:
            app.state.closing.set()
            server.should_exit = True
            await serving


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        if port == DEFAULT_PORT and getattr(error, "errno", None) == errno.EADDRINUSE:
            return _listen(host, 0)
        raise UsageError(f"can't listen on {host}:{port}: {error}", help="choose another --host or --port") from error
