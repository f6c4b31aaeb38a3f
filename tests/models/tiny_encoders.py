"""Randomly initialised transformers, small enough to build in a test."""

import string

import pytest


def tiny_model(folder, *, labels=None, seed=0):
    """Write a BERT that spells out all but a few words, with a classifier if given `labels`."""
    torch = pytest.importorskip("torch", reason="the neural extra is not installed")
    transformers = pytest.importorskip("transformers", reason="the neural extra is not installed")

    characters = [*string.ascii_lowercase, *string.digits, *".,!'好差很太了👍"]
    words = "good great bad awful lamp tea app bed film shoe pan car soup bus".split()  # noqa: SIM905
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *characters]
    pieces += [f"##{character}" for character in characters]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained(folder)

    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=64,
        initializer_range=0.2,
        id2label=dict(enumerate(labels or "ab")),
    )
    torch.manual_seed(seed)
    kind = transformers.BertForSequenceClassification if labels else transformers.BertModel
    kind(config).save_pretrained(folder)
    return folder
