"""Joining a Ray cluster, or starting one that stays on this machine."""

import logging
import os
import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import ray
import ray.data
from ray._private import ray_constants
from ray._private.node import Node

from plaudit.errors import PlauditError

CONNECT_SECONDS = 5
# Ray would claim 30% of the memory, and fill it with batches that wait their turn.
STORE_BYTES_A_CORE = 200_000_000

_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this makes a node listen on loopback. Given 127.0.0.1 without it, Ray takes
    # the address from which it can reach 8.8.8.8 instead, and listens everywhere.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Workers do what the user is waiting for, so they do not give way to other programs.
    "RAY_worker_niceness": "0",
}


@contextmanager
def confined() -> Iterator[None]:
    """Ray, and any node started meanwhile, reports nothing and looks for no outside address."""
    with (
        patch.dict(os.environ, _ENVIRONMENT),
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage statistics off, this process asks three clouds'
        # metadata services where it is. Ray has no option that leaves it out.
        patch.object(Node, "start_api_server"),
    ):
        yield


@contextmanager
def connected(address: str) -> Iterator[None]:
    """`address` is `local`, `auto` or `HOST:PORT`. What is started here is stopped here."""
    with confined():
        if ray.is_initialized():
            _check_is_current(address)
            yield
            return
        try:
            _connect(address)
            yield
        finally:
            ray.shutdown(wait_for_processes=True)


def _check_is_current(address: str) -> None:
    current = ray.get_runtime_context().gcs_address
    if address not in ("auto", current):
        raise PlauditError(
            f"This program is already connected to the Ray cluster at {current}. "
            "Give cluster='auto' to use it, or call ray.shutdown() first."
        )


def _connect(address: str) -> None:
    options: dict[str, object] = {}
    if address == "local":
        options = {
            "include_dashboard": False,
            "object_store_memory": STORE_BYTES_A_CORE * (os.cpu_count() or 1),
            "_node_ip_address": "127.0.0.1",
        }
    elif address != "auto":
        _knock(address)
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":  # Its log files keep everything.
            handler.setLevel(logging.CRITICAL)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)  # type: ignore[arg-type]
    except (ConnectionError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise PlauditError(
            f"Could not use the Ray cluster {address!r} ({cause_of(error)}). Run plaudit on one of "
            "a cluster's own machines, or give --cluster local."
        ) from error


def cause_of(error: BaseException) -> str:
    """The first sentence of what went wrong. Ray's advice is about its own commands."""
    cause = getattr(error, "cause", None) or error.__cause__ or error
    return re.split(r"\.\s|\.$|\n", str(cause).strip())[0]


def _knock(address: str) -> None:
    """Ray itself tries a wrong address for minutes."""
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or int(port) > 65535:
        raise PlauditError(
            f"{address!r} is not a cluster's address. Give local, auto, or the head's HOST:PORT, "
            "such as 10.0.0.5:6379."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise PlauditError(
            f"No Ray cluster answers at {address} ({error}). Check the address that "
            "`ray start --head` printed, or give --cluster local."
        ) from None
