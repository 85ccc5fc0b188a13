"""Telling this machine's own addresses from the rest, since a proxy must never carry their traffic."""

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    """Whether an address such as http://127.0.0.1:8888 names this machine."""
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address
