import asyncio

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from remit.model.decisions import Abstain
from tests.support.web import serving

EXAMPLES = 12  # of each operation, valid and invalid


async def test_schemathesis_finds_no_server_error_and_no_undescribed_response(shop, door, monkeypatch):
    monkeypatch.setenv("REMIT_WEB_RATE", "100000")
    monkeypatch.setenv("REMIT_WEB_ANONYMOUS_RATE", "100000")  # some invalid cases leave out the token
    shop.change("remit.yaml", "[olga]", "[olga, sam]")
    web = await door()
    failed, task = await shop.run(script=[Abstain(text="no")]), await shop.run(executor="human")
    approval = await shop.run("A2", 400, by="sue")
    real = {
        "run": [failed.id, task.id],
        "request_id": [approval.waiting[0].id, task.waiting[0].id],
        "spec": ["refund"],
    }
    schema = schemathesis.openapi.from_dict((await web.api("sam").get("/api/openapi.json")).json())
    operations = [found.ok() for found in schema.get_all_operations()]
    headers, statuses = {"authorization": f"Bearer {web.token('sam')}"}, set()

    def fuzz(url, operation):
        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.integers(0, 2))
        def send(case, pick):
            # Made-up names end at a 404, so most cases get real ones. A stream is endless unless its run has ended.
            for name in real.keys() & (case.path_parameters or {}).keys():
                known = real[name][:1] if operation.path.endswith("/events") else real[name]
                case.path_parameters[name] = [*known, case.path_parameters[name]][pick % (len(known) + 1)]
            if isinstance(case.query, dict):
                case.query.pop("wait", None)
            response = case.call(base_url=url, headers=headers, timeout=60)
            case.validate_response(response, checks=[not_a_server_error, response_schema_conformance])
            statuses.add(response.status_code)

        send()

    async with serving(shop.backend) as (url,):
        for operation in operations:
            await asyncio.to_thread(fuzz, url, operation)

    assert statuses >= {200, 404, 422}
    assert 429 not in statuses
