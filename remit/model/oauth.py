"""How to get an OAuth access token. Each value may hold `${VARIABLES}`."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from remit.model.base import Value

_OWN_PARAMETERS = ("client_id", "client_secret", "refresh_token", "scope", "audience", "grant_type")
Text = Annotated[str, Field(min_length=1)]
Scopes = Annotated[tuple[Text, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class OAuth(Value):
    token_url: Text
    client_id: Text
    client_secret: Text | None = Field(default=None, repr=False)  # None: a public client
    refresh_token: Text | None = Field(default=None, repr=False)  # None: the client-credentials grant
    scopes: Scopes = ()
    audience: Text | None = None
    parameters: dict[str, Text] = {}  # whatever else the provider wants in the request, such as `resource`

    @property
    def templates(self) -> tuple[str, ...]:
        """The settings whose variables must be kept out of results."""
        return tuple(secret for secret in (self.client_secret, self.refresh_token) if secret)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not self.templates:
            raise ValueError("give it `client_secret`, `refresh_token` or both")
        if taken := [name for name in _OWN_PARAMETERS if name in self.parameters]:
            raise ValueError(f"remove `{taken[0]}` from `parameters`: Remit sends it, from the other keys of `oauth`")
        return self
