"""Review exports of any size and shape, made from the corpora."""

import tempfile
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from pathlib import Path

import polars as pl

REPOSITORY = Path(__file__).resolve().parents[2]
SETS = {
    "en": ("pet_insurance", "social_apps", "android_apps", "devices", "alexa"),
    "zh": ("hotpot", "shopping", "waimai", "douban_books"),
    "ja": ("music_apps", "amazon"),
}
SHORT_CHARACTERS, REVIEWS_IN_A_LONG_ONE, EXTRA_COLUMNS = 15, 100, 100
FEW_PRODUCTS, MANY_PRODUCTS = 5, 5000
LONE_REVIEW_BYTES = 65, 75
SAMPLE_FILE = REPOSITORY / "examples" / "reviews.csv"

WRITERS = {
    "csv": pl.DataFrame.write_csv,
    "parquet": pl.DataFrame.write_parquet,
    "jsonl": pl.DataFrame.write_ndjson,
    "json": pl.DataFrame.write_json,
    "xlsx": pl.DataFrame.write_excel,
    "xml": lambda table, path: table.to_pandas().to_xml(path, index=False, row_name="review"),
    "gb18030.csv": lambda table, path: path.write_bytes(table.write_csv().encode("gb18030")),
    "utf16.csv": lambda table, path: path.write_bytes(table.write_csv().encode("utf-16")),
}


def scratch() -> Path:
    """This run's folder, which the runner makes the temporary folder of all that it starts."""
    return Path(tempfile.gettempdir())


@dataclass(frozen=True)
class Reviews:
    language: str
    count: int
    #: `short`, `long`, `wide` or `products`; or `training`, for another draw of ordinary ones.
    shape: str = ""
    format: str = "parquet"

    def __str__(self) -> str:
        return f"{self.language} {self.count:,} {self.shape}".strip()

    @property
    def path(self) -> Path:
        return scratch() / f"{self.language}-{self.count}-{self.shape}.{self.format}"

    def table(self) -> pl.DataFrame:
        return pl.read_parquet(replace(self, format="parquet").path).rechunk()

    def texts(self) -> list[str]:
        return self.table()["text"].to_list()

    def labelled(self) -> tuple[list[str], list[int]]:
        return self.texts(), (self.table()["stars"] > 3).cast(int).to_list()

    def write(self) -> None:
        if self.path.exists():
            return
        if self.format == "parquet":
            _export(self).write_parquet(self.path)
        else:
            replace(self, format="parquet").write()
            WRITERS[self.format](self.table(), self.path)


#: What a model learns from before its scoring is timed.
TRAINING = {language: Reviews(language, 5000, "training") for language in SETS}


def each_language(*counts: int) -> list[Reviews]:
    return [Reviews(language, count) for count in counts for language in SETS]


@cache
def _real(language: str) -> pl.DataFrame:
    from training.corpora import corpus  # It loads Numba, which must not count in a peer's memory.

    sets = (corpus(f"{language}/{name}").select("text", "label") for name in SETS[language])
    return pl.concat(sets).drop_nulls().unique("text", maintain_order=True)


def _draw(language: str, count: int, seed: int) -> pl.DataFrame:
    """Real reviews and, when those run out, halves of two joined, so that few texts repeat."""
    real, text = _real(language).sample(fraction=1, shuffle=True, seed=seed), pl.col("text")
    if count == 1:
        return real.filter(text.str.len_bytes().is_between(*LONE_REVIEW_BYTES)).head(1)
    middle = text.str.len_chars() // 2
    halves = real.select("label", head=text.str.head(middle), tail=text.str.slice(middle))
    spliced = (
        halves.select(text=pl.col("head") + pl.col("tail").shuffle(copy).over("label"))
        for copy in range(count // len(real))
    )
    return pl.concat([real, *(copy.hstack([real["label"]]) for copy in spliced)]).head(count)


def _export(reviews: Reviews) -> pl.DataFrame:
    shape, text, row = reviews.shape, pl.col("text"), pl.int_range(pl.len())
    joined = REVIEWS_IN_A_LONG_ONE if shape == "long" else 1
    rows = _draw(reviews.language, reviews.count * joined, seed=int(shape == "training"))
    if shape == "long":
        rows = rows.sort("label").group_by(review=row // joined, maintain_order=True)
        rows = rows.agg(text.str.join(" "), pl.first("label"))
    chance = row.hash(1) // 2
    products = MANY_PRODUCTS if shape == "products" else FEW_PRODUCTS
    extras = [(row.hash(n) % 1000).alias(f"field_{n}") for n in range(EXTRA_COLUMNS)]
    extras[::2] = [column.cast(pl.String) + "x" for column in extras[::2]]
    return rows.select(
        *(extras if shape == "wide" else []),
        date=date(2023, 1, 1) + pl.duration(days=chance // 2 % 1000),
        product=pl.format("Item {}", chance // 2000 % products),
        stars=1 + 3 * pl.col("label") + (chance % 2).cast(pl.Int8),
        text=text.str.head(SHORT_CHARACTERS) if shape == "short" else text,
    )
