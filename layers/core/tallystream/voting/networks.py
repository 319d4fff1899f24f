"""Where an open poll's ballot came from, as a hash. No address is stored or logged."""

from ipaddress import IPv6Address, ip_address

from tallystream.polls.keyring import PollKeys
from tallystream.polls.model import Poll
from tallystream.voting.model import network_refusal


def network_of(keys: PollKeys, address: str) -> str | None:
    """An IPv4 address, or an IPv6 /64: what one household or venue has to itself."""
    if keys.poll.access != "open":
        return None
    try:
        parsed = ip_address(address.strip("[]"))
    except ValueError:
        raise RuntimeError("The gateway gave no readable address.") from None  # nor do we log it
    if isinstance(parsed, IPv6Address):
        parsed = parsed.ipv4_mapped or parsed
    return keys.mac(b"network:" + parsed.packed[:8])[:8].hex()


def check_network(poll: Poll, network: str | None) -> None:
    if network and poll.is_set_aside(network):
        raise network_refusal()
