"""`plaudit convert` on a large CSV file, beside Polars alone.

    python -m benchmarks.reading [--megabytes 500]

Each figure is the best of several whole processes, start-up included. Polars reads only UTF-8, so
for the other encodings it is timed on the same rows in UTF-8, and pays nothing for decoding.
"""

import argparse
import codecs
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.measuring import show
from training.corpora import corpus

CASES = (("en/pet_insurance", "utf-8"), ("zh/hotpot", "gb18030"), ("en/pet_insurance", "utf-16"))
POLARS = {
    "Polars, streamed": "pl.scan_csv(source).sink_parquet(output)",
    "Polars, in memory": "pl.read_csv(source).write_parquet(output)",
}


def write_csv(name: str, encoding: str, size: int, path: Path, twin: Path) -> None:
    """Shuffled copies of a set up to `size` bytes, and the same rows in UTF-8."""
    rows = corpus(name).drop("split", "pool", "domain", "label")
    encoder = codecs.getincrementalencoder(encoding)()
    with path.open("wb") as file, twin.open("wb") as twin_file:
        copy = 0
        while file.tell() < size:
            # Distinct texts, or Parquet would store each once and have little to compress.
            numbered = rows.with_columns(
                pl.col("row") + copy * len(rows), pl.col("text") + f" {copy}"
            )
            text = numbered.sample(fraction=1, shuffle=True, seed=copy).write_csv(
                include_header=not copy
            )
            file.write(encoder.encode(text))
            twin_file.write(text.encode())
            copy += 1


def run(*arguments: object) -> tuple[float, float, float]:
    """Seconds, then CPU seconds and peak memory in megabytes where the system tells."""
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.DEVNULL) as job:
        if hasattr(os, "wait4"):
            _, job.returncode, usage = os.wait4(job.pid, 0)
            cpu = usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        else:
            job.wait()
            cpu = megabytes = float("nan")
    if job.returncode:
        raise SystemExit(f"{arguments} failed.")
    return time.perf_counter() - start, cpu, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    table = []
    for name, encoding in CASES:
        with tempfile.TemporaryDirectory() as folder:
            path, twin = Path(folder, "reviews.csv"), Path(folder, "utf-8.csv")
            write_csv(name, encoding, options.megabytes * 10**6, path, twin)
            output = Path(folder, "reviews.parquet")
            prelude = "import sys, polars as pl; _, source, output = sys.argv; "
            jobs = {reader: ("-c", prelude + code, twin, output) for reader, code in POLARS.items()}
            jobs["plaudit"] = ("-m", "plaudit", "convert", path, "-o", output)
            results: dict[str, list[tuple[float, ...]]] = {reader: [] for reader in jobs}
            for _ in range(options.repeats):
                for reader, job in jobs.items():
                    results[reader].append((*run(*job), output.stat().st_size / 1e6))
                    output.unlink()
        fastest = min(min(results[reader])[0] for reader in POLARS)
        for reader, runs in results.items():
            seconds, cpu, peak, size = min(runs)
            table.append(
                {"file": f"{name}, {encoding}", "reader": reader, "seconds": seconds}
                | {"ratio": seconds / fastest, "CPU seconds": cpu, "peak MB": peak, "out MB": size}
            )
    show(table, decimals=2)


if __name__ == "__main__":
    main()
