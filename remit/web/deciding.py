"""A decision that comes from a form."""

import asyncio

from remit.errors import NotAllowed
from remit.runtime.core.people import same_person
from remit.service import inbox
from remit.service.caller import Caller
from remit.service.request_overview import own_decision
from remit.web.inputs import Decide


async def decide_once(caller: Caller, request_id: str, body: Decide) -> None:
    """A second tap sends the same form, perhaps while the first is being written."""

    def is_made() -> bool:
        own = own_decision(caller, request_id)
        if own is None or (own.said.verb, own.said.text) != (body.verb, body.text):
            return False
        struck = {one.number for one in own.item.items if one.struck_by}
        has_voted = own.item.status != "open" or any(same_person(own.said.person, one) for one in own.item.approved_by)
        is_as_edited = {edit.name for edit in own.said.edits} <= body.edits.keys() and all(
            value is None or own.args.get(name) == value for name, value in body.edits.items()
        )
        return has_voted and is_as_edited and struck >= set(body.strike) and not body.results

    try:
        if not await asyncio.to_thread(is_made):
            await inbox.decide(caller, request_id, **dict(body))
    except NotAllowed:
        if not await asyncio.to_thread(is_made):
            raise
