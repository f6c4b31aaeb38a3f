import operator
import os
import signal
import subprocess
import sys
from _thread import interrupt_main
from functools import partial

import pytest

from plaudit.cli.app import interrupt

# Stops with its output half written, so that the signal comes at the same place in every run.
STALLING = """
import signal, sys, time
from plaudit.cli import app, convert

def stall(batches, _):
    yield from batches
    print("stalled", flush=True)
    while True:
        time.sleep(0.01)

convert.with_progress = stall
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
app.main(sys.argv[1:])
"""


@pytest.mark.skipif(os.name != "posix", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_a_signal_ends_cleanly(tmp_path, number, suffix):
    reviews = tmp_path / "reviews.csv"
    reviews.write_text("text\nWorks well.\n")
    command = [sys.executable, "-c", STALLING, "convert", reviews, "-o", tmp_path / f"out.{suffix}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"stalled\n"
        process.send_signal(number)
        assert (process.stderr.readlines()[1:], process.wait()) == ([], 128 + number)
    assert list(tmp_path.iterdir()) == [reviews]


def test_a_signal_is_not_lost_while_python_compiles_a_module():
    # With no Python code between the two steps, the signal is first seen in working out 10**15.
    steps = partial(interrupt_main, signal.SIGTERM), partial(compile, "10**15", "", "eval")
    earlier = signal.signal(signal.SIGTERM, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(map(operator.call, steps))
    finally:
        signal.signal(signal.SIGTERM, earlier)
