import gc
import logging

import numpy as np
import pytest
from numba.core.compiler import Compiler

from plaudit.text import compiling
from plaudit.text.lean_compiler import COMPILER


def test_a_kernel_with_nowhere_to_be_kept_says_so_and_compiles_its_helper_once(caplog):
    helper = compiling.inlined(lambda number: 2 * number)
    # Numba finds no cache folder for a function that has no file.
    function = eval("lambda number: helper(number) + helper(1) + helper(2)", {"helper": helper})
    compiling._say_once.cache_clear()
    with caplog.at_level(logging.INFO, compiling.__name__):
        assert compiling.kernel(function)(10) == 26
    assert "Set NUMBA_CACHE_DIR" in caplog.text
    assert len(helper.signatures) == 1
    assert gc.isenabled()


@pytest.mark.parametrize("compiler", [Compiler, COMPILER])
def test_either_compiler_gives_a_kernel_the_same_meaning(monkeypatch, compiler):
    monkeypatch.setitem(compiling._SETTINGS, "pipeline_class", compiler)
    helper = compiling.inlined(lambda numbers, at: (numbers[at] >> 1, numbers[at] & 1))
    function = eval("lambda xs: helper(xs, 0)[0] + helper(xs[1:], 1)[1]", {"helper": helper})
    assert compiling.kernel(function)(np.array([10, 20, 31])) == 6
