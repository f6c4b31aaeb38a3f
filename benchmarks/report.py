"""A whole `plaudit report` beside a script that only reads the file and counts its n-grams.

    python -m benchmarks.report [--repeats 3] [SET...]

Each time is the best of several whole processes, start-up included, with the kernels compiled.
The script reads with the `csv` module, which starts sooner than pandas.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.reading import run
from training.corpora import corpus

SETS = (
    "en/pet_insurance",
    "en/social_apps",
    "en/amazon24",
    "zh/hotpot",
    "zh/dianping",
    "ja/hotels",
)
COLUMNS = ("date", "product", "rating", "title", "text")
COUNTING = """
import csv, sys
from sklearn.feature_extraction.text import CountVectorizer
with open(sys.argv[1], encoding="utf-8", newline="") as file:
    texts = [row["text"] for row in csv.DictReader(file)]
CountVectorizer(analyzer=sys.argv[2], ngram_range=(1, 2)).fit_transform(texts)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print(f"{'set':<18}{'reviews':>9}{'counting s':>12}{'report s':>10}{'ratio':>7}{'peak MB':>9}")
    for name in options.sets:
        rows = corpus(name)
        with tempfile.TemporaryDirectory() as folder:
            path, page = Path(folder, "reviews.csv"), Path(folder, "report.html")
            rows.select(column for column in COLUMNS if column in rows).write_csv(path)
            counting = ("-c", COUNTING, path, "word" if name.startswith("en/") else "char")
            reporting = ("-m", "plaudit", "report", path, "-o", page)
            runs = [(run(*counting), run(*reporting)) for _ in range(options.repeats)]
        (theirs, _), (ours, peak) = map(min, zip(*runs, strict=True))
        print(
            f"{name:<18}{len(rows):>9,}{theirs:>12.2f}"
            f"{ours:>10.2f}{ours / theirs:>7.2f}{peak:>9.0f}"
        )


if __name__ == "__main__":
    main()
