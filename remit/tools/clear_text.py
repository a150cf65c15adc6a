"""Where a credential may be sent: over TLS, or to this machine."""

from ipaddress import ip_address
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


def is_loopback(host: str | None) -> bool:
    """By its spelling alone: what a name resolves to may change between the check and the call."""
    try:
        return ip_address((host or "").removeprefix("[").removesuffix("]")).is_loopback
    except ValueError:
        return (host or "").lower() == "localhost"


def may_carry_secrets(url: str) -> bool:
    """Whether it is https, or http on this machine. The caller must send the latter through no proxy."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.hostname))


def is_read_by_proxy(url: str) -> bool:
    """For a client that follows HTTP_PROXY, whatever Remit says."""
    parts = urlsplit(url)
    return parts.scheme == "http" and bool(getproxies().keys() & {"http", "all"}) and not proxy_bypass(parts.netloc)
