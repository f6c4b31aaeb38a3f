"""What whoever starts the server decides, and the limits that docs/serving.md states."""

import re
import socket
from dataclasses import dataclass, field
from ipaddress import ip_address

from plaudit.errors import PlauditError

JSON_BYTES = 10_000_000
TEXTS_A_REQUEST = 100_000
EXPLAINED_CHARACTERS = 20_000
REQUESTS_AT_ONCE = 256
UPLOADS_AT_ONCE = 8
#: Uploads beyond these wait their turn.
WORKERS = 2
STALLED_SECONDS = 60


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    token: str | None = field(repr=False)
    model: str
    upload_bytes: int

    def __post_init__(self) -> None:
        remedy = (
            "Set PLAUDIT_TOKEN to a secret of 16 or more ASCII characters with no spaces, such as "
            'the output of: python -c "import secrets; print(secrets.token_urlsafe())"'
        )
        if self.token is None and not is_loopback(self.host):
            raise PlauditError(
                f"Other computers could reach {self.host!r}, so it needs a token. {remedy}"
            )
        if self.token is not None and not re.fullmatch("[!-~]{16,}", self.token):
            raise PlauditError(f"The token is too short, or cannot be sent in a header. {remedy}")

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = str(error.strerror or error).partition(" (while")[0]
            raise PlauditError(
                f"Cannot listen on port {self.port} of {self.host}: {cause}. "
                "Choose another --port or --host."
            ) from None
        # Connections inherit this. Without it, an answer's body may wait 40 ms behind its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
