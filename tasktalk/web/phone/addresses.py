"""Where this computer is on the home network. The system is asked; nothing is sent."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr

from tasktalk.errors import Invalid, Unavailable

Address = IPv4Address | IPv6Address

HOME_NETWORKS = tuple(
    map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10"))
)
"""The likeliest first. The last is where VPNs such as Tailscale put their devices."""
PRIVATE_NETWORKS = (*HOME_NETWORKS, *map(ip_network, ("127.0.0.0/8", "fc00::/7", "::1/128")))
PRIVATE_DOMAINS = ("localhost", "local")
EVERY_ADDRESS = "0.0.0.0"

_VIRTUAL_ADAPTER = re.compile(
    r"docker|podman|br-|bridge\d|veth|virbr|lx[cd]br|vm(net|ware)|v(box|irtualbox)|hyper-v"
    r"|u?tun|tap|wg",
    re.IGNORECASE,
)


def reachable_at(host: str) -> list[Address]:
    """The addresses of a server that listens on `host`, the one to give a phone first."""
    if host != EVERY_ADDRESS:
        return [_private(host)]
    found = sorted(
        (bool(_VIRTUAL_ADAPTER.match(adapter.nice_name)), rank, IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        for rank, network in enumerate(HOME_NETWORKS)
        if isinstance(entry.ip, str) and IPv4Address(entry.ip) in network
    )
    if not found:
        raise Unavailable("--lan found no private address. Join this computer to a home network.")
    return list(dict.fromkeys(address for *_, address in found))


def local_names() -> list[str]:
    """NAME.local stays the same when the router gives out a new address."""
    name = socket.gethostname().partition(".")[0].lower()
    is_valid = re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", name)
    return ["localhost", f"{name}.local"] if is_valid else ["localhost"]


def _private(host: str) -> Address:
    try:
        address = ip_address(host)
    except ValueError:
        address = None
    if address is None or not any(address in network for network in PRIVATE_NETWORKS):
        raise Invalid(f"With --lan, --host must be a private address such as 192.168.1.20: {host}")
    return address
