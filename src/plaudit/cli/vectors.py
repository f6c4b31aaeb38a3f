"""`plaudit vectors`."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from plaudit.cli.console import announce, say
from plaudit.cli.parameters import Files, Reading
from plaudit.errors import PlauditError


@dataclass(frozen=True, kw_only=True)
class Training:
    """Those settings of word2vec that were given.

    Parameters
    ----------
    segmentation
        What a word of Chinese or Japanese is. By default, a character.
    dimensions
        The numbers in each vector. By default, 100.
    algorithm
        By default skip-gram, which is the slower and the better on rare words.
    window
        How many words on either side are a word's context. By default, 5.
    epochs
        By default from 3 to 20: the less text, the more.
    threads
        By default 1. More are faster, but give other vectors each time.
    random_state
        The seed.
    """

    segmentation: Literal["characters", "words", "juman"] | None = None
    dimensions: int | None = None
    algorithm: Literal["skip-gram", "cbow"] | None = None
    window: int | None = None
    epochs: int | None = None
    threads: int | None = None
    random_state: Annotated[int | None, Parameter(name="--seed")] = None


def vectors(
    *files: Files,
    output: Annotated[Path, Parameter(alias="-o")],
    model: Path | None = None,
    training: Annotated[Training | None, Parameter(name="*", group="Training")] = None,
    reading: Reading = None,
) -> None:
    """Train word2vec vectors on reviews, or export those of a saved model.

    Parameters
    ----------
    output
        A .bin file for word2vec's binary format, or a .txt or .vec file for its text format.
    model
        A saved cnn, lstm or embedding-mean model whose vectors to export, in place of FILE.
    """
    from plaudit.io.atomic import check_output
    from plaudit.io.reading import open_reviews
    from plaudit.models.loading import load
    from plaudit.models.neural.vectors import is_binary_name
    from plaudit.models.neural.word2vec import Word2Vec

    is_binary_name(output)
    settings = {k: v for k, v in asdict(training or Training()).items() if v is not None}
    if not model:
        word2vec, source = Word2Vec(**settings), open_reviews(files, reading)
        check_output(output, inputs=source.paths)
        announce(source)
        found = word2vec.read(source.batches())
    elif files or settings:
        raise PlauditError("--model exports vectors as they are. Give it no FILE and no settings.")
    else:
        check_output(output, inputs=[model])
        loaded = load(model)
        if not hasattr(loaded, "word_vectors"):
            raise PlauditError(
                f"{model} has no word vectors. Give a cnn, lstm or embedding-mean model."
            )
        found = loaded.word_vectors()
    found.save(output)
    say(f"Wrote {len(found):,} vectors of {found.matrix.shape[1]} dimensions to {output}.")
