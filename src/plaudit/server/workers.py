"""Uploads are worked on in other processes.

There a long report cannot hold the server's interpreter lock, a file that exhausts memory ends
only its own request, and work that nobody waits for any longer can be stopped at once.
"""

import asyncio
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any, BinaryIO

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from plaudit.errors import PlauditError
from plaudit.models.loading import load
from plaudit.server.guard import FAILURE, log_failure
from plaudit.server.jobs import Job
from plaudit.server.settings import WORKERS

Work = Callable[[Job], Any]
IsAbandoned = Callable[[], Awaitable[bool]]
_POLL_SECONDS = 0.25
# Letting a short job finish is quicker than starting another worker.
_SPARED_SECONDS = 1


class Workers:
    def __init__(self, model: str) -> None:
        #: The step and the share done of each job in hand, by its ticket.
        self.progress: dict[object, dict[str, Any]] = {}
        self._model, self._turns = model, asyncio.Semaphore(WORKERS)
        self._idle = [_Worker(model)]

    async def run(
        self, work: Work, job: Job, content: BinaryIO, ticket: str | None, is_abandoned: IsAbandoned
    ) -> Any:
        """`work(job)`, beside a copy of `content` that is deleted before this returns."""
        key = ticket or object()
        self.progress[key] = {"step": "waiting", "done": 0}
        try:
            async with self._turns:
                with tempfile.TemporaryDirectory(prefix="plaudit-") as folder:
                    with Path(folder, job.file).open("wb") as copy:
                        await asyncio.to_thread(shutil.copyfileobj, content, copy)
                    kind, value = await self._hand_over((work, job, folder), key, is_abandoned)
        finally:
            self.progress.pop(key, None)
        if kind == "refusal":
            raise HTTPException(*value)
        return value

    async def _hand_over(self, order: Any, key: object, is_abandoned: IsAbandoned) -> Any:
        self._idle = [worker for worker in self._idle if worker.process.is_alive()]
        worker = self._idle.pop() if self._idle else _Worker(self._model)
        try:
            await asyncio.to_thread(worker.pipe.send, order)
            spared_until = time.monotonic() + _SPARED_SECONDS
            while time.monotonic() < spared_until or not await is_abandoned():
                if await asyncio.to_thread(worker.pipe.poll, _POLL_SECONDS):
                    kind, value = await asyncio.to_thread(worker.pipe.recv)
                    if kind != "progress":
                        self._idle.append(worker)
                        return kind, value
                    self.progress[key] = value
            raise ClientDisconnect
        except (EOFError, OSError):
            cause = "The work on this file was cut short, most likely for lack of memory."
            raise HTTPException(500, f"{cause} Split it, or save it as CSV.") from None
        finally:
            if worker not in self._idle:
                worker.process.kill()
                worker.process.join()


class _Worker:
    def __init__(self, model: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_take_jobs, args=(far_end, model), daemon=True)
        self.process.start()
        far_end.close()


def _take_jobs(pipe: Any, model_name: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server decides when this process ends.
    # A panic in a compiled library prints straight to standard error, and may quote a review.
    sys.stderr = os.fdopen(os.dup(2), "w", errors="replace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    model = load(model_name)

    def tell_progress(step: str, done: float) -> None:
        pipe.send(("progress", {"step": step, "done": done}))

    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            work, job, folder = pipe.recv()
            job.model, job.tell_progress = model, tell_progress
            # The library's own scratch files go there too, and it sees no path worth hiding.
            tempfile.tempdir = folder
            with chdir(folder):
                outcome = _attempt(work, job)
            shutil.rmtree(folder, ignore_errors=True)  # Even if the server was killed meanwhile.
            pipe.send(outcome)


def _attempt(work: Work, job: Job) -> tuple[str, Any]:
    try:
        return "result", work(job)
    except PlauditError as error:
        return "refusal", (400, job.reworded(error))
    except BaseException as error:  # A panic in Polars is not an `Exception`.
        log_failure(error)
        return "refusal", (500, FAILURE)
