from importlib.util import find_spec
from itertools import count

import polars as pl
import pytest

from tests.collect.running import Run
from tests.collect.shop import Shop


@pytest.fixture(autouse=True)
def _needs_extra():
    if not (find_spec("scrapy") and find_spec("extruct")):
        pytest.skip("the collect extra is not installed")


@pytest.fixture
def open_shop():
    shops = []

    def start(pages):
        shops.append(Shop(pages))
        return shops[-1]

    yield start
    for shop in shops:
        shop.shutdown()
        shop.server_close()


@pytest.fixture
def start(tmp_path):
    """Start `plaudit collect` in a scratch folder."""
    numbers, runs = count(), []

    def run(*arguments, output="out.jsonl", delay=0):
        arguments = ["collect", *map(str, arguments), "-o", output, "--delay", str(delay)]
        runs.append(Run(tmp_path / f"{next(numbers)}.log", arguments))
        return runs[-1]

    yield run
    for each in runs:
        each.process.kill()


@pytest.fixture
def collect(start):
    return lambda *arguments, **options: start(*arguments, **options).wait()


@pytest.fixture
def written(tmp_path):
    """A column of an output."""
    return lambda column="text", name="out.jsonl": pl.read_ndjson(tmp_path / name)[column].to_list()
