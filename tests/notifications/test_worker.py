from remit.worker import delivering
from tests.support.shop_project import until


async def test_a_worker_that_leaves_tries_once_more_and_the_next_retries(notifying, shop, mailbox, hook, monkeypatch):
    async def never(*_):
        pass

    monkeypatch.setattr(delivering, "FIRST_RETRY", 0.2)
    hook.statuses = [500]
    with monkeypatch.context() as patch:
        patch.setattr(delivering, "every", never)  # as if the command left between two rounds
        run = await shop.run("A2", 101)
        assert mailbox.messages == []
        await shop.stop_worker()
    assert (len(mailbox.messages), len(hook.calls)) == (1, 1)

    await shop.start_worker()
    await until(lambda: len(hook.calls) == 2)
    assert hook.calls[1].remit["about"] == run.waiting[0].id
    assert len(mailbox.messages) == 1
