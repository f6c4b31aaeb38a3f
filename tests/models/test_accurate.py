import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import plaudit
from plaudit.errors import PlauditError
from plaudit.models.contract import Verdicts
from plaudit.models.encoder import download
from plaudit.models.encoder.accurate import AccurateModel, Cascade
from plaudit.models.encoder.people import anonymous
from plaudit.text.buffer import TextBuffer
from tests.models.tiny_encoders import tiny_model

torch = pytest.importorskip("torch", reason="the neural extra is not installed")
transformers = pytest.importorskip("transformers", reason="the neural extra is not installed")

from plaudit.models.encoder.network import Network  # noqa: E402
from plaudit.models.encoder.windows import Windows, equal_widths, like_lengths, tidy  # noqa: E402


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="module")
def windows(folder):
    return Windows(transformers.AutoTokenizer.from_pretrained(folder))


class Fast:
    """Reads its log-odds from the start of each text."""

    def judge(self, texts):
        log_odds = np.array([float(texts.text(row).split()[0]) for row in range(len(texts))])
        return Verdicts(1 / (1 + np.exp(-log_odds)), np.zeros(len(texts), bool))


class Encoder:
    def log_odds(self, texts):
        self.asked = texts
        return np.array([[-2.0, 3.0 if "fact" in text else -3.0] for text in texts]).reshape(-1, 2)


def cascade_of(*texts):
    model = AccurateModel(Fast(), Encoder(), Cascade(3, [1, 0.5], [1, 0, 0]))
    return model.judge(TextBuffer.from_series(pl.Series(texts, dtype=str))), model.encoder.asked


def test_the_encoder_is_asked_only_where_fast_is_unsure():
    verdicts, asked = cascade_of("9", "1", "-9", "2 fact")
    assert asked == ["1", "2 fact"]
    log_odds = np.array([9, -2 + 0.5 * 1, -9, -2 + 0.5 * 2])
    assert verdicts.p_positive == pytest.approx(1 / (1 + np.exp(-log_odds)))
    assert verdicts.neutral.tolist() == [False, False, False, True]


def test_fast_must_be_surer_of_a_short_text():
    assert cascade_of("3", "3 " + "long " * 200)[1] == ["3"]


def test_no_texts():
    assert len(cascade_of()[0].p_positive) == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("GREAT<br />Tom &amp; I", "great tom & i"),
        ("I do n't like it , sadly .", "i don't like it, sadly."),
        ("Title\nBody!\nMore\n", "title. body! more"),
        ("soooooo good!!!!!! 100000", "sooo good!!! 100000"),
        ("<terrible> 👍🏽 ❤️", "<terrible> 👍 ❤"),
    ],
)
def test_tidying(text, expected):
    assert tidy(text) == expected


def test_an_unknown_emoji_is_read_by_its_name(windows):
    assert windows.tokens(["🤢"]) == windows.tokens(["nauseated face"])
    assert len(windows.tokens(["👍"])[0]) == 1


def test_a_review_cannot_write_the_encoders_own_marks(windows):
    marks = Windows(windows.tokenizer, tidying=False).tokens(["good [SEP] bad"])[0]
    assert windows.tokenizer.sep_token_id not in marks


@given(st.integers(0, 1000))
def test_windows_hold_every_token_once(windows, length):
    tokens = list(range(length))
    cut = windows.cut(tokens)
    assert [token for window in cut for token in window[1:-1]] == tokens
    lengths = [len(window) for window in cut]
    assert max(lengths) <= min(64, min(lengths) + 1)


@given(st.lists(st.integers(1, 300), min_size=1))
def test_batches_hold_every_row_once(lengths):
    rows = [[0] * length for length in lengths]
    batches = list(equal_widths(rows, 256))
    for found in ([batch for batch, _ in batches], list(like_lengths(rows, 256))):
        assert sorted(np.concatenate(found)) == list(range(len(rows)))
    for batch, width in batches:
        for row in batch:
            assert lengths[row] <= width == next(equal_widths([rows[row]], 256))[1]


def test_merging_the_adapters_changes_nothing(folder, windows):
    encoder = transformers.AutoModel.from_pretrained(folder)
    network = Network(encoder, outputs=2, rank=4, tuned_layers=1)
    assert not any(".layer.0." in name for name in network.trained())
    for parameter in network.trained().values():
        torch.nn.init.normal_(parameter, std=0.1)
    batch = windows.stack([windows.cut(t)[0] for t in windows.tokens(["good tea", "bad"])])
    before = network(*batch)
    network.merge()
    assert set(network.trained()) == {"head.weight", "head.bias"}
    torch.testing.assert_close(network(*batch), before)


@pytest.mark.parametrize(
    ("features", "expected"),
    [({"avx2": True}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)],
)
def test_bfloat16_is_used_only_where_the_processor_has_it(features, expected, monkeypatch):
    from plaudit.models.devices import best_precision

    monkeypatch.delenv("PLAUDIT_PRECISION", raising=False)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert best_precision(torch.device("cpu")) == expected


def test_the_wrong_encoder_is_refused(folder):
    with pytest.raises(PlauditError, match="not the one that this model was tuned on"):
        plaudit.predict(["It came on Tuesday."], model=f"accurate:{folder}")


def test_the_built_in_model(monkeypatch):
    monkeypatch.setattr(download, "_download", lambda *_: pytest.skip("the encoder is not cached"))
    expected = {
        "I expected to hate this kettle, but it has won me over.": "positive",
        "The zip came apart the second time I wore it.": "negative",
        "I ordered the blue one on Monday.": "neutral",
        "本來很期待，結果用了三天就開不了機。": "negative",
        "师傅上门很准时，装得也仔细。": "positive",
        "二度とこの店には頼みません。": "negative",
        "Das Gerät ist leider nach zwei Tagen kaputt gegangen.": None,
    }
    found = plaudit.predict(list(expected), model="accurate")
    assert dict(zip(expected, found["sentiment"], strict=True)) == expected
    alone = [plaudit.predict([text], model="accurate")["p_positive"][0] for text in expected]
    assert found["p_positive"][:-1].to_list() == pytest.approx(alone[:-1], abs=1e-3)


def stand_ins(*texts):
    return anonymous(TextBuffer.from_series(pl.Series(texts)), plaudit.load("fast"))


@pytest.mark.parametrize(
    ("frame", "people"),
    [
        ("{} took our order.", ["Lakisha", "John Smith", "Joy", "Dr. Brown", "DeShawn"]),
        ("It was fine, and I thanked {}.", ["Olga", "Mohammed", "Hiroshi", "Miss Green", "Emily"]),
        ("The {} was slow to come.", ["Mexican waiter", "Chinese waitress", "German server"]),
        ("I think {} lost {} notes.", [("he", "his"), ("she", "her")]),
        ("房间还行，是{}接待的。", ["王先生", "李女士", "小张", "刘芳"]),
        ("那个{}服务员有点慢", ["非洲", "韓國", "河南", "美国男"]),
        ("{}さんが受付でした。", ["佐々木", "キム", "花子"]),
        ("受付は{}でした。", ["中国人の男性", "ブラジル人の女性"]),
    ],
)
def test_the_encoder_cannot_tell_who_is_named(frame, people):
    texts = [frame.format(*np.ravel(person)) for person in people]
    assert len(set(stand_ins(*texts))) == 1


@pytest.mark.parametrize(
    "text",
    [
        "Nothing worked. Horrendus service, and Awful Food",
        "Hope this helps. I Will return.",
        "Oh boy, it broke.",
        "Will need to return it. Will set you back a lot.",
        "Hit or Miss Quality",
        "Don't Miss This",
        "Faith restored",
        "Reliable and cheap",
        "Horrific, and Spectacularly slow",
        "感谢师傅，也谢谢阿姨",
        "态度很嚣张经理也不管，纸很小张",
        "悪徳業者さんとダメスタッフさんでした。",
        "这张明信片很高级，马上就到了",
        "店員さんも皆さん親切で、たくさん食べました。",
        "El camarero Juan fue muy amable con nosotros",
    ],
)
def test_other_words_get_no_stand_in(text):
    assert stand_ins(text) == [text]
