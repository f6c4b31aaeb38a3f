"""The speed of `accurate` beside nlptown's classifier of reviews in the transformers pipeline.

    python -m benchmarks.transformers

Loading is left out. The pipeline gets the better of two ways to call it: a review at a time, or in
batches sorted by length. For accuracy, run `benchmarks.quality` with `accurate` or `hf:NAME`.
"""

from transformers import pipeline

import plaudit
from benchmarks.measuring import show, timed
from benchmarks.samples import SAMPLE_SETS, sample
from plaudit.models.encoder.download import model_folder

PEER = "nlptown/bert-base-multilingual-uncased-sentiment"
REVIEWS_PER_SET = 64


def main() -> None:
    peer = pipeline("text-classification", str(model_folder(PEER)), truncation=True, max_length=512)
    peer("Warming up")
    plaudit.predict(["It came on Tuesday."], model="accurate")

    seconds = {}
    for name in SAMPLE_SETS:
        texts = sample(name)["text"].sample(REVIEWS_PER_SET, seed=0).to_list()
        ours = timed(plaudit.predict, texts, model="accurate", runs=2)[1]
        singly, batched = (
            timed(peer, texts)[1],
            timed(peer, sorted(texts, key=len), batch_size=8)[1],
        )
        seconds[name] = ours, min(singly, batched)
    seconds["all"] = [
        sum(times) / len(SAMPLE_SETS) for times in zip(*seconds.values(), strict=True)
    ]
    show(
        [
            {
                "reviews a second": name,
                "accurate": REVIEWS_PER_SET / ours,
                "nlptown": REVIEWS_PER_SET / theirs,
                "ratio": theirs / ours,
            }
            for name, (ours, theirs) in seconds.items()
        ]
    )


if __name__ == "__main__":
    main()
