"""How well opinions are found and judged.

    python -m benchmarks.topics [tags] [semeval] [products] [jd_food] [hotels] [cebab]

`semeval-train` and `products-2` are the files to develop against. Nothing here is a pool row, so
neither the term tagger nor the `fast` model has learned from it.
"""

import re
import sys
from xml.etree import ElementTree

import numpy as np
import polars as pl

import plaudit
from plaudit.text.hmm import HmmTagger
from plaudit.text.matching import phrase_keys
from training.corpora import CORPORA, corpus
from training.tagger import masc_sentences
from training.terms import jd_food_targets

RAW = CORPORA / "raw"
SPAN = ["review", "start", "end"]
HOTEL_ASPECTS = {
    "room": ["部屋"],
    "bath": ["風呂"],
    "meal": ["食事", "朝食"],
    "service": ["接客"],
    "location": ["立地"],
}
CEBAB_ASPECTS = ("food", "service", "ambiance", "noise")
SIDE = pl.col("sentiment").replace_strict({"negative": -1, "neutral": 0, "positive": 1})


def scores(right: int, found: int, wanted: int) -> str:
    precision, recall, f1 = right / found, right / wanted, 2 * right / (found + wanted)
    return f"precision {precision:.1%}, recall {recall:.1%}, F1 {f1:.1%}"


def tags() -> None:
    """Every tenth block of 200 sentences is held out."""
    numbered = list(enumerate(masc_sentences()))
    tagger = HmmTagger.train(sentence for at, sentence in numbered if at // 200 % 10)
    held_out = [sentence for at, sentence in numbered if not at // 200 % 10]
    guessed = np.concatenate(tagger.tag([[word for word, _ in pairs] for pairs in held_out]))
    words, wanted = np.concatenate(held_out).T
    is_new = ~pl.Series(words).str.to_lowercase().is_in(tagger.clues.to_list()).to_numpy()
    is_right = guessed == wanted
    print(f"MASC tags: {is_right.mean():.1%} right, {is_right[is_new].mean():.1%} of unknown words")


def semeval_file(name: str) -> tuple[list[str], pl.DataFrame]:
    sentences = ElementTree.parse(RAW / "semeval2014" / f"{name}.xml").getroot()
    terms = [
        (number, int(term.get("from")), int(term.get("to")), term.get("polarity"))
        for number, sentence in enumerate(sentences)
        for term in sentence.iter("aspectTerm")
    ]
    texts = [sentence.findtext("text") for sentence in sentences]
    return texts, pl.DataFrame(terms, [*SPAN, "wanted"], orient="row")


def semeval(names=("Laptops_Test_Gold", "Restaurants_Test_Gold")) -> None:
    for name in names:
        texts, wanted = semeval_file(name)
        found = plaudit.opinions(texts).filter(kind="thing")
        right = found.join(wanted, SPAN)
        polar = right.filter(pl.col("wanted").is_in(["positive", "negative"]))
        agrees, is_neutral = polar["sentiment"] == polar["wanted"], polar["sentiment"] == "neutral"
        neutral = right.filter(wanted="neutral")["sentiment"] == "neutral"
        print(
            f"{name}: {scores(len(right), len(found), len(wanted))}\n"
            f"  positive against negative: {agrees.mean():.1%} right with neutral as wrong, "
            f"{agrees.filter(~is_neutral).mean():.1%} without it ({is_neutral.mean():.1%}); "
            f"{neutral.mean():.1%} of neutral terms called neutral"
        )


def products(folder: str = "product_reviews_1") -> None:
    """Hu and Liu's features: those marked in a product's reviews that its sentences spell out.

    A term is found where it is judged and its topic is mentioned twice or more. Two match where
    one's stems are the same as, or a run of, the other's. Figures are means over the products.
    """
    figures = []
    for path in sorted(set((RAW / folder).glob("*.txt")) - {RAW / folder / "README.txt"}):
        lines = [line.partition("##") for line in path.read_text("latin-1").splitlines()]
        marked = [(marks, text.strip()) for marks, mark, text in lines if mark]
        wanted = [
            feature.strip()
            for marks, text in marked
            for feature in re.findall(r"([^,\[\]{}]+)\[[+-]", marks)
            if feature.strip() and feature.strip().lower() in text.lower()
        ]
        found = plaudit.opinions([text for _, text in marked])
        is_kept = (pl.col("sentiment") != "neutral") & (pl.len().over("topic") > 1)
        found = found.drop_nulls("topic").filter(is_kept)["term"]
        wanted, found = (" " + phrase_keys(terms, "en") for terms in (wanted, found))
        figures.append(
            [
                np.mean([any(a in b or b in a for b in others.unique()) for a in counted])
                for count in (pl.Series.unique, pl.Series.clone)
                for counted, others in ((count(found), wanted), (count(wanted), found))
            ]
        )
    print(
        "{}: distinct features, precision {:.2f}, recall {:.2f}; counting each mention, "
        "precision {:.2f}, recall {:.2f}".format(folder, *np.mean(figures, axis=0))
    )


def jd_food() -> None:
    rows = corpus("zh/jd_food").filter(split="test")
    spans = {
        (at, *term[:2]) for at, (_, terms, _) in enumerate(jd_food_targets(rows)) for term in terms
    }
    wanted = pl.DataFrame(list(spans), SPAN, orient="row")
    found = plaudit.opinions(rows["text"]).filter(kind="thing")
    print(f"zh/jd_food targets: {scores(len(found.join(wanted, SPAN)), len(found), len(wanted))}")


def verdicts(found: pl.DataFrame, words: list[str]) -> pl.DataFrame:
    """Each review's mean `side` on the topics that hold these words, and without neutral ones."""
    topics = found.filter(pl.col("term").is_in(words))["topic"].drop_nulls().unique().to_list()
    on_topic = found.filter(pl.col("topic").is_in(topics))
    return on_topic.group_by("review").agg(side=SIDE.mean(), judged=SIDE.filter(SIDE != 0).mean())


def hotels() -> None:
    """Pearson's r with the guest's rating of an aspect, for the topic and for the whole review."""
    rows = corpus("ja/hotels").filter(~pl.col("pool"))
    whole = plaudit.predict(rows["text"]).select("p_positive", whole=SIDE)
    rows, found = rows.hstack(whole).with_row_index("review"), plaudit.opinions(rows["text"])
    for aspect, words in HOTEL_ASPECTS.items():
        rating = f"rating_{aspect}"
        rated = verdicts(found, words).join(rows, "review").drop_nulls(rating)
        for column, which in (("judged", "judge"), ("side", "mention")):
            chosen = rated.drop_nulls(column)
            r = chosen.select(pl.corr(name, rating) for name in (column, "whole", "p_positive"))
            print(
                f"ja/hotels {aspect}, {len(chosen)} reviews that {which} it: topic {{:.2f}}, "
                "the review's sentiment {:.2f}, its p_positive {:.2f}".format(*r.row(0))
            )


def cebab() -> None:
    rows = corpus("en/cebab").filter(~pl.col("pool"))
    rows = rows.hstack(plaudit.predict(rows["text"]).select("p_positive")).with_row_index("review")
    found = plaudit.opinions(rows["text"])
    for aspect in CEBAB_ASPECTS:
        polar = rows.filter(pl.col(aspect).is_in(["Positive", "Negative"]))
        judged = verdicts(found, [aspect]).filter(pl.col("side") != 0).join(polar, "review")
        is_liked = judged[aspect] == "Positive"
        print(
            f"en/cebab {aspect}: judged in {len(judged) / len(polar):.0%} of the labelled reviews, "
            f"{((judged['side'] > 0) == is_liked).mean():.1%} rightly; "
            f"the whole review gets {((judged['p_positive'] > 0.5) == is_liked).mean():.1%}"
        )


BENCHMARKS = {work.__name__: work for work in (tags, semeval, products, jd_food, hotels, cebab)}
DEVELOPMENT = {
    "semeval-train": lambda: semeval(("Laptop_Train_v2", "Restaurants_Train_v2")),
    "products-2": lambda: products("product_reviews_2"),
}

if __name__ == "__main__":
    for chosen in sys.argv[1:] or BENCHMARKS:
        (BENCHMARKS | DEVELOPMENT)[chosen]()
