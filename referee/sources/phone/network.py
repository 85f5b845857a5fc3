"""Where a phone can reach this computer."""

import re
from ipaddress import IPv4Address, IPv4Network

import ifaddr

_HOME_NETWORKS = [IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_NOT_WIFI = re.compile(r"(?i)^(docker|br-|bridge|veth|virbr|vm|vbox|u?tun|tap|wg|ppp)|virtual|vpn|tunnel|wireguard")


def home_addresses() -> list[str]:
    """This computer's private addresses, the likeliest first. Never one that the internet can reach."""
    found = [
        (bool(_NOT_WIFI.search(adapter.nice_name)), rank, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        for rank, network in enumerate(_HOME_NETWORKS)
        if isinstance(ip.ip, str) and IPv4Address(ip.ip) in network
    ]
    return [address for *_, address in sorted(found)]
