"""Rebuild each language's phrase table for `pmi` from the pool, without its labels."""

import polars as pl

from plaudit.models.corpus import Corpus
from plaudit.models.unsupervised.hits import (
    SIDES,
    Anchors,
    add_hits,
    count_hits,
    find_mentions,
    hits_path,
)
from plaudit.models.unsupervised.pmi import FEWEST_HITS
from training.corpora import LANGUAGES, pool


def main():
    for language in LANGUAGES:
        texts = (Corpus(reviews["text"]).buffer for reviews in pool(language).values())
        hits = add_hits(count_hits(find_mentions(part, Anchors())) for part in texts)
        hits = hits.filter(pl.max_horizontal(SIDES) >= FEWEST_HITS, language=language)
        hits.drop("language").sort("phrase").write_csv(hits_path(language), separator="\t")
        print(language, len(hits))


if __name__ == "__main__":
    main()
