"""What docs/deployment.md says of putting back an older ledger."""

import sqlite3
from contextlib import closing


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


async def test_a_restored_run_whose_workflow_has_closed_ends_without_sending_again(shop, monkeypatch, tmp_path):
    monkeypatch.delenv("REMIT_DATABASE_URL", raising=False)
    ledger, backup = shop.root / ".remit/ledger.db", tmp_path / "backup.db"
    run = await shop.run("A2", 400)
    copy(ledger, backup)
    assert (await shop.decide(run, "approve")).exit == "complete"
    await (await shop.workflow(run.id)).result()
    await shop.stop_worker()
    sent = shop.log

    copy(backup, ledger)
    assert (await shop.client.show(run.id)).exit is None
    await shop.start_worker()

    ended = await shop.ended(run.id)
    assert (ended.exit, shop.log, shop.refunds) == ("cancelled", sent, [400])
    assert "committed" not in [action.outcome for action in ended.actions]
