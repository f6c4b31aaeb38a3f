"""Randomly initialised transformers, small enough to build in a test."""

import re
import string

import pytest

TEXTS = ["good great bad awful lamp tea app bed film shoe pan car soup bus 太差了👍"]


def tiny_model(folder, *, texts=TEXTS, labels=None, seed=0):
    """Write a BERT that knows the words of `texts`, with a classifier if given `labels`."""
    torch = pytest.importorskip("torch", reason="the neural extra is not installed")
    transformers = pytest.importorskip("transformers", reason="the neural extra is not installed")

    text = " ".join(texts).lower()
    characters = sorted(set(text + string.ascii_lowercase + ".,!") - {" "})
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *re.findall("[a-z]+", text)]
    pieces += characters + [f"##{character}" for character in characters]
    vocabulary = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = transformers.BertTokenizer(vocabulary, strip_accents=False, model_max_length=64)
    tokenizer.save_pretrained(folder)

    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=64,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        initializer_range=0.1,
        id2label=dict(enumerate(labels or "ab")),
    )
    torch.manual_seed(seed)
    kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
    model = kind(config)
    # Words outweigh positions, as in a trained encoder, so that a few steps are enough to learn.
    model.get_input_embeddings().weight.data *= 10
    model.save_pretrained(folder)
    return folder
