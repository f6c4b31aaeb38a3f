"""The Polars expression, and the recipes exactly as docs/scale.md gives them."""

import re
import shutil
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import plaudit

PAGE = Path(__file__).resolve().parents[2] / "docs" / "scale.md"
TEXTS = [
    "Works well",
    "太差了",
    None,
    " ",
    "此用户没有填写评价。",
    "Das ist wirklich sehr schön",
    "👍",
]
SCORES = ["language", "sentiment", "p_positive"]


def recipe(heading, **names):
    page = PAGE.read_text(encoding="utf-8")
    exec(re.search(rf"### {heading}\n.*?```py\w+\n(.*?)```", page, re.DOTALL)[1], names)
    return names


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
@pytest.mark.parametrize("texts", [TEXTS, [None, None], [], [5, 1]])
def test_the_expression_agrees_with_predict(texts, engine):
    table = pl.DataFrame({"body": texts})
    query = table.lazy().select(plaudit.scores("body").struct.unnest())
    assert_frame_equal(query.collect(engine=engine), plaudit.predict(table["body"]).select(SCORES))


def test_only_the_rows_that_a_query_needs_are_scored():
    class Counting:
        scores_any_language, rows = True, 0

        def judge(self, texts):
            self.rows += len(texts)
            return plaudit.load().judge(texts)

    model, table = Counting(), pl.LazyFrame({"text": ["good"] * 1000, "id": range(1000)})
    query = table.with_columns(plaudit.scores(pl.col("text") + "!", model=model))
    assert query.collect_schema()["scores"].to_schema().keys() == set(SCORES)
    assert model.rows == 0
    assert len(query.filter(pl.col("id") < 3).collect()) == model.rows == 3


def test_the_expression_in_groups():
    table = pl.DataFrame({"shop": ["a", "b", "a"], "text": ["Great", "Awful", "Love it"]})
    liked = (plaudit.scores().struct["sentiment"] == "positive").sum()
    assert dict(table.group_by("shop").agg(liked).rows()) == {"a": 2, "b": 0}


@pytest.fixture
def examples(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(sample.parent, "examples")


def test_polars_recipe(examples, sample):
    recipe("Polars")
    assert_frame_equal(pl.read_parquet("scored.parquet"), plaudit.predict(pl.read_csv(sample)))


def test_pandas_recipe(monkeypatch):
    index = [7, 7, 5, 4, 3, 2, 1]
    monkeypatch.setattr(pd, "read_csv", lambda _: pd.DataFrame({"text": TEXTS}, index))
    scored = recipe("pandas")["scored"]
    assert scored.index.tolist() == index
    assert_frame_equal(pl.from_pandas(scored), plaudit.predict(TEXTS))


@pytest.fixture
def spark(monkeypatch, tmp_path):
    sql = pytest.importorskip("pyspark.sql", reason="pyspark (the spark group) is not installed")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java, which is not on PATH")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": False,
        "spark.sql.execution.arrow.maxRecordsPerBatch": 1,
    }
    with sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield session


def test_spark_recipe(spark):
    reviews = spark.createDataFrame(list(enumerate(TEXTS)), "id long, text string")
    rows = [tuple(row) for row in recipe("Spark", reviews=reviews)["scored"].collect()]
    assert rows == plaudit.predict(TEXTS).with_row_index().rows()
