import random

import polars as pl
import pytest

OPINIONS = [["awful", "broken", "terrible", "useless"], ["great", "excellent", "lovely", "perfect"]]
THINGS = ["battery", "screen", "handle", "lid", "motor", "cable", "case", "button"]


@pytest.fixture(scope="session")
def reviews():
    """200 distinct reviews of four products. A tenth of them say the opposite of their label."""
    draw = random.Random(0)
    rows = []
    for number in range(200):
        label = int(number % 5 > 1)
        word = draw.choice(OPINIONS[label ^ (number % 20 in (0, 7))])
        text = f"The {draw.choice(THINGS)} is {word} on order {number}"
        rows.append((text, label, f"Model {'ABCD'[number // 50]}"))
    return pl.DataFrame(rows, ["text", "label", "product"], orient="row")


@pytest.fixture
def reviews_file(reviews, tmp_path):
    reviews.write_csv(tmp_path / "shop.csv")
    return tmp_path / "shop.csv"
