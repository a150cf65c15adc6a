import json

import pytest

from tests.support.agency import spec

ADVISE = "Look into the order, giving advice"
CHOOSE = "Ask finance to choose, giving remedy"
RESULTS = ["advice: one of keep, refund, with sources", "remedy: one of keep, refund"]
LOOK = {"call": "get_order", "args": {"order_id": "A1"}}
ADVICE = {"done": "Late.", "results": {"advice": "refund"}}


class Cases:
    """Specs with results, in the shop."""

    advise, choose, look, advice = ADVISE, CHOOSE, LOOK, ADVICE

    def __init__(self, shop):
        self.shop = shop

    def write(self, steps=(ADVISE, CHOOSE), *, name="case", goals=("The order is on file",), results=RESULTS, **lists):
        lists = {"inputs": ["order_id: text"], "permissions": ["May tag the order", "May read the catalogue"]} | lists
        text = spec([], goals, steps, **lists, **({"results": results} if results else {}))
        (self.shop.root / f"specs/{name}.spec").write_text(text)

    def script(self, *lines):
        (self.shop.root / "case.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return "script:case.jsonl"

    def run(self, driver, *lines, executor=None):
        executor = executor or (self.script(*lines) if lines else None)
        return driver.run(spec="case", inputs={"order_id": "A1"}, executor=executor)


@pytest.fixture
def cases(shop_files):
    return Cases(shop_files)
