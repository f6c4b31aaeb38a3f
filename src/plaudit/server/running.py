"""Starting and stopping the server."""

import asyncio
import signal
import socket
from collections.abc import Callable

import uvicorn

from plaudit.models.loading import load
from plaudit.server.app import make_app
from plaudit.server.guard import Guard
from plaudit.server.settings import Settings
from plaudit.server.uploads import warm_up
from plaudit.server.workers import Workers

GRACE_SECONDS = 3


def run(settings: Settings, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. `announce` gets the address, once everything is warm."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        # Closing the terminal must delete the uploads in hand, as Ctrl-C does.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    model = load(settings.model)
    workers = Workers(settings.model)
    config = uvicorn.Config(
        Guard(make_app(settings, model, workers), settings),
        ws="none",
        lifespan="off",
        access_log=False,  # An address may hold anything that a client put there.
        log_level="critical",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )

    async def serve() -> None:
        await warm_up(workers)
        host, port = listener.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        announce(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}")
        await uvicorn.Server(config).serve([listener])

    with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
        runner.run(serve())
