"""What a row of the table is, and how it is measured."""

import logging
import multiprocessing
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Any, NamedTuple

from benchmarks.measuring import timed
from benchmarks.speed.inputs import REVIEWS_IN_A_LONG_ONE, TRAINING, Reviews

#: Work is repeated for this long, after a first run that loads what it needs.
REPEAT_SECONDS = 0.2
#: Longer work is run only once, unless the input is so small that the time may all be loading.
LONG_SECONDS, FEW_REVIEWS = 2, 1000

Work = Callable[[], Any]
#: What a job starts, such as a server, is stopped through this when the job ends.
STARTED = ExitStack()


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    #: Does all that is not timed, and returns the work that is.
    prepare: Callable[[Reviews], Work]
    #: The kind of file that it reads.
    format: str = "parquet"
    takes: Callable[[Reviews], bool] = lambda _: True
    #: A slow peer is timed on this many reviews and on a tenth as many, and the line is extended.
    most: int | None = None

    def inputs(self, case: Reviews) -> list[Reviews]:
        most = self.most and self.most // (REVIEWS_IN_A_LONG_ONE if case.shape == "long" else 1)
        counts = [most // 10, most] if most and case.count > most else [case.count]
        return [replace(case, count=count, format=self.format) for count in counts]


@dataclass(frozen=True)
class Row:
    ours: Job
    #: Each peer, and how many times as fast as it we aim to be. None makes it a mere baseline.
    beside: dict[Job, float | None] = field(default_factory=dict)


class Section(NamedTuple):
    #: The columns, from the smallest.
    cases: list[Reviews]
    rows: list[Row]

    def jobs(self) -> list[Job]:
        return list(dict.fromkeys(job for row in self.rows for job in (row.ours, *row.beside)))

    def cases_of(self, job: Job) -> list[Reviews]:
        served = [row.ours for row in self.rows if job is row.ours or job in row.beside]
        return [c for c in self.cases if job.takes(c) and any(ours.takes(c) for ours in served)]


def python(*arguments: object, **options: Any) -> Work:
    """A whole process, start-up included."""

    def work() -> None:
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        if done.returncode:
            raise RuntimeError(f"{command} failed: {done.stderr.decode(errors='replace')}")

    return work


def sections() -> dict[str, Section]:
    modules = (import_module(f"{__package__}.{name}") for name in ("files", "product", "methods"))
    return {name: section for module in modules for name, section in module.SECTIONS.items()}


def measure_section(name: str, most: int | None) -> Iterator[tuple[str, dict]]:
    """Each job's `seconds` for each case, and its `megabytes`. `most` shrinks the cases."""
    _in_new_process(_write_inputs, name, most)
    for number, job in enumerate(sections()[name].jobs()):
        yield job.name, _in_new_process(_measure_job, name, number, most)


def _in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    """So that a job's peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def _shrunk(case: Reviews, most: int | None) -> Reviews:
    return replace(case, count=min(case.count, most or case.count))


def _write_inputs(name: str, most: int | None) -> None:
    section = sections()[name]
    for reviews in TRAINING.values():
        reviews.write()
    for job in section.jobs():
        for case in section.cases_of(job):
            for reviews in job.inputs(_shrunk(case, most)):
                reviews.write()


def _measure_job(name: str, number: int, most: int | None) -> dict:
    logging.getLogger("plaudit").setLevel(logging.ERROR)
    section = sections()[name]
    job, times, seconds = section.jobs()[number], {}, {}
    with STARTED:
        for case in section.cases_of(job):
            inputs = job.inputs(shrunk := _shrunk(case, most))
            for reviews in inputs:
                if reviews not in times:
                    times[reviews] = _best_time(job.prepare(reviews), reviews.count > FEW_REVIEWS)
            seconds[str(case)] = _extended([(r.count, times[r]) for r in inputs], shrunk.count)
    return {"seconds": seconds, "megabytes": _peak_megabytes()}


def _best_time(work: Work, is_large: bool) -> float:
    times = [timed(work)[1]]
    while sum(times[1:]) < REPEAT_SECONDS and not (is_large and times[0] > LONG_SECONDS):
        times.append(timed(work)[1])
    return min(times)


def _extended(points: list[tuple[int, float]], count: int) -> float:
    """The time for `count` reviews, on the line through two points. Start-up counts only once."""
    (few, few_seconds), (many, seconds) = points[0], points[-1]
    slope = max(seconds - few_seconds, 0) / (many - few) if many > few else 0
    return seconds + slope * (count - many)


def _peak_megabytes() -> float | None:
    """Of this process, or of the largest that it started."""
    if sys.platform == "win32":
        return None
    from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage

    peak = max(getrusage(who).ru_maxrss for who in (RUSAGE_SELF, RUSAGE_CHILDREN))
    return peak / (1e6 if sys.platform == "darwin" else 1e3)
