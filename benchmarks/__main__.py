"""The built-in model's accuracy and speed beside fastText, scikit-learn, VADER and SnowNLP."""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

import plaudit
from benchmarks import peers
from benchmarks.measuring import show, timed
from benchmarks.quality import scored
from benchmarks.samples import SAMPLE_SETS, distinct_texts, sample
from training.corpora import LANGUAGES, pool

TRAINING_ROWS_PER_CLASS = 10_000
TIMED_REVIEWS = 100_000
# The slow peers are timed on the first few of the same reviews.
SLOW_REVIEWS = {"scikit-learn": 3000, "VADER": 1000, "SnowNLP": 100}
RUNS = 7


def rivals(language):
    """fastText's model, and every peer. Two are trained on a balanced draw from the pool."""
    rows = pl.concat(rows.select("text", "label") for rows in pool(language).values()).drop_nulls()
    rows = rows.sample(fraction=1, shuffle=True, seed=0)
    rows = rows.filter(pl.int_range(pl.len()).over("label") < TRAINING_ROWS_PER_CLASS)
    training = rows["text"].to_list(), rows["label"].to_list()
    model, _ = peers.train_fasttext(*training)
    ready = {"en": ("VADER", peers.vader), "zh": ("SnowNLP", peers.snownlp)}.get(language)
    return model, {
        "fastText": lambda texts: peers.fasttext_labels(model, texts),
        "scikit-learn": peers.scikit_learn(language, *training),
        **({ready[0]: ready[1]()} if ready else {}),
    }


def accuracy(name, others):
    rows = sample(name)
    guesses = {peer: pl.Series(guess(rows["text"].to_list())) for peer, guess in others.items()}
    right = {peer: 100 * (found == rows["label"]).mean() for peer, found in guesses.items()}
    return {"accuracy, %": name, "plaudit": 100 * scored(rows, "fast")["right"].mean(), **right}


def speed(language, fasttext, others):
    column = distinct_texts(language, TIMED_REVIEWS)
    texts = column.to_list()
    tokens = peers.spaced(texts)

    def rate(work, given):
        megabytes = column.head(len(given)).str.len_bytes().sum() / 1e6
        return megabytes / timed(work, given)[1]

    def best_rates(jobs):
        """They take turns, so that each meets the same changes in the machine's speed."""
        runs = [{name: rate(*job) for name, job in jobs.items()} for _ in range(RUNS)]
        return {name: max(run[name] for run in runs) for name in jobs}

    rates = best_rates(
        {
            "plaudit, column": (plaudit.predict, column),
            "plaudit, list": (plaudit.predict, texts),
            "fastText": (fasttext.predict, tokens),
        }
    )
    ratios = {
        f"{door} / fastText": rates[f"plaudit, {door}"] / rates["fastText"]
        for door in ("column", "list")
    }
    slow = best_rates(
        {peer: (others[peer], texts[:n]) for peer, n in SLOW_REVIEWS.items() if peer in others}
    )
    return {"MB/s": language, **ratios, **rates, **slow}


def start_up():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.csv")
        sample("en/yelp").head(100).select("text", "rating").write_csv(path)
        commands = {
            "plaudit predict, 100 rows": ["-m", "plaudit", "predict", path],
            "import sklearn.linear_model, polars, numba": [
                "-c",
                "import sklearn.linear_model, polars, numba",
            ],
        }
        options = {"runs": RUNS, "check": True, "capture_output": True}
        return [
            {
                "command": name,
                "seconds": timed(subprocess.run, [sys.executable, *rest], **options)[1],
            }
            for name, rest in commands.items()
        ]


accuracies, speeds = [], []
for language in LANGUAGES:
    fasttext, others = rivals(language)
    accuracies += [accuracy(name, others) for name in SAMPLE_SETS if name.startswith(language)]
    speeds.append(speed(language, fasttext, others))
show(accuracies, mean=True)
show(speeds, decimals=2)
show(start_up(), decimals=2)
