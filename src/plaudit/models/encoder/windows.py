"""From reviews to batches of token numbers."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

WINDOW = 256
BATCH_TOKENS = 1024

TAG = re.compile(r"</?(?:br|p|div|span|b|i|em|strong|li|ul|a)(?:\s[^<>]{0,300})?/?>")
BARE_LINE_END = re.compile(r"(?<=\w)[ \t]*[\r\n]+(?=\s*\S)")
SPACE_BEFORE_SUFFIX = re.compile(r" (?=[.,!?;]|n't\b|'(?:s|m|d|re|ve|ll)\b)")
LONG_REPEAT = re.compile(r"(\D)\1{3,}")
EMOJI = re.compile("[\u2600-\u2bff\U0001f000-\U0001faff]")
EMOJI_MODIFIER = re.compile("[\ufe0f\u200d\U0001f3fb-\U0001f3ff]")


def tidy(text: str) -> str:
    """Without the differences of markup, case and spacing that say nothing of sentiment."""
    text = TAG.sub(" ", html.unescape(text).lower()).replace("’", "'")
    text = LONG_REPEAT.sub(r"\1\1\1", EMOJI_MODIFIER.sub("", text))
    text = " ".join(BARE_LINE_END.sub(". ", text).split())
    return SPACE_BEFORE_SUFFIX.sub("", text)


class Windows:
    """Cuts texts into stretches that an encoder can read, and stacks them."""

    def __init__(self, tokenizer: Any, size: int = WINDOW, *, tidying: bool = True) -> None:
        self.tokenizer, self.tidying = tokenizer, tidying
        # Encoders differ in the marks that they expect around a text.
        marked = tokenizer("a", return_special_tokens_mask=True)
        ids, special = marked["input_ids"], marked["special_tokens_mask"]
        self.opening = ids[: special.index(0)]
        self.closing = ids[len(ids) - special[::-1].index(0) :]
        self.size = min(size, tokenizer.model_max_length)
        self.room = self.size - len(self.opening + self.closing)

    def _name_if_unknown(self, emoji: re.Match[str]) -> str:
        """An emoji that is newer than the encoder becomes its Unicode name."""
        if self.tokenizer.convert_tokens_to_ids(emoji[0]) != self.tokenizer.unk_token_id:
            return emoji[0]
        return f" {unicodedata.name(emoji[0], '').lower()} "

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        if self.tidying:
            texts = [EMOJI.sub(self._name_if_unknown, tidy(text)) for text in texts]
        options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(list(texts), **options)["input_ids"]

    def cut(self, tokens: list[int]) -> list[list[int]]:
        """Windows of about one length that hold every token once."""
        count = max(1, -(-len(tokens) // self.room))
        edges = [len(tokens) * part // count for part in range(count + 1)]
        return [self.opening + tokens[edges[i] : edges[i + 1]] + self.closing for i in range(count)]

    def ends(self, tokens: list[int], room: int) -> list[int]:
        """One window for training: the opening and the close, where reviewers give verdicts."""
        room = min(room, self.room)
        if len(tokens) > room:
            tokens = tokens[: room // 2] + tokens[-(room // 2) :]
        return self.opening + tokens + self.closing

    def stack(
        self, windows: Sequence[list[int]], width: int = 0
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Padded token numbers, and the mask of those that are real."""
        lengths = torch.tensor([len(window) for window in windows])
        mask = torch.arange(min(width, self.size) or int(lengths.max())) < lengths[:, None]
        ids = torch.full(mask.shape, self.tokenizer.pad_token_id or 0)
        ids[mask] = torch.tensor([token for window in windows for token in window], dtype=ids.dtype)
        return ids, mask


def like_lengths(
    windows: Sequence[list[int]], budget: int = BATCH_TOKENS
) -> Iterator[NDArray[np.intp]]:
    """Batches of row numbers, each within a budget of tokens, that waste little on padding."""
    lengths = np.array([len(window) for window in windows])
    order = np.argsort(-lengths, kind="stable")
    start = 0
    while start < len(order):
        stop = start + max(1, budget // max(1, lengths[order[start]]))
        yield order[start:stop]
        start = stop


def equal_widths(
    windows: Sequence[list[int]], budget: int
) -> Iterator[tuple[NDArray[np.intp], int]]:
    """Batches of row numbers, and the width to pad each to.

    Padding changes how sums round, which shows in bfloat16. So a window's width depends on its
    own length alone, and its score is the same in any company.
    """
    lengths = np.array([len(window) for window in windows])
    steps = np.maximum(4, 2 ** np.frexp(lengths)[1] // 8)
    widths = np.maximum(1, -(-lengths // steps)) * steps
    for width in np.unique(widths).tolist():
        rows = np.flatnonzero(widths == width)
        for batch in np.array_split(rows, min(len(rows), -(-len(rows) * width // budget))):
            yield batch, width
