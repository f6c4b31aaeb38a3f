"""Memory and time on millions of reviews, on one machine and on Ray. Needs Linux.

python -m benchmarks.scale [convert predict report cluster accurate]
"""

import os
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import polars as pl

import plaudit
from benchmarks.measuring import show, timed
from benchmarks.training import peak_own_memory, write_many

REVIEWS = 6_000_000
#: Enough for a report to take a minute on two cores.
CLUSTER_REVIEWS = 3_000_000
OUTPUTS = {"convert": "out.parquet", "predict": "out.parquet", "report": "out.json"}


def write_export(folder, count):
    """The reviews that `train` is measured on, as one CSV file with stars, dates and products."""
    (parts := folder / "parts").mkdir()
    write_many(parts, count)
    chance = pl.col("text").hash()
    pl.scan_parquet(parts).select(
        "text",
        stars=1 + 3 * pl.col("label") + (chance % 2).cast(pl.Int8),
        date=date(2023, 1, 1) + pl.duration(days=chance // 2 % 1000),
        product=pl.format("Item {}", chance // 2000 % 5000),
    ).sink_csv(export := folder / "reviews.csv")
    return export


def run(command, export, output, *options):
    """Peak memory in GB, seconds and CPU seconds of a whole process."""
    arguments = [command, export, "-o", export.with_name(output), *options]
    before = sum(os.times()[2:4])
    peak, seconds = timed(peak_own_memory, [sys.executable, "-m", "plaudit", *arguments])
    return peak, seconds, sum(os.times()[2:4]) - before


def machine(commands):
    """Each command on a tenth of the reviews, and on all."""
    with tempfile.TemporaryDirectory() as few, tempfile.TemporaryDirectory() as many:
        tenth, whole = write_export(Path(few), REVIEWS // 10), write_export(Path(many), REVIEWS)
        for command in commands:
            small, large = (run(command, export, OUTPUTS[command]) for export in (tenth, whole))
            yield {
                "command": command,
                "input GB": whole.stat().st_size / 1e9,
                "a tenth, peak GB": small[0],
                "peak GB": large[0],
                "a tenth, s": small[1],
                "s": large[1],
                "ratio": large[1] / small[1],
                "CPU s": large[2],
                "CPU ratio": large[2] / small[2],
            }


def cluster():
    """A report in one process, and on a cluster that is started and stopped for it."""
    with tempfile.TemporaryDirectory() as folder:
        export = write_export(Path(folder), CLUSTER_REVIEWS)
        alone = run("report", export, "alone.json")[1]
        on_ray = run("report", export, "ray.json", "--cluster", "local")[1]
        reports = {export.with_name(name).read_bytes() for name in ("alone.json", "ray.json")}
        yield {
            "reviews": CLUSTER_REVIEWS,
            "alone, s": alone,
            "on Ray, s": on_ray,
            "ratio": on_ray / alone,
            "equal": len(reports) == 1,
        }


def accurate():
    """CPU time for `accurate` to score the same kind of reviews, on one thread as in a worker."""
    import torch

    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        texts = pl.read_csv(write_export(Path(folder), 200_000))["text"].head(600)
    plaudit.predict(texts.head(20), model="accurate")
    began = time.process_time()
    plaudit.predict(texts, model="accurate")
    yield {"reviews a CPU second": len(texts) / (time.process_time() - began)}


def main(names):
    if commands := [command for command in OUTPUTS if command in names or not names]:
        show(list(machine(commands)), decimals=2)
    for subject in (cluster, accurate):
        if subject.__name__ in names or not names:
            show(list(subject()), decimals=2)


if __name__ == "__main__":
    main(sys.argv[1:])
