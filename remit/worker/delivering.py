"""Emptying the outbox: each notification is delivered at least once, unless it has been dealt with meanwhile."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from remit.errors import Unreachable
from remit.ledger import outbox
from remit.ledger.outbox import Notification
from remit.model.durations import DAY
from remit.model.notifications import Notifications
from remit.runtime.core.dependencies import Dependencies
from remit.runtime.lifecycle.notifying import still_stands
from remit.worker import channels
from remit.worker.sweeping import every, meanwhile

POLL = 1  # seconds, as are the rest
ROUND = 5  # after which a round starts no more deliveries, so that a worker can stop
CLAIM = 120  # after which a worker that took a notification is presumed dead
FIRST_RETRY, LONGEST_RETRY = 5, 900
GIVE_UP = 3 * DAY
log = logging.getLogger(__name__)


@asynccontextmanager
async def delivering(deps: Dependencies) -> AsyncIterator[None]:
    """Delivers while the block lasts, and once more after it: a command leaves as soon as its run needs a person."""
    configured = deps.project.settings.notifications
    if configured is None:
        yield
        return
    sender = OutboxSender(deps, configured)

    async def deliver_notifications() -> None:
        await asyncio.to_thread(sender.deliver_due)

    try:
        async with meanwhile(every(POLL, deliver_notifications)):
            yield
    finally:
        try:
            await deliver_notifications()
        except Unreachable as error:
            log.warning("notifications are left for the next worker: %s", error)


class OutboxSender:
    def __init__(self, deps: Dependencies, configured: Notifications) -> None:
        self._ledger = deps.ledger
        self._channels = channels.Channels(configured, deps.project.state_dir)
        self._round = threading.Lock()  # a cancelled round goes on in its thread, and the last one must wait for it

    def deliver_due(self) -> None:
        """A recipient that fails is left alone for the rest of the round, so that it holds up no other."""
        with self._round:
            failing: set[str] = set()
            stop = time.monotonic() + ROUND
            while time.monotonic() < stop and (notification := self._claim(failing)):
                try:
                    self._deliver(notification)
                except channels.Undelivered as error:
                    failing.add(notification.recipient)
                    self._postpone(notification, str(error))

    def _claim(self, but: Collection[str]) -> Notification | None:
        with self._ledger.reading() as db:
            if not outbox.any_due(db, time.time(), but):
                return None
        with self._ledger.writing() as db:
            return outbox.claim(db, time.time(), time.time() + CLAIM, but)

    def _deliver(self, notification: Notification) -> None:
        with self._ledger.reading() as db:
            wanted = still_stands(db, notification.notice)
        if wanted:
            self._channels.send(notification)
        with self._ledger.writing() as db:
            outbox.remove(db, notification.id)

    def _postpone(self, notification: Notification, error: str) -> None:
        now = time.time()
        pause = min(FIRST_RETRY * 2 ** (notification.attempts - 1), LONGEST_RETRY)
        given_up = now - notification.at >= GIVE_UP
        with self._ledger.writing() as db:
            outbox.postpone(db, notification, None if given_up else now + pause, error)
        log.log(
            logging.ERROR if given_up else logging.WARNING,
            "the %s to %r about %s was not delivered, and %s: %s",
            notification.channel,
            notification.recipient,
            notification.notice.about,
            "is given up" if given_up else f"is due again in {pause} s",
            error,
        )
