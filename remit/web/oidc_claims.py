"""Who an OpenID Connect provider says has signed in. An address counts only where the provider vouches for it."""

from collections.abc import Mapping
from typing import Any

from remit.errors import NotAllowed

Claims = Mapping[str, Any]
ENTRA_HELP = (
    "in the app's registration in Entra ID, add the optional ID token claims `email` and `xms_edov`; "
    "for accounts with no address in a verified domain, add `upn` and set REMIT_OIDC_CLAIM=upn"
)


def person(claims: Claims, claim: str, userinfo: Claims) -> str:
    """`claims` are those of a validated ID token, and `userinfo` is of the same subject."""
    if claim == "email":
        return _verified_address(claims, userinfo)
    name = claims.get(claim)
    if not isinstance(name, str):
        raise NotAllowed(f"the provider gave no `{claim}`", help="set REMIT_OIDC_CLAIM to a claim of its ID token")
    is_own_address = name == claims.get("email") and _verdict(claims)
    if claim in ("preferred_username", "unique_name") and _is_entra_guest(claims) and not is_own_address:
        raise NotAllowed(f"a guest's `{claim}` comes from outside this organisation, unverified", help=ENTRA_HELP)
    return name


def _verified_address(claims: Claims, userinfo: Claims) -> str:
    address, verified = claims.get("email"), _verdict(claims)
    if verified is None or (verified and address is None):  # Okta, for one, says it only at userinfo
        verified = address in (None, userinfo.get("email")) and userinfo.get("email_verified") is True
        address = address or userinfo.get("email")
    if not isinstance(address, str):
        help = ENTRA_HELP if "tid" in claims else "set REMIT_OIDC_CLAIM to a claim of its ID token"
        raise NotAllowed("the provider gave no `email`", help=help)
    if not verified:
        help = ENTRA_HELP if "tid" in claims else "verify it with the provider, then sign in again"
        raise NotAllowed("the provider has not verified your email address", help=help)
    return address


def _verdict(claims: Claims) -> bool | None:
    """On `email`. Entra ID lets any tenant's administrator set that, and `xms_edov` says that its domain is theirs."""
    said = []
    if claims.get("email_verified") is not None:
        said.append(claims["email_verified"] is True)
    if claims.get("xms_edov") is not None:
        said.append(claims["xms_edov"] in (True, "true", "1"))
    return all(said) if said else None


def _is_entra_guest(claims: Claims) -> bool:
    if "tid" not in claims:
        return False
    if "acct" in claims:
        return str(claims["acct"]) != "0"
    return "idp" in claims and str(claims["tid"]) not in str(claims["idp"])
