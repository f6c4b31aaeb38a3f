import gzip
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import plaudit
from plaudit import PlauditError, WordVectors
from plaudit.cli.app import main
from plaudit.models import NBSVM, EmbeddingMean

gensim = pytest.importorskip("gensim", reason="the neural extra is not installed")

TEXTS = ["Great screen, don't wait!", "屏幕很好", "画面がきれい", "Awful screen\n:( 😡"] * 5


@pytest.fixture(scope="module")
def vectors():
    return plaudit.word_vectors(TEXTS, dimensions=8, segmentation="words")


def subjects(count, seed=0):
    """Texts whose words all come from one of two vocabularies."""
    random = np.random.default_rng(seed)
    words = [[f"{kind}{n}x" for n in range(100)] for kind in "ab"]
    return [" ".join(random.choice(words[row % 2], 12)) for row in range(count)]


@pytest.mark.parametrize("algorithm", ["skip-gram", "cbow"])
def test_words_that_keep_company_are_near(algorithm):
    learned = plaudit.word_vectors(subjects(400), dimensions=8, algorithm=algorithm)
    nearest = learned.nearest("A7X", 20)["word"]
    assert nearest.str.starts_with("a").all()
    assert "a7x" not in nearest


def test_the_end_of_a_long_text_is_read():
    text = " ".join(sorted(subjects(4000)))
    learned = plaudit.word_vectors([text], dimensions=8, epochs=1)
    # A vector starts with each number within 1/8 of zero.
    assert np.abs(learned["b7x"]).max() > 0.25


def test_a_seed_repeats_its_vectors():
    first, again, other = (
        plaudit.word_vectors(subjects(40), dimensions=8, random_state=seed) for seed in (0, 0, 1)
    )
    assert np.array_equal(first.matrix, again.matrix)
    assert not np.array_equal(first.matrix, other.matrix)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.VEC"])
def test_gensim_and_plaudit_read_back_what_was_saved(vectors, tmp_path, name):
    vectors.save(tmp_path / name)
    theirs = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    ours = WordVectors.load(tmp_path / name)
    assert {"screen", "don't", "屏幕", "画面", "😡"} <= set(theirs.index_to_key)
    assert theirs.index_to_key == ours.words.to_list() == vectors.words.to_list()
    assert np.array_equal(theirs.vectors, vectors.matrix)
    assert np.array_equal(ours.matrix, vectors.matrix)
    assert np.array_equal(ours.hashes, vectors.hashes)


BINARY = b"2 2\ngood " + np.float32([1, -2]).tobytes() + b"\nbad " + np.float32([3, 4]).tobytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("text.bin", b"2 2\ngood 1 -2 \nbad 3 4 \n"),
        ("windows.txt", b"2 2\r\ngood 1.0 -2e0\r\nbad 3 4\r\n"),
        ("glove.txt", b"good 1 -2\nbad 3 4\n"),
        ("repeats.vec", b"4 2\nGood 1 -2\nGood 0 0\ngood 9 9\nbad 3 4\n"),
        ("binary.vec", BINARY),
        ("binary.bin.gz", gzip.compress(BINARY)),
    ],
)
def test_each_format_is_read_whatever_its_name(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = WordVectors.load(tmp_path / name)
    assert [found["good"].tolist(), found["BAD"].tolist()] == [[1, -2], [3, 4]]
    assert "other" not in found


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"text,stars\nGood,5\n",
        b"3 2\ngood 1 2\n",
        b"2 3\ngood 1 2 3\nbad 3 4\n",
        b"2 2\ngood 1 2\nbad nan 3\n",
        b"2 2\ngood nan 2.000\nbad 1.000 3.000\n",
        b"2 3\ngood 1.00000 2.00000\nbad 1.00000 3.00000\n",
        b"1 2\n\xff\xfe 1 2\n",
        b"99999999999 300\n",
        BINARY[:-3],
    ],
)
def test_a_damaged_file_is_refused(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(PlauditError, match="cannot be read as word vectors"):
        WordVectors.load(tmp_path / "v.txt")


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reviews.txt").write_text("\n".join(TEXTS[:3] * 5), "utf-8")
    pl.DataFrame({"review": TEXTS}).write_csv("reviews.csv")


def test_the_command_trains_as_the_library_does(export):
    main(["vectors", "reviews.csv", "-o", "v.bin", "--dimensions", "8", "--seed", "3"])
    expected = plaudit.word_vectors("reviews.csv", dimensions=8, random_state=3)
    assert np.array_equal(WordVectors.load("v.bin").matrix, expected.matrix)


def test_the_command_exports_a_models_vectors(export):
    model = EmbeddingMean(vectors="lstm", dimensions=8).fit(TEXTS, [1, 1, 1, 0] * 5)
    model.save("model.plaudit")
    main(["vectors", "--model", "model.plaudit", "-o", "v.txt"])
    assert np.array_equal(WordVectors.load("v.txt")["awful"], model.word_vectors()["awful"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("reviews.csv -o v.csv", "End its name in .bin"),
        ("reviews.txt -o reviews.txt", "is an input"),
        ("reviews.csv -o v.bin --window 0", "window cannot be 0"),
        ("reviews.csv --model linear.plaudit -o v.bin", "no FILE"),
        ("--model linear.plaudit -o v.bin", "has no word vectors"),
    ],
)
def test_the_command_refuses_mistakes(export, capsys, arguments, message):
    NBSVM().fit(TEXTS, [1, 1, 1, 0] * 5).save("linear.plaudit")
    with pytest.raises(SystemExit, match="2"):
        main(["vectors", *arguments.split()])
    assert message in capsys.readouterr().err
