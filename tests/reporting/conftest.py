from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import plaudit

SAYINGS = {
    "battery": ("The battery is terrible.", "The battery is excellent."),
    "screen": ("The screen is awful.", "The screen is beautiful."),
    "packaging": ("The packaging is horrible.", "The packaging is great."),
    "camera": ("The camera is useless.", "The camera is wonderful."),
}


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parents[2] / "examples" / "reviews.csv"


@pytest.fixture(scope="session")
def sample_report(sample):
    return plaudit.report(sample)


@pytest.fixture(scope="session")
def planted():
    """A year of distinct reviews with a known story, in columns named after its topics.

    A battery complaint costs two stars, and is commoner for the Mini. A packaging complaint costs
    nothing, but mostly comes with one about the battery. Screen complaints cost one star, and jump
    with version 2.10 in October. The camera is only ever praised.
    """
    random, size = np.random.default_rng(0), 1500
    days = np.sort(random.integers(0, 365, size))
    is_mini = random.random(size) < 0.3
    battery = random.random(size) < np.where(is_mini, 0.45, 0.1)
    complaints = {
        "battery": battery,
        "screen": random.random(size) < np.where(days >= 273, 0.3, 0.04),
        "packaging": random.random(size) < np.where(battery, 0.7, 0.05),
        "camera": np.zeros(size, bool),
    }
    texts = [[] for _ in range(size)]
    for topic, (against, favour) in SAYINGS.items():
        for text, complains in zip(texts, complaints[topic], strict=True):
            if complains or random.random() < (0.5 if topic == "camera" else 0.1):
                text.append(against if complains else favour)
    return pl.DataFrame(
        {
            "text": [
                " ".join([*text, f"It came on a Monday, {n}."]) for n, text in enumerate(texts)
            ],
            "stars": 5 - 2 * battery - complaints["screen"] - (random.random(size) < 0.3),
            "date": [date(2025, 1, 1) + timedelta(int(day)) for day in days],
            "product": np.where(is_mini, "Mini", "Maxi"),
            "App Version": np.select([days >= 273, days >= 120], ["2.10", "2.9"], "2.2"),
            "customer": [f"Zebedee Quill {n}" for n in range(size)],
            **complaints,
        }
    )


@pytest.fixture(scope="session")
def planted_report(planted):
    return plaudit.report(planted)
