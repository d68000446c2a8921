"""Tells the public internet from private networks, however an IP address is written."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_TUNNELS = (ip_network("2002::/16"), ip_network("2001::/32"))  # 6to4 and Teredo
_AZURE_HOST = ip_address("168.63.129.16")  # looks public, but is a virtual machine's own host


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if not (ip.ipv4_mapped or ip in _NAT64):
            return ip.is_global and ip in _GLOBAL_UNICAST and not any(ip in net for net in _TUNNELS)
        ip = IPv4Address(ip.packed[-4:])
    return ip.is_global and not ip.is_multicast and ip != _AZURE_HOST
