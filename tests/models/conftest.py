import itertools
import random

import pytest

PARTS = {
    "en": (
        "The {} is truly {}.",
        ["battery", "screen", "handle", "delivery", "lid", "cable"],
        ["terrible", "awful", "poor", "horrible", "useless"],
        ["excellent", "great", "wonderful", "perfect", "amazing"],
    ),
    "zh": (
        "{}非常{}。",
        ["质量", "服务", "味道", "包装", "房间", "环境"],
        ["差", "糟糕", "差劲", "失望", "恶心"],
        ["好", "棒", "满意", "不错", "完美"],
    ),
    "ja": (
        "{}がとても{}です。",
        ["部屋", "料理", "対応", "音質", "画面", "風呂"],
        ["悪い", "残念", "ひどい", "汚い", "不便"],
        ["良い", "快適", "素晴らしい", "便利", "綺麗"],
    ),
}


@pytest.fixture(scope="session")
def toy_reviews():
    """180 plain reviews in three languages, shuffled, and their labels."""
    rows = [
        (frame.format(thing, opinion), label)
        for frame, things, *opinions in PARTS.values()
        for label in (0, 1)
        for thing, opinion in itertools.product(things, opinions[label])
    ]
    random.Random(0).shuffle(rows)
    return [text for text, _ in rows], [label for _, label in rows]
