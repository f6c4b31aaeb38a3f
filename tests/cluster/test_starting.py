import pickle
import socket
import subprocess
import sys
import time
from contextlib import suppress
from ipaddress import ip_address
from itertools import accumulate

import polars as pl
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit.errors import PlauditError
from plaudit.io.reading import Batch, open_reviews

ray = pytest.importorskip("ray", reason="the cluster extra is not installed")

from plaudit.cluster.spreading import cut  # noqa: E402


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_a_local_cluster_stays_on_loopback_and_leaves_nothing(ray_home, sample, tmp_path):
    output, commands, addresses = tmp_path / "report.json", {}, set()
    arguments = [sys.executable, "-m", "plaudit", "report", sample, "--cluster", "local"]
    with psutil.Popen([*arguments, "-o", output], stderr=subprocess.PIPE, text=True) as main:
        while main.poll() is None:
            for process in [main, *main.children(recursive=True)]:
                with suppress(psutil.Error):
                    commands[process] = " ".join(process.cmdline()) or commands.get(process, "")
                    for link in process.net_connections():
                        addresses |= {end.ip for end in (link.laddr, link.raddr) if end}
            time.sleep(0.5)
        said = main.stderr.read().splitlines()
    assert [line.split()[0] for line in said if "Compiling" not in line] == ["Columns:", "Wrote"]
    assert output.read_text(encoding="utf-8") == plaudit.report(sample).to_json()
    assert addresses
    assert all(ip_address(address.removeprefix("::ffff:")).is_loopback for address in addresses)
    assert any("raylet" in command for command in commands.values())
    assert not any("dashboard.py" in command for command in commands.values())
    end = time.monotonic() + 60
    while left := list(filter(is_alive, commands)):
        assert time.monotonic() < end, left
        time.sleep(0.1)


def test_an_address_where_nothing_listens():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(PlauditError, match="No Ray cluster answers"):
            plaudit.predict("Works well", cluster=f"127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "head", ":6379", "head:99999", "ray://head:10001"])
def test_what_is_no_address(address):
    with pytest.raises(PlauditError, match="HOST:PORT"):
        plaudit.predict("Works well", cluster=address)


@given(st.lists(st.integers(0, 9000), min_size=1, max_size=4), st.integers(1, 9))
def test_pieces_hold_every_row_once_and_in_order(heights, workers):
    table = pl.DataFrame({"row": range(sum(heights))})
    parts = map(table.slice, accumulate(heights, initial=0), heights)
    batches = [Batch(part, part, n / len(heights)) for n, part in enumerate(parts, 1)]
    pieces, firsts = zip(*cut(iter(batches), workers, most_rows=400), strict=True)
    sizes = [len(piece.reviews) for piece in pieces]
    assert pl.concat(piece.original for piece in pieces).equals(table)
    assert list(firsts) == list(accumulate(sizes[:-1], initial=0))
    assert max(sizes) <= 600
    progress = [piece.progress for piece in pieces]
    assert progress == sorted(progress)
    assert progress[-1] == 1


def test_every_kind_of_file_can_be_sent_to_the_reader(shared):
    sources = []
    for path in sorted((shared / "inputs").iterdir()):
        with suppress(PlauditError):
            sources.append(open_reviews(path))
    assert len(sources) > 10
    for source in sources:
        rows = next(source.batches()).reviews
        assert next(pickle.loads(ray.cloudpickle.dumps(source)).batches()).reviews.equals(rows)
