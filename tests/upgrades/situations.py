"""What the recordings have in common."""

from tests.support.model_server import call as model_call
from tests.support.shop_project import call

MODEL = "model:openai:stand-in"
REFUND = call("issue_refund", order_id="A1", amount=30)
EMAIL = call("send_email", order_id="A1", to="a1@example.com", body="Refunded.")
MODELS_WORK = [model_call(REFUND.tool, **REFUND.args), model_call(EMAIL.tool, **EMAIL.args)]
VERDICT = model_call("verdict", met=True, reason="It is polite.")
PROCESS = """# Refund twice over
## Where We Are
## Where We Need to Be
- `size(steps[1]) == 2`
## How We Get There
1. For each id in `['A1', 'A2']`, run [Refund](refund.spec) with order_id = `id`, amount = `30`.
"""


def add_judged_goal(shop):
    shop.add("remit.yaml", "judge: openai:stand-in\n")
    shop.change("specs/refund.spec", "- The customer has heard.", "- The email is polite (judged by a model).")
    shop.limit("Provisional results are accepted.")
