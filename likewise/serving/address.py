"""Where the web server listens, and what to call that in a link."""

import errno
import http.client
import socket
from contextlib import closing, suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from annotation.errors import Refusal


@dataclass(frozen=True)
class Address:
    host: str  # as the operator wrote it
    ip: IPv4Address | IPv6Address
    port: int

    @property
    def name(self) -> str:
        """The host as it stands in a URL."""
        name = _name_on_the_network() if self.ip.is_unspecified else self.host
        return f"[{name}]" if ":" in name else name

    @property
    def url(self) -> str:
        return f"http://{self.name}:{self.port}"

    def is_ready(self) -> bool:
        loopback = "127.0.0.1" if self.ip.version == 4 else "::1"
        host = loopback if self.ip.is_unspecified else str(self.ip)
        with suppress(OSError), closing(http.client.HTTPConnection(host, self.port, timeout=5)) as connection:
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
        return False


def find_free(host: str, port: int) -> Address:
    """Check that we can listen there; port 0 picks one. Granian would share a busy port in silence."""
    try:
        # IPv4 first: "localhost" often names both, and every client can reach that one.
        family, _, _, _, target = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        with socket.create_server(target[:2], family=family) as probe:
            ip, port = probe.getsockname()[:2]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is already in use. Stop the program that has it, or choose another with --port."
            ) from error
        raise Refusal(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    return Address(host, ip_address(ip), port)


def _name_on_the_network() -> str:
    name = socket.gethostname()
    with suppress(OSError):
        return next((ip for ip in socket.gethostbyname_ex(name)[2] if not ip_address(ip).is_loopback), name)
    return name
