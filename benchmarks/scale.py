"""Memory and time on millions of reviews, on one machine and on Ray. Needs Linux.

python -m benchmarks.scale [convert predict report train cluster accurate]
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import polars as pl

import plaudit
from benchmarks.measuring import show, timed
from training.corpora import corpus

REVIEWS = 6_000_000
#: Enough for a report to take a minute on two cores.
CLUSTER_REVIEWS = 3_000_000
SETS = ("en/android_apps", "en/pros_cons", "en/social_apps", "zh/shopping", "ja/music_apps")
ROWS_A_PART = 200_000
OUTPUTS = {
    "convert": "out.parquet",
    "predict": "out.parquet",
    "report": "out.json",
    "train": "out.plaudit",
}


def write_export(folder, count):
    """Short reviews in a CSV file. Each has a word of its own, so the vocabulary grows."""
    rows = pl.concat(corpus(name).drop_nulls("label").select("text", "label") for name in SETS)
    chance = pl.col("text").hash()
    with (export := folder / "reviews.csv").open("wb") as file:
        for part in range(count // ROWS_A_PART):
            word = pl.int_range(pl.len()).hash(part).cast(pl.String).str.head(9)
            some = rows.sample(ROWS_A_PART, with_replacement=True, seed=part)
            some.with_columns(text=pl.col("text") + " " + word).select(
                "text",
                stars=1 + 3 * pl.col("label") + (chance % 2).cast(pl.Int8),
                date=date(2023, 1, 1) + pl.duration(days=chance // 2 % 1000),
                product=pl.format("Item {}", chance // 2000 % 5000),
            ).write_csv(file, include_header=not part)
    return export


def peak_own_memory(command):
    """Run a command, and return its most memory in GB, mapped files aside."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = max([peak, *map(int, re.findall(r"RssAnon:\s*(\d+)", status))])
            time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6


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
