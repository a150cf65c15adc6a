"""Putting an OAuth token on a request, from the shared loop."""

import asyncio
from collections.abc import MutableMapping
from pathlib import Path

from remit.errors import Refused
from remit.model.oauth import OAuth
from remit.state import state_dir_of
from remit.tools.clear_text import may_carry_secrets
from remit.tools.loop import in_thread


class Bearer:
    def __init__(self, config: OAuth, root: Path) -> None:
        from remit.tools.oauth import Tokens  # Authlib is slow to import

        self._tokens = Tokens(config, state_dir_of(root))

    async def sign(self, headers: MutableMapping[str, str], url: str, *, rejected: str | None = None) -> str:
        """Gives the token. Raises `Refused` if none can be had, since nothing has been sent."""
        if not may_carry_secrets(url):
            raise Refused("an OAuth token is sent only to an https address, or to an http one on this machine")

        def fetch() -> str:
            if rejected is not None:
                self._tokens.discard(rejected)
            return self._tokens.current()

        token = await asyncio.wrap_future(in_thread(fetch))
        headers["Authorization"] = f"Bearer {token}"
        return token
