"""Names, nations and genders, which say nothing of a review's sentiment."""

import random
import tomllib

import polars as pl

from training.sentences import FOLDER

FRAMES_PER_PERSON = 2
# Listed as peoples, but far more often colours.
COLOURS = {"black", "white"}


def _lists(language: str) -> dict:
    return tomllib.loads((FOLDER / "written" / "people.toml").read_text("utf-8"))[language]


def people_sentences(language: str) -> pl.DataFrame:
    """Neutral sentences about people of many names and nations."""
    lists = _lists(language)
    people = [
        form.format(word)
        for kind in ("names", "peoples")
        for form in lists[f"forms_of_{kind}"]
        for word in lists[kind].split()
    ]
    draw = random.Random(0).sample
    texts = [f.format(p) for p in people for f in draw(lists["frames"], FRAMES_PER_PERSON)]
    return pl.DataFrame({"kind": "people", "sentiment": "neutral", "text": texts})


def _proper_names(examples: pl.DataFrame) -> list[str]:
    """Words that nearly always have a capital in mid-sentence: people, peoples, brands, places."""
    reviews = examples.filter(pl.col("set").str.starts_with("en/")).gather_every(2)
    uses = (
        reviews.lazy()
        .select("set", word=pl.col("text").str.extract_all(r"[a-z,] [A-Za-z][a-zà-ÿ]+"))
        .explode("word")
        .group_by("set", pl.col("word").str.slice(2))
        .len()
        .drop_nulls()
    )
    capitals = (pl.col("len") * pl.col("word").str.contains("^[A-Z]")).sum() / pl.col("len").sum()
    by_set = uses.group_by("set", name=pl.col("word").str.to_lowercase()).agg(
        share=capitals, votes=pl.col("len").sum().log1p()
    )
    # Sets vote, so that one insurer's name does not make a name of "healthy".
    share = (pl.col("share") * pl.col("votes")).sum() / (pl.col("votes").sum() + 0.5)
    names = by_set.group_by("name").agg(share=share).filter(pl.col("share") > 0.65)
    return names.collect()["name"].sort().to_list()


def words_for_people(examples: pl.DataFrame) -> list[str]:
    """The words that no model may weigh, given the `set` and `text` of some examples."""
    english = f"{_lists('en')['names']} {_lists('en')['peoples']}".lower().split()
    others = (FOLDER / "people.txt").read_text("utf-8").split()
    return sorted({*english, *others, *_proper_names(examples)} - COLOURS)
