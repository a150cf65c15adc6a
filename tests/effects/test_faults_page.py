import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "faults.md"
BANK = """
class bank:
    is_closed = lambda account: False
    payment = lambda reference: next(iter(sql("select * from refunds where operation_id = ?", reference)), None)

    def pay(account, amount, reference, timeout):
        with faulty("pay"):
            insert = "insert into refunds (order_id, amount, operation_id) values (?, ?, ?)"
            return write("pay", insert, account, amount, reference)
"""


def test_the_documented_tool_recovers_without_a_person(driver):
    shop = driver.shop
    shop.add("tools.py", BANK + re.search(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1])
    shop.change("remit.yaml", "actions:\n", "actions:\n  pay anyone: {tools: [pay]}\n")
    shop.change("remit.yaml", "{call: issue_refund, with: {order_id:", "{call: pay, with: {account:")
    shop.change("specs/refund.spec", "Permissions:\n", "Permissions:\n- May pay anyone, without approval.\n")
    shop.fault("pay", "fail before", "fail after")

    run = driver.run()

    assert (run.state, shop.refunds, driver.operations(run.id)[0].attempts) == ("completed", [30], 2)
