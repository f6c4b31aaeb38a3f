import gc
import logging

from plaudit.text import compiling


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
