"""Rebuild the English part-of-speech tagger from MASC (Nancy Ide, American National Corpus)."""

from plaudit.text.en.segmenter import TAGGER_PATH
from plaudit.text.hmm import HmmTagger
from training.corpora import CORPORA

Sentence = list[tuple[str, str]]

# MASC's files spell some punctuation tags in several ways, and hold a few slips.
SAME_TAGS = dict.fromkeys(["-", "...", ";", "--", "/", "*"], ":") | {"LRB": "(", "LS": "CD"}
SAME_TAGS |= dict.fromkeys(["``", '"', "'"], "''") | dict.fromkeys("#$", "SYM")
SAME_TAGS |= {"PP": "PRP", "PRN": "PRP", "UH`": "UH", "VBG|NN": "NN", "one-time": "JJ"}

# Model-written: how reviews spell and use some words that MASC lacks or uses otherwise.
REVIEW_USAGE = {
    "MD": "dont doesnt didnt cant wont couldnt wouldnt shouldnt cannot",
    "VBZ": "isnt hasnt works sucks rocks crashes freezes lags drains fits lasts leaks tastes",
    "VBD": "wasnt werent",
    "VBP": "arent havent love hate recommend",
    "PRP": "im ive u",
    "RB": "super def kinda soo sooo pls plz",
    "NN": "app wifi wi-fi login setup decor remote checkout check-in bluetooth widget download "
    "upload update upgrade refund install ui ad taco burrito sushi salsa deductible speaker",
    "JJ": "awesome amazing yummy tasty delish bland soggy comfy pricey laggy buggy glitchy flimsy "
    "sturdy crispy overpriced overcooked undercooked user-friendly ok okay meh annoying "
    "disappointing frustrating confusing boring outstanding relaxing welcoming accommodating "
    "inviting refreshing outdated dated cramped fast prompt attentive spicy fun",
}
USAGE_WEIGHT = 30


def masc_sentences() -> list[Sentence]:
    sentences = []
    for path in sorted((CORPORA / "raw" / "masc_tagged").glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            pairs = (token.rpartition("_")[::2] for token in line.split())
            sentences.append([(word, SAME_TAGS.get(tag, tag)) for word, tag in pairs if word])
    return [sentence for sentence in sentences if sentence]


def main() -> None:
    words = [(word, tag) for tag, listed in REVIEW_USAGE.items() for word in listed.split()]
    HmmTagger.train(masc_sentences() + USAGE_WEIGHT * [words]).save(TAGGER_PATH)


if __name__ == "__main__":
    main()
