"""`plaudit serve` under a minute of load, and while it makes a report.

Run as `python -m benchmarks.serving`. The server is started here, on loopback.
"""

import asyncio
import json
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import cycle

import numpy as np
import polars as pl
import psutil
from fastapi import FastAPI

from benchmarks.measuring import show
from benchmarks.samples import sample

LOAD_SECONDS, CONNECTIONS = 60, 64
REPORT_COPIES = 60

#: The baseline in `benchmarks.speed`.
empty = FastAPI()


@empty.post("/predict")
async def nothing():
    """Reads no body and gives none."""


@contextmanager
def started(*arguments):
    """The process and port of a server, whose command ends where the port goes."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", *arguments, str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            next(line for line in process.stderr if f"http://127.0.0.1:{port}" in line)
            yield psutil.Process(process.pid), port
        finally:
            process.terminate()


def request(path: str, content_type: str, body: bytes) -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


async def load(port, requests, connections, goes_on):
    """Each answer's seconds, and how many were errors. Raw, so that the client is not the limit."""
    waits, errors, requests = [], 0, cycle(requests)

    async def client():
        nonlocal errors
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while goes_on():
            began = time.perf_counter()
            writer.write(next(requests))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - began)
            errors += not head.startswith(b"HTTP/1.1 200")
        writer.close()

    await asyncio.gather(*(client() for _ in range(connections)))
    return np.array(waits), errors


def lasting(seconds):
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() < end


def figures(waits, errors):
    median, tail = np.percentile(waits, [50, 99]) * 1000
    return {"requests": len(waits), "errors": errors, "median ms": median, "99% ms": tail}


async def endurance(process, port, requests):
    loading = asyncio.create_task(load(port, requests, CONNECTIONS, lasting(LOAD_SECONDS)))
    memory = {}
    for step in (1, 2, 3, 4):
        await asyncio.sleep(LOAD_SECONDS / 4)
        memory[f"MB at {step * LOAD_SECONDS // 4} s"] = process.memory_info().rss / 1e6
    return figures(*await loading) | memory


async def beside_a_report(port, requests, texts):
    numbered = [f"{text} {copy}" for copy in range(REPORT_COPIES) for text in texts]
    part = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="reviews.csv"\r\n\r\n'
    body = part + pl.DataFrame({"text": numbered}).write_csv().encode() + b"\r\n--edge--\r\n"
    upload = request("/report", "multipart/form-data; boundary=edge", body)
    report = asyncio.create_task(load(port, [upload], 1, iter([True, False]).__next__))
    small = await load(port, requests, 1, lambda: not report.done())
    (seconds,), errors = await report
    assert not errors
    return {"reviews in the report": len(numbered), "its seconds": seconds} | figures(*small)


async def main():
    sets = pl.concat(sample(name).select("text") for name in ("en/yelp", "zh/waimai", "ja/webis"))
    texts = sets["text"].shuffle(seed=0).to_list()
    bodies = (json.dumps({"texts": [text]}, ensure_ascii=False).encode() for text in texts)
    requests = [request("/predict", "application/json", body) for body in bodies]
    with started("plaudit", "serve", "--port") as (process, port):
        show([await endurance(process, port, requests)])
        show([await beside_a_report(port, requests, texts)], decimals=2)


if __name__ == "__main__":
    asyncio.run(main())
