"""The command in a process of its own, as Twisted's reactor starts only once in each."""

import multiprocessing
import os
import sys

from plaudit.cli.app import main

# Where it can, each process is forked from one that has done the slow imports.
if "forkserver" in multiprocessing.get_all_start_methods():
    _PROCESSES = multiprocessing.get_context("forkserver")
    _PROCESSES.set_forkserver_preload(["plaudit.cli.app", "plaudit.collect.collecting"])
else:
    _PROCESSES = multiprocessing.get_context("spawn")


class Run:
    def __init__(self, log, arguments):
        self.log = log
        self.process = _PROCESSES.Process(target=_main, args=(log, arguments))
        self.process.start()

    def wait(self):
        self.process.join(60)
        self.process.kill()
        self.code, self.said = self.process.exitcode, self.log.read_text("utf-8")
        assert "Traceback" not in self.said
        return self


def _main(log, arguments):
    os.chdir(log.parent)
    os.environ["no_proxy"] = "*"
    sys.stderr = log.open("w", encoding="utf-8", buffering=1)
    main(arguments)
