"""Who may ask, how much and how many at once."""

import asyncio
import logging
import re
import traceback
from dataclasses import dataclass
from functools import lru_cache
from hmac import compare_digest

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plaudit.server import settings as limits
from plaudit.server.settings import Settings, is_loopback

UPLOAD_PATHS = ("/columns", "/report", "/scored")
FAILURE = "plaudit failed on this request. The server's log says where."

_HOST = re.compile(rb"(?:\[([\da-f:]+)\]|([\w.-]+))(?::\d+)?")


@dataclass
class _Lane:
    """One kind of request. Each has its own places, so that uploads cannot crowd out the rest."""

    name: str
    most_bytes: int
    places: int
    taken: int = 0

    def check_size(self, size: int) -> None:
        if size > self.most_bytes:
            limit = f"the limit of {self.most_bytes // 10**6:,} MB for {self.name}"
            raise HTTPException(413, f"This is larger than {limit}. Send it in smaller parts.")

    def check_room(self) -> None:
        if self.taken >= self.places:
            busy = f"The server is at its limit of {self.places} {self.name} at once."
            raise HTTPException(429, f"{busy} Try again shortly.", {"Retry-After": "5"})

    def metered(self, receive: Receive) -> Receive:
        """A body need not declare its size, so it is counted as it comes."""
        size = 0

        async def receive_within_limits() -> Message:
            nonlocal size
            # A timer costs as much as scoring a review, and matters only when places are scarce.
            message = await (
                _unless_stalled(receive) if 2 * self.taken > self.places else receive()
            )
            size += len(message.get("body", b""))
            self.check_size(size)
            return message

        return receive_within_limits


class Guard:
    """Wraps the whole application, and refuses a request before its body is read."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._token = app, settings.token
        self._uploads = _Lane("uploads", settings.upload_bytes, limits.UPLOADS_AT_ONCE)
        self._others = _Lane("requests", limits.JSON_BYTES, limits.REQUESTS_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = dict(scope["headers"])
        lane = self._uploads if scope["path"] in UPLOAD_PATHS else self._others
        try:
            self._check_sender(scope["method"], headers)
            lane.check_size(int(headers.get(b"content-length", 0)))
            lane.check_room()
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await answer(scope, receive, send)
        lane.taken += 1
        try:
            await self._app(scope, lane.metered(receive), send)
        except Exception as error:
            log_failure(error)
        finally:
            lane.taken -= 1

    def _check_sender(self, method: str, headers: dict[bytes, bytes]) -> None:
        host, origin = headers.get(b"host", b"").lower(), headers.get(b"origin")
        # Any site can point its own name at this computer, but it cannot know the token.
        if not self._token and not _names_this_computer(host):
            remedy = "Ask for it as localhost, or start the server with a token."
            raise HTTPException(403, f"The Host header names another computer. {remedy}")
        if origin is not None and origin.lower() not in (b"http://" + host, b"https://" + host):
            remedy = "Use the server's own page, or call it from a program."
            raise HTTPException(403, f"The Origin header names another site. {remedy}")
        # The page must load before it can ask for the token, and no GET gives or takes a review.
        if self._token and method not in ("GET", "HEAD"):
            scheme, _, given = headers.get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not compare_digest(given, self._token.encode()):
                message = "The token is missing or wrong. Send it as Authorization: Bearer TOKEN."
                raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


async def _unless_stalled(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(limits.STALLED_SECONDS):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, "The request stopped arriving. Send it again.") from None


@lru_cache(maxsize=16)
def _names_this_computer(host: bytes) -> bool:
    match = _HOST.fullmatch(host)
    return match is not None and is_loopback((match[1] or match[2]).decode())


def log_failure(error: BaseException) -> None:
    """Say what failed and where. The error's message is left out, since it may quote a review."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("plaudit").error(
        "A request failed with %s:\n%s", type(error).__name__, frames
    )
