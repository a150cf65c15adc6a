"""The web server's settings, from the environment."""

import os
from collections.abc import Mapping
from typing import Self

from pydantic import AnyHttpUrl, Field, IPvAnyNetwork, SecretStr, ValidationError, field_validator

from remit.errors import UsageError
from remit.model.base import Value
from remit.tools.clear_text import may_carry_secrets

TOGETHER = (("REMIT_PROXY_HEADER", "REMIT_PROXY_ADDRESSES"), ("REMIT_OIDC_ISSUER", "REMIT_OIDC_CLIENT_ID"))
DEFAULT_PORT = 8420
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class WebSettings(Value):
    """Each field is the variable REMIT_ and its name in capitals."""

    web_url: AnyHttpUrl | None = None  # where people's browsers reach it
    web_session_hours: float = Field(default=12, gt=0, le=24 * 365)
    web_rate: int = Field(default=600, gt=0)  # requests a minute, for each person
    web_anonymous_rate: int = Field(default=60, gt=0)  # and for each address, without a login
    web_max_body: int = Field(default=2_000_000, gt=0)  # bytes
    metrics_reader: str | None = None  # who may read /metrics without being an operator
    proxy_header: str | None = Field(default=None, pattern=r"^[A-Za-z0-9-]+$")
    proxy_addresses: tuple[IPvAnyNetwork, ...] = ()
    oidc_issuer: AnyHttpUrl | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_claim: str = "email"

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Self:
        given = {name: value.strip() for name, value in environment.items() if value.strip()}
        for pair in TOGETHER:
            if (pair[0] in given) != (pair[1] in given):
                raise UsageError(f"{' and '.join(pair)} go together", help="set both, or neither")
        names = {field: f"REMIT_{field.upper()}" for field in cls.model_fields}
        try:
            return cls.model_validate({field: given[name] for field, name in names.items() if name in given})
        except ValidationError as error:
            first = error.errors()[0]
            name = names[str(first["loc"][0])]
            raise UsageError(f"{name} is not valid: {first['msg']}", help="docs/web.md lists the settings") from None

    @field_validator("proxy_addresses", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("web_url")
    @classmethod
    def _at_the_root(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and (url.path not in (None, "/") or url.query):
            raise ValueError("Remit is served at the root of a host, such as https://remit.example.com")
        return url

    @field_validator("web_url", "oidc_issuer")
    @classmethod
    def _encrypted(cls, url: AnyHttpUrl | None) -> AnyHttpUrl | None:
        if url and not may_carry_secrets(str(url)):
            raise ValueError("an address on another machine needs https, or sign-ins would go in clear text")
        return url

    @property
    def origin(self) -> str | None:
        return str(self.web_url).rstrip("/") if self.web_url else None

    @property
    def is_secure(self) -> bool:
        return self.web_url is not None and self.web_url.scheme == "https"
