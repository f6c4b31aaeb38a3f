"""Which listed topic each word belongs to in the file at hand, where it has several senses."""

from collections import defaultdict
from collections.abc import Mapping

from plaudit.topics.lists import Meaning, meanings, product_keys, senses

# How many uses the lists' say-so is worth, against those in the sample.
PRIOR_USES = 2
# A doubtful word joins a topic whose plain words are in this many reviews for each of its own.
LEAST_SUPPORT = 0.3
# Reviews are of one kind of product if they name it this often, and more than all other kinds.
KIND_SHARE = 0.1
# Fewer reviews may well fail to name what they are of.
FEWEST_TO_RULE_OUT = 20


def choose_meanings(reviews: Mapping[str, set[int]], language: str) -> dict[str, Meaning]:
    """Each listed key that has a topic here, given the `reviews` that have each key as a term.

    Of several topics, a key takes the one whose plain words it is said with most.
    """
    listed = meanings(language)
    support: dict[str, set[int]] = defaultdict(set)
    for key in reviews.keys() & listed.keys():
        if len(listed[key]) == 1 and not listed[key][0].is_doubtful:
            support[listed[key][0].label] |= reviews[key]

    chosen = {key: options[0] for key, options in listed.items() if key not in reviews}
    for key in reviews.keys() & listed.keys():
        least = LEAST_SUPPORT * len(reviews[key]) - PRIOR_USES
        if options := [
            m for m in listed[key] if not m.is_doubtful or len(support[m.label]) >= least
        ]:
            chosen[key] = max(options, key=lambda m: len(reviews[key] & support[m.label]))
    return chosen


def choose_senses(uses: Mapping[str, int], language: str, review_count: int) -> dict[str, str]:
    """The keys whose sense follows from the kind of product, given the `uses` of each key.

    An app's "screen" is a part of its interface, and "sheets" are a bed only in a place to stay.
    """
    signs, changes = senses(language)
    every_sign = {*product_keys(language), *(key for keys in signs.values() for key in keys)}
    least = KIND_SHARE * review_count
    most = sum(uses.get(key, 0) for key in every_sign) / 2
    named = {kind: sum(uses.get(key, 0) for key in keys) for kind, keys in signs.items()}
    kinds = [kind for kind in named if named[kind] > max(least, most)]
    if review_count >= FEWEST_TO_RULE_OUT:
        kinds = [f"not {kind}" for kind in named if named[kind] <= least] + kinds
    return {key: sense for kind in kinds for key, sense in changes.get(kind, {}).items()}
