import plaudit

LIKED = ["great", "excellent", "superb", "wonderful", "fantastic"]
PRAISE = [f"The battery is {word}, says buyer {number}." for word in LIKED for number in range(8)]


def topic(texts, name):
    return next(found for found in plaudit.report(texts).findings.topics if found.name == name)


def test_a_term_that_one_of_many_reviews_uses_is_not_listed():
    odd = ["The dec17 battery is great."]
    assert topic(PRAISE + odd, "battery").terms == ["battery"]
    assert topic(PRAISE[:2] + odd, "battery").terms == ["battery", "dec17 battery"]


def test_a_japanese_statement_is_listed_in_dictionary_form():
    texts = ["とても使いやすかったです", "使いやすくて良い", "本当に使いやすいです"]
    assert topic(texts, "使いやすさ").terms == ["使いやすい"]


def test_an_outnumbered_side_is_quoted_only_where_it_is_plain():
    vague = [f"I was furious and left it in the battery {n} times." for n in range(4)]
    found = topic([*PRAISE, *vague, "The battery is absolutely terrible."], "battery")
    assert [quote.text for quote in found.complaints.quotes] == [
        "The battery is absolutely terrible"
    ]


def test_one_quote_does_not_serve_two_topics_that_have_others():
    texts = [
        "Excellent battery and excellent screen.",
        "The battery is simply superb.",
        "The screen is really beautiful.",
    ]
    quotes = plaudit.report(texts).quotes["text"]
    assert len(quotes) == quotes.n_unique() == 3


def test_a_quote_that_repeats_itself_gives_way():
    texts = ["物流太慢物流太慢物流太慢物流太慢物流太慢", "这物流也太差劲了"]
    assert topic(texts, "物流").quotes == texts[1:]


def test_phrases_that_differ_only_in_their_endings_are_listed_once():
    said = ["It crashes", "It crashes", "It crashed", "It freezes"]
    texts = [f"{words}, says buyer {number}." for number, words in enumerate(said * 3)]
    assert topic(texts, "crashes").complaints.phrases == ["crashes", "freezes"]


def test_a_word_that_only_describes_is_not_listed_as_a_complaint():
    passing = [f"I hate this. I put it in the large box on day {n}." for n in range(4)]
    plain = [f"The box is flimsy, says buyer {n}." for n in range(4)]
    assert topic(passing + plain, "box").complaints.phrases == ["flimsy"]
