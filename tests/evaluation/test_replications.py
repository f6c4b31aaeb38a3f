from benchmarks.replications import hu_liu
from benchmarks.replications.figures import Figure


def test_a_figure_says_whether_it_met_its_target():
    assert Figure("pmi", 73.66, "74", 74).as_row() == "| pmi | 73.7 | 74 | 74, missed |"
    assert Figure("cnn", 85, target=85).as_row() == "| cnn | 85.0 |  | 85, met |"


def test_maxent_with_bigrams_beats_the_word_lists_on_hu_and_lius_products(shared):
    figures = {figure.what: figure.ours for figure in hu_liu.run()}
    assert 70 < figures["lexicon"] < 78 < figures["maxent, bigrams"]
    assert figures["maxent, bigrams against lexicon"].startswith("+")
