import json
import logging
import re
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from remit.cli.session import logs
from remit.errors import UsageError
from remit.observability.moves import MoveReport, reporting
from remit.observability.traces import tracing, wants_traces
from tests.support import model_server
from tests.support.command_line import call
from tests.support.web import Web, give_roles

PAGE = Path(__file__).parents[2] / "docs/deployment.md"


@pytest.fixture
def collector(monkeypatch):
    """The bodies that an OTLP endpoint receives."""
    bodies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield bodies
        server.shutdown()


def spans_in(bodies):
    batches = [batch for body in bodies for batch in ExportTraceServiceRequest.FromString(body).resource_spans]
    return [span for batch in batches for scope in batch.scope_spans for span in scope.spans]


@pytest.mark.postgres
async def test_metrics_count_what_waits_and_are_for_operators_and_the_named_reader(shop):
    give_roles(shop)
    await shop.run("A2", 400)
    shop.fault("send_email", "fail after")
    await shop.run("A1", 30)
    web = Web(shop, REMIT_METRICS_READER="prometheus")

    callers = [web.nobody(), web.api("ana"), web.api("olga"), web.api("prometheus")]
    answers = [await caller.get("/metrics") for caller in callers]
    assert [answer.status_code for answer in answers] == [401, 403, 200, 200]
    samples = [sample for family in text_string_to_metric_families(answers[-1].text) for sample in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["remit_runs", "escalated"] == 2
    assert values["remit_open_requests", "approval", "finance"] == values["remit_effects_in_doubt",] == 1
    assert values["remit_open_requests_oldest_seconds", "approval", "finance"] > 0
    documented = set(re.findall(r"\bremit_[a-z_]+", PAGE.read_text().partition("## Metrics")[2]))
    assert documented - {"remit_move_seconds"} == {sample.name for sample in samples}


async def test_each_move_is_a_span_that_holds_none_of_the_runs_data(collector, shop, monkeypatch):
    monkeypatch.setenv("OTEL_SERVICE_NAME", "remit-in-the-shop")
    await shop.run("A1", 31.25, id="traced")
    await shop.stop_worker()

    spans, sent = spans_in(collector), b"".join(collector)
    assert {"remit.admit", "remit.gate", "remit.verify"} <= {span.name for span in spans}
    assert [span.name for span in spans].count("remit.dispatch") == 2
    for span in spans:
        attributes = {each.key: each.value.string_value for each in span.attributes}
        assert attributes.keys() <= {f"remit.{name}" for name in ("run", "spec", "attempt", "state", "tool", "exit")}
        assert (attributes["remit.run"], attributes["remit.spec"]) == ("traced", "refund")
    assert b"remit-in-the-shop" in sent
    assert b"31.25" not in sent


async def test_a_run_is_one_trace_with_its_children_and_their_calls_across_workers(collector, shop, provider):
    step = "1. Run [Refund](refund.spec) with order_id = `'A2'` and amount = `400`."
    (shop.root / "specs/top.spec").write_text(
        f"# Top\n## Where We Are\n## Where We Need to Be\n- `true`\n## How We Get There\n{step}\n"
    )
    shop.change("specs/refund.spec", "# Give", "---\nexecutor: model:openai:scripted\n---\n# Give")
    email = model_server.call("send_email", order_id="A2", to="a2@example.com", body="Refunded.")
    provider.script(model_server.call("issue_refund", order_id="A2", amount=400), email, "Done.")
    run = await shop.run(spec="top", inputs={})
    await shop.stop_worker()
    await shop.start_worker()
    assert (await shop.decide(run, "approve")).exit == "complete"
    await shop.stop_worker()

    spans = spans_in(collector)
    top, child = sorted(
        (span for span in spans if span.name == "remit.run"), key=lambda span: span.start_time_unix_nano
    )
    assert (len({span.trace_id for span in spans}), top.parent_span_id, child.parent_span_id) == (1, b"", top.span_id)
    assert {span.parent_span_id for span in spans if span is not top} == {top.span_id, child.span_id}
    below = [span for span in spans if span.parent_span_id == child.span_id]
    tools = [
        one.value.string_value
        for span in below
        if span.name == "remit.dispatch"
        for one in span.attributes
        if one.key == "remit.tool"
    ]
    assert (tools, [span.name for span in below].count("remit.consult")) == (["issue_refund", "send_email"], 3)


async def test_a_run_is_sampled_whole_or_not_at_all(collector, shop, monkeypatch):
    monkeypatch.setenv("OTEL_TRACES_SAMPLER", "parentbased_traceidratio")
    monkeypatch.setenv("OTEL_TRACES_SAMPLER_ARG", "0.5")
    for run in [await shop.start("nothing") for _ in range(24)]:
        await shop.ended(run)
    await shop.stop_worker()
    spans = spans_in(collector)
    whole, parts = (
        {span.trace_id for span in spans if (span.name == "remit.run") == is_run} for is_run in (True, False)
    )
    assert whole == parts and 0 < len(whole) < 24


def test_a_failed_move_gives_the_class_of_its_error_and_not_the_message(collector):
    with tracing(None) as observer, pytest.raises(KeyError), reporting(MoveReport("gate", "refund", 1), [observer]):
        raise KeyError("ada@example.com")
    (span,) = spans_in(collector)
    assert span.status.code == span.status.STATUS_CODE_ERROR
    assert b"KeyError" in collector[0]
    assert b"ada@" not in collector[0]


def test_traces_that_can_not_be_sent_are_an_error_with_the_way_out(collector, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentelemetry.sdk.trace", None)
    with pytest.raises(UsageError) as missing, tracing(None):
        pass
    assert "pip install 'remit[otel]'" in missing.value.help

    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    with pytest.raises(UsageError, match="not as otlp over grpc"), tracing(None):
        pass

    assert wants_traces()
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")
    assert not wants_traces()


def test_a_worker_loads_neither_library_until_asked():
    code = "import sys, remit.cli.worker; print({'prometheus_client', 'opentelemetry.sdk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_json_log_is_one_line_with_no_secret_or_terminal_escape(monkeypatch, capsys):
    monkeypatch.setenv("REMIT_LOG_FORMAT", "json")
    monkeypatch.setenv("BANK_TOKEN", "s3cret-value")
    with logs():
        logging.getLogger("remit.test").error("two\nlines \x1b[2J", exc_info=ValueError("bad s3cret-value"))
    (line,) = capsys.readouterr().err.splitlines()
    entry = json.loads(line)
    assert (entry["level"], entry["message"], line.isprintable()) == ("error", "two\nlines \x1b[2J", True)
    assert entry["exception"] == "ValueError: bad ${BANK_TOKEN}\n"


def test_a_worker_that_can_not_start_says_why_in_the_format_asked_for(shop_files, monkeypatch):
    monkeypatch.setenv("REMIT_LOG_FORMAT", "json")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = call(shop_files.root, "worker", "--metrics-port", taken.getsockname()[1])
    assert (result.code, json.loads(result.err)["level"]) == (2, "error")
    assert "another --metrics-port" in result.err

    monkeypatch.setenv("REMIT_LOG_FORMAT", "yaml")
    assert "set it to json or text" in call(shop_files.root, "worker").err
