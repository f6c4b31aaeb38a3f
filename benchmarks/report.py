"""A whole `plaudit report` beside a script that only reads the file and counts its n-grams.

    python -m benchmarks.report [--rows 20000] [--repeats 3] [SET...]

Each time is the best of several whole processes, start-up included, with the kernels compiled.
The script reads with the `csv` module, which starts sooner than pandas.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measuring import show
from benchmarks.reading import run
from training.corpora import corpus

SETS = ("en/pet_insurance", "en/social_apps", "en/hotels", "zh/hotpot", "ja/hotels")
COLUMNS = ("date", "product", "rating", "title", "text")
COUNTING = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
CountVectorizer(analyzer=sys.argv[2], ngram_range=(1, 2)).fit_transform(texts)
"""
QUIET_COMMAND = """
import io, sys
from plaudit.cli.app import main
sys.stdout = io.StringIO()
main()
"""


def measure(name: str, rows: int, repeats: int) -> dict:
    reviews = corpus(name).head(rows)
    with tempfile.TemporaryDirectory() as folder:
        path, page = Path(folder, "reviews.csv"), Path(folder, "report.html")
        reviews.select(column for column in COLUMNS if column in reviews).write_csv(path)
        counting = ("-c", COUNTING, path, "word" if name.startswith("en/") else "char")
        reporting = ("-c", QUIET_COMMAND, "report", path, "-o", page)
        runs = [(run(*counting)[0], run(*reporting)[0]) for _ in range(repeats)]
    theirs, ours = map(min, zip(*runs, strict=True))
    return {
        "set": name,
        "reviews": len(reviews),
        "counting, s": theirs,
        "report, s": ours,
        "ratio": ours / theirs,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    show([measure(name, options.rows, options.repeats) for name in options.sets], decimals=2)


if __name__ == "__main__":
    main()
