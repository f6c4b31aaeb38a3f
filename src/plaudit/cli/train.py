"""`plaudit train`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from plaudit.cli.console import announce, say, with_progress
from plaudit.cli.parameters import Files, Reading
from plaudit.errors import PlauditError
from plaudit.io.escaping import plain


def train(
    *files: Files,
    output: Annotated[Path, Parameter(alias="-o")],
    method: str | None = None,
    lexicon: Annotated[list[Path] | None, Parameter(json_list=False)] = None,
    reading: Reading = None,
) -> None:
    """Train a model on your own reviews, and see whether it beats the built-in one.

    Parameters
    ----------
    output
        The model file to write, such as shop.plaudit. Other commands take it as --model.
    method
        adapted (the default), nbsvm, maxent, multinomial-nb, bernoulli-nb, embedding-mean, cnn,
        lstm, transformer or random; or, with no labels needed, lexicon, rules or pmi. Options
        follow colons, as in maxent:ngrams=1:select=2000.
    lexicon
        Your own positive and negative words, for lexicon and rules: a file or a folder. Repeat
        it for two files.
    """
    from plaudit.evaluation.held_out import check, train_and_check
    from plaudit.io.atomic import check_output
    from plaudit.io.reading import open_reviews
    from plaudit.models.methods import make_method
    from plaudit.models.training import read_examples, read_texts

    settings = {"lexicon": tuple(lexicon)} if lexicon else {}
    model = make_method(method or ("lexicon" if lexicon else "adapted"), **settings)
    source = open_reviews(files, reading) if files or model.needs_labels else None
    check_output(output, inputs=[*(source.paths if source else ()), *model.input_files()])
    held_out = None
    if source is None:
        model.fit([])
    elif model.needs_labels:
        announce(source)
        examples = read_examples(with_progress(source.batches(), "Reading"), source)
        say(f"{examples.counts}\nTraining {model.name}.")
        model, held_out, learned = train_and_check(model, examples)
        say(f"It learned from {learned:,} reviews.")
    else:
        announce(source)
        model.fit(read_texts(with_progress(source.batches(), "Reading")))
        try:
            examples = read_examples(source.batches(), source)
        except PlauditError:
            say(f"{model.name} needs no labels, but there are too few to measure it on.")
        else:
            say(examples.counts)
            held_out = check(model, examples)
    model.save(output)
    if held_out:
        print(plain(held_out), flush=True)
    say(f"Wrote {output}. Use it with --model {output}")
