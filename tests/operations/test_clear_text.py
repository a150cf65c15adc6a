"""No credential or sign-in leaves the machine unencrypted. Nothing here can reach another host."""

import socket
from contextlib import closing

import pytest

from remit import Refused
from remit.client.connection import Connection
from remit.errors import UsageError
from remit.executors.provider import Provider
from remit.model.settings import ModelSettings
from remit.observability.traces import tracing
from remit.tools import ToolError
from remit.tools.clear_text import may_carry_secrets
from remit.tools.config import ToolSource
from remit.tools.sources import load_tools
from remit.web.serving import serve
from remit.web.settings import WebSettings
from tests.support.service import Service, document

AWAY = "http://shop.invalid"


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def local(host, *arguments, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise socket.gaierror("it was about to be sent")
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", local)
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setenv("IT", "q7Zp-41xk-Lm09")
    monkeypatch.setenv("SHOP_TOKEN", "abc")


def read(folder, **settings):
    (folder / "api.yaml").write_text(str(document()))
    with closing(load_tools([ToolSource(openapi={"spec": "api.yaml", **settings})], folder)) as tools:
        return tools.read("it", {})


def test_only_https_and_loopback_carry_secrets():
    assert all(map(may_carry_secrets, ["https://a.test", "http://LOCALHOST:1", "http://127.0.0.2", "http://[::1]"]))
    away = ["http://127.0.0.1.a.test", "http://localhost@a.test", "http://0.0.0.0", "http://[", "ftp://localhost"]
    assert not any(map(may_carry_secrets, away))


@pytest.mark.parametrize(
    "settings",
    [
        {"url": AWAY, "headers": {"Authorization": "Bearer ${IT}"}},
        {"url": AWAY, "headers": {"X-Api-Key": "abc"}},
        {"url": AWAY, "headers": {"X-Shop": "${IT}"}},
        {"url": "http://me:${IT}@shop.invalid"},
        {"url": AWAY + "?key=${IT}"},
        {"url": AWAY + "/${SHOP_TOKEN}"},
        {"url": AWAY, "oauth": {"token_url": "https://a.invalid", "client_id": "a", "client_secret": "${IT}"}},
    ],
)
def test_a_service_gets_no_credential_over_plain_http(tmp_path, settings):
    with pytest.raises(Refused, match="only to an https address"):
        read(tmp_path, **settings)
    with pytest.raises(ToolError, match="only to an https address"):
        load_tools([ToolSource(mcp=settings)], tmp_path)


def test_a_proxy_gets_a_call_without_credentials_and_none_with_them(tmp_path, monkeypatch):
    with Service() as proxy, Service() as service:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        read(tmp_path, url=AWAY, headers={"Accept-Language": "en", "X-Tenant": "${IT}"})
        signed = {"url": service.url, "headers": {"Authorization": "Bearer ${IT}"}}
        read(tmp_path, **signed)
        with pytest.raises(ToolError):  # it is no MCP server
            load_tools([ToolSource(mcp=signed)], tmp_path)
        assert [seen.target for seen in proxy.seen] == [f"{AWAY}/things"]
        assert [seen.method for seen in service.seen][:2] == ["GET", "POST"]


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_s_key_goes_only_over_tls_or_to_this_machine(monkeypatch, provider):
    def connect(url):
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", url)
        return Provider(f"{provider}:small", ModelSettings())

    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "k")
    assert connect("https://shop.invalid") and connect("http://127.0.0.1:1")
    with pytest.raises(UsageError, match=r"to shop\.invalid in clear text"):
        connect(AWAY)
    monkeypatch.setenv("HTTP_PROXY", AWAY)
    with pytest.raises(UsageError, match="through a proxy"):
        connect("http://127.0.0.1:1")


def test_a_model_server_that_wants_no_key_may_be_plain_http(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_BASE_URL", AWAY)
    assert Provider("openai:small", ModelSettings()).name == "openai:small"


@pytest.mark.parametrize(
    ("variables", "refused"),
    [
        ({"API_KEY": "k", "TLS": "false"}, True),
        ({"GRPC_META_AUTHORIZATION": "Bearer k"}, True),
        ({"API_KEY": "k", "ADDRESS": "http://shop.invalid:7233"}, True),
        ({"API_KEY": "k"}, False),
        ({"API_KEY": "k", "TLS": "false", "ADDRESS": "127.0.0.1:7233"}, False),
        ({}, False),
    ],
)
async def test_temporal_s_key_goes_only_over_tls_or_to_this_machine(tmp_path, monkeypatch, variables, refused):
    async def connect(**config):
        return "connected"

    monkeypatch.setattr("temporalio.client.Client.connect", connect)
    for name, value in ({"ADDRESS": "shop.invalid:7233"} | variables).items():
        monkeypatch.setenv(f"TEMPORAL_{name}", value)
    if refused:
        with pytest.raises(UsageError, match="in clear text"):
            await Connection(tmp_path).temporal()
    else:
        assert await Connection(tmp_path).temporal() == "connected"


def test_a_collector_of_traces_gets_no_key_over_plain_http(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", AWAY)
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "tenant=a,api-key=k")
    with pytest.raises(UsageError, match="in clear text"), tracing(None):
        pass


def test_the_public_address_is_https_or_on_this_machine():
    for url in ("https://remit.example.com", "http://localhost:8420"):
        assert WebSettings.from_environment({"REMIT_WEB_URL": url}).origin == url
    with pytest.raises(UsageError, match="needs https"):
        WebSettings.from_environment({"REMIT_WEB_URL": "http://remit.example.com"})


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "shop.invalid"])
async def test_the_web_server_listens_on_a_network_only_with_a_public_address(monkeypatch, host):
    def listen(*_):
        raise InterruptedError

    monkeypatch.setattr("remit.web.serving._listen", listen)
    with pytest.raises(UsageError, match="in clear text"):
        await serve(None, host=host, announce=print)
    for url in ("https://remit.example.com", "http://localhost:8420"):
        monkeypatch.setenv("REMIT_WEB_URL", url)
        with pytest.raises(InterruptedError):
            await serve(None, host=host, announce=print)
