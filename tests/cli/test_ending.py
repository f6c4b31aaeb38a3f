import operator
import signal
from _thread import interrupt_main
from functools import partial

import pytest

from plaudit.cli.app import interrupt


def test_a_signal_is_not_lost_while_python_compiles_a_module():
    # With no Python code between the two steps, the signal is first seen in working out 10**15.
    steps = partial(interrupt_main, signal.SIGTERM), partial(compile, "10**15", "", "eval")
    earlier = signal.signal(signal.SIGTERM, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(map(operator.call, steps))
    finally:
        signal.signal(signal.SIGTERM, earlier)
