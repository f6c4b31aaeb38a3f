"""Rebuild each language's list of positive and negative words from the pool and our sentences.

A word is listed where it leans the same way in set after set, so that it is an opinion and not
one domain's subject. Words within reach of a negator are not counted, and no name, nation or
gender is listed.
"""

import textwrap

import numpy as np
import polars as pl

from plaudit.models.corpus import Corpus
from plaudit.models.tokenising import tagged_words
from plaudit.models.unsupervised.lists import OpinionWords
from plaudit.models.unsupervised.matching import Forms
from plaudit.models.unsupervised.rules import Rules
from plaudit.models.unsupervised.weighing import BREAKS, NEGATION_REACH, Glossary, Kind
from plaudit.text.clauses import Cuts, unit_of
from plaudit.text.roles import Role, word_roles
from plaudit.text.wordlists import language_file
from plaudit.text.words import Part
from training.corpora import LANGUAGES, pool
from training.people import words_for_people
from training.sentences import labelled_sentences, written_sentences

REVIEWS_PER_CLASS = 15_000
# One set's evidence is worth no more than this many reviews, so that no set decides alone.
MOST_EVIDENCE = 100
# How far a word must lean, in nats. Nouns and verbs are more often a subject than an opinion.
LEAST_LEAN = {Part.ADJECTIVE: 0.2, Part.ADVERB: 0.5, Part.VERB: 0.55, Part.NOUN: 0.7}
HEADER = "# Opinion words, strongest first, induced from reviews by `python -m training.lexicons`."


def word_counts(reviews, language):
    """In how many negative and positive reviews each word stands undenied, by part of speech."""
    reviews = reviews.drop_nulls("label").sample(fraction=1, shuffle=True, seed=0)
    reviews = reviews.group_by("label", maintain_order=True).head(REVIEWS_PER_CLASS)
    labels, found = reviews["label"].to_numpy(), []
    grammar = Glossary(Rules.groups(language, OpinionWords((), ())), language)
    for rows, words in tagged_words(Corpus(reviews["text"]).buffer):
        if words.language != language:
            continue
        (runs, _, _), kinds = grammar.find(Forms.of(words))
        kinds &= ~BREAKS
        roles, numbers = word_roles(words), np.arange(len(words))
        clauses = unit_of(Cuts.find(words, roles).clauses, numbers)
        plain = roles & (Role.CONTRAST | Role.WISH) == 0
        plain[runs.firsts[kinds > 0]] = plain[runs.ends[kinds > 0] - 1] = False
        for step in range(1, NEGATION_REACH + 1):
            for kind, origins, direction in (
                (Kind.DENIES_NEXT, runs.ends - 1, 1),
                (Kind.DENIES_PREVIOUS, runs.firsts, -1),
            ):
                sources = origins[kinds == kind]
                reached = (sources + direction * step).clip(0, len(words) - 1)
                plain[reached[clauses[reached] == clauses[sources]]] = False
        row = np.repeat(rows, np.diff(words.offsets))
        word = words.vocabulary["base"].gather(words.types)
        table = pl.DataFrame({"word": word, "part": words.parts, "row": row, "label": labels[row]})
        found.append(table.filter(plain).unique(["word", "row"], keep="first", maintain_order=True))
    counts = pl.concat(found).group_by("word", "part")
    return counts.agg(positive=pl.col("label").sum(), negative=(1 - pl.col("label")).sum())


def leanings(counts):
    """One set's log-ratio for each word, and the evidence for it."""
    counts = counts.group_by("word").agg(pl.col("positive", "negative").sum())
    share = counts["positive"].sum() / (counts["positive"] + counts["negative"]).sum()
    positive, negative = pl.col("positive") / share, pl.col("negative") / (1 - share)
    evidence = (positive + negative) * min(share, 1 - share) / 2
    smoothing = 1 / min(share, 1 - share) / 2
    return counts.select(
        "word",
        lean=((positive + smoothing) / (negative + smoothing)).log(),
        evidence=evidence.clip(upper_bound=MOST_EVIDENCE),
    )


def induce(sets, left_out):
    """The lists that the `word_counts` of some sets agree on."""
    parts = (
        pl.concat(sets)
        .group_by("word", "part")
        .agg(count=(pl.col("positive") + pl.col("negative")).sum())
        .sort("count", "part")
        .unique("word", keep="last")
    )
    lean, evidence = pl.col("lean"), pl.col("evidence")
    mean = (lean * evidence).sum() / evidence.sum()
    spread = ((lean - mean) ** 2 * evidence).sum() / evidence.sum()
    doubt = ((spread + 1 / evidence.mean()) * (evidence**2).sum()).sqrt() / evidence.sum()
    words = (
        pl.concat(map(leanings, sets))
        .group_by("word")
        .agg(mean=mean, sure=mean.abs() - doubt, elsewhere=evidence.sum() - evidence.max())
        .join(parts, "word")
        .filter(
            pl.col("sure") > pl.col("part").replace_strict(LEAST_LEAN, default=np.inf),
            pl.col("elsewhere") >= pl.when(part=Part.ADJECTIVE).then(2).otherwise(12),
            ~pl.col("word").str.split("-").list.last().is_in(left_out),
            pl.col("word").str.contains(r"^\p{L}[\p{L}-]*$"),
            ~pl.col("word").str.contains(r"^[\p{Latin}\p{Hiragana}\p{Katakana}]$"),
        )
        .sort(-pl.col("sure").round(6), "word")
    )
    return OpinionWords(*(tuple(words.filter(pl.col("mean") * s > 0)["word"]) for s in (1, -1)))


def main():
    english = (rows.select("text", set=pl.lit(name)) for name, rows in pool("en").items())
    people = words_for_people(pl.concat(english))
    for language in LANGUAGES:
        label = pl.col("sentiment").replace_strict({"negative": 0, "positive": 1}, default=None)
        sentences = labelled_sentences(language), written_sentences(language)
        sets = [*pool(language).values(), *(rows.with_columns(label=label) for rows in sentences)]
        listed = induce([word_counts(reviews, language) for reviews in sets], people)
        lines = [
            f"{side}: {line.rstrip(',')}"
            for side, words in listed._asdict().items()
            for line in textwrap.wrap(", ".join(words), 88, break_on_hyphens=False)
        ]
        text = "\n".join([HEADER, *lines, ""])
        language_file(language, "lexicon.txt").write_text(text, "utf-8", newline="\n")
        print(language, *map(len, listed))


if __name__ == "__main__":
    main()
