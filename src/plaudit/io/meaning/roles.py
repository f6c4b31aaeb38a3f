"""How well each column suits each role, by its header and by what its cells look like.

A score of zero rules a column out. Scores only rank the columns of one table.
"""

import math
import re
from itertools import islice

import polars as pl

from plaudit.io.columns import as_text
from plaudit.io.meaning.cells import shape
from plaudit.io.meaning.dates import possible_orders, read_dates
from plaudit.io.meaning.headers import Header, read_header
from plaudit.io.meaning.labels import is_polar, parse_label
from plaudit.io.meaning.sampling import SAMPLE_CELLS, Column
from plaudit.io.meaning.stars import parse_rating
from plaudit.io.meaning.text import own_words
from plaudit.io.meaning.vocabulary import fold, words

# A column with one of these in its header is about something other than the review.
_BESIDE = ("reply", "id", "link", "count", "other")
_PARTS = ("liked", "disliked", "followup")
#: The most that a column can score by its cells, under a header that says nothing.
BEST_UNNAMED = {"text": 5.6, "stars": 1.5, "date": 4.2}
_GLANCE_CELLS = 8
_STATED_SCALE = re.compile(r"\([01] ?(?:[-–~〜]|to) ?(?:5|7|10)\)")
_CLASS_NUMBERS = (-1, 0, 1, 2, 4)


def text_promise(name: str) -> float:
    """How strongly a header alone suggests review text: 4 for "review text", 0 for never."""
    return _promise(read_header(name))


def _promise(header: Header) -> float:
    if header.is_question:
        return 2 + 0.5 * header.has("text", "prose", "review", *_PARTS)
    if header.has("reply", "id", "link", "count", "date", "title", "name", "aggregate"):
        return 0
    if header.has("other"):
        return 2.5 * header.ends_with("text", "review")  # "Location comment", not "comment type".
    if header.ends_with("person", "author", "product", "product_code"):
        return 0
    if header.has("response"):
        return 0 if header.has("product", "review") else 1.5
    doubt = min(1, 0.4 * header.unknown_words) + 1.2 * header.has("stars", "label")
    if header.has("text", "review"):
        return 3.4 + 0.6 * header.has("text") + 0.4 * header.has("review") - doubt
    if header.has(*_PARTS):
        return 2.5 - doubt
    if header.has("prose"):
        return 0 if header.has("product", "product_code", "author") else 2 - doubt / 2
    return 0 if header.senses else 1


def only_text(columns: list[Column]) -> Column | None:
    """The column that `text_score` would choose, if the headers and types leave no other."""
    promises = ((column, _promise(column.header)) for column in columns)
    possible = [(c, p) for c, p in promises if p > 3 or (p and not c.is_figures)]
    if len(possible) != 1 or any(column.header.has(*_PARTS) for column in columns):
        return None
    column, promise = possible[0]
    return column if promise >= 4 or (promise >= 2.5 and column.wordiness >= 0.3) else None


def text_score(column: Column, most_variety: int) -> float:
    promise = _promise(column.header)
    if not promise or not column.cells:
        return promise / 2 if promise > 3 else 0
    if column.wordiness < 0.3:
        return 0.1 * (promise >= 4)
    variety = column.variety / most_variety
    is_prose = column.mean_words >= 2 and (
        variety >= 0.5 or column.mean_words >= 5 or column.variety == len(column.cells)
    )
    sentences = column.sentences
    if promise < 2.5 and not is_prose and sentences < 0.3:
        return 0
    if (
        promise <= 1
        and sentences < 0.2
        and column.mean_words < 3
        and not column.header.is_anonymous
    ):
        return 0  # Names of people or places.
    is_choice = column.verdicts > 0.8
    looks = 0.6 * math.log(1 + min(column.mean_words, 30)) + 1.5 * variety + sentences / 2
    looks += 2 * (column.name == "text") - 3 * column.courtesies
    return max(0.2, promise + looks + column.filled / 2) * (0.2 if is_choice else 1)


def is_part(column: Column) -> bool:
    """Whether it holds one side of a review: what was liked or disliked, or a later addition."""
    if not column.header.has(*_PARTS) or not _promise(column.header):
        return False
    is_free = column.variety > len(column.cells) / 3 or not column.header.is_question
    is_words = not column.cells or (column.wordiness > 0.5 and column.verdicts < 0.8)
    return is_words and is_free


def title_score(column: Column, text: Column) -> float:
    header = column.header
    if header.is_anonymous and text.header.is_anonymous and text.mean_words > column.mean_words:
        is_varied = column.variety > 0.6 * text.variety and column.mean_words > 2
        is_varied = is_varied and column.verdicts < 0.8
        return float(column.wordiness > 0.8 and is_varied and column.position + 1 == text.position)
    if not header.has("title") or header.has(*_BESIDE, "author", "person", "date", "stars"):
        return 0
    if header.has("review", "text"):
        return 3
    if header.has("product", "product_code") or header.is_question or _repeats(column, text):
        return 0
    return 2 - min(1.5, header.unknown_words) + column.filled / 2


def product_score(column: Column, text: Column) -> float:
    header = column.header
    if not column.is_named:
        return 0
    if header.has("reply") and header.ends_with("name"):
        return 0.5  # The seller's name.
    if header.is_question:
        return float(header.has("which") and header.has("product") and _repeats(column, text))
    ruled_out = ("link", "count", "other", "date", "stars", "label", "prose", "response", "text")
    if header.has(*ruled_out, "reply", "author", "person", "aggregate", *_PARTS):
        return 0
    if header.ends_with("review") or (header.has("review") and header.has("title", "id")):
        return 0
    if header.unknown_words and column.wordiness > 0.5 and column.verdicts > 0.8:
        return 0  # "Item as described": yes or no.
    is_words = 0.3 * column.wordiness + (0 if column.cells else -1.4)
    if header.has("product"):
        base = 1.5 if header.has("id") else 3 if header.has("name", "title") else 2.5
        return max(0, base + is_words - 0.6 * min(2, header.unknown_words))
    if header.has("product_code"):
        return max(0, 1.4 + is_words - header.unknown_words / 2)
    is_name = header.has("name", "title") and not header.has("id") and header.unknown_words <= 1
    return 2.0 if is_name and _repeats(column, text) else 0


def date_score(column: Column) -> float:
    header = column.header
    is_named = header.has("date", "posted", "other_event") and not header.is_question
    if header.has("reply", "followup", "link", "id", "other") and not header.is_question:
        return 0
    if header.has("response") and header.has("product", "review"):
        return 0
    if not column.cells:
        return 0.2 * (header.senses == ("date",) and header.is_familiar)
    is_spelled = column.share(lambda cell: shape(cell) == "date") > 0.5
    # A number is a date only if its header says so, or if it is as long as an epoch time.
    is_long = column.share(lambda cell: len(cell) >= 10) > 0.5
    if not (is_spelled or header.has("date") or (is_long and (is_named or header.is_anonymous))):
        return 0
    if not is_spelled and header.is_question:
        return 0
    orders = possible_orders(column.cells)
    dates = read_dates(column.sample, orders[:1])
    readable = 1 - dates.null_count() / len(dates)
    if not is_spelled and readable > 0.5:
        if not header.has("date") and dates.n_unique() == 1:
            return 0
    elif not is_spelled:
        return 0.1 * (header.has("date") and header.is_familiar and column.wordiness > 0.5)
    score = 3.0 + 2 * header.has("date") + header.has("posted", "review", "text")
    score += 0.3 * header.has("review") + 0.2 * is_spelled
    score -= 2.5 * header.has("other_event", "product", "person") + 1.5 * header.has("response")
    score -= 0.5 * min(2, header.unknown_words) + 0.5 * (len(orders) > 1)
    return score * readable + column.filled - 0.8 * bool((dates.dt.day() == 1).all())


def stars_score(column: Column) -> float:
    header = column.header
    is_beside = header.has("id", "link", "other", "date") or header.ends_with("author", "reply")
    if header.has("count") or (is_beside and not header.is_question):
        return 0
    if not column.cells:
        return 0.3 * (header.senses == ("stars",) and header.is_familiar)
    forms = [rating.form if (rating := parse_rating(cell)) else None for cell in column.cells]
    firm = sum(form not in (None, "loose") for form in forms) / len(forms)
    if header.has("stars", "nps") and (firm > 0.5 or forms.count(None) < 0.2 * len(forms)):
        if header.is_question:
            return 2 + 0.5 * (header.senses.count("stars") > 1 or header.has("label"))
        score = 4 + 0.5 * header.has("review", "text") + 0.2 * (header.senses.count("stars") - 1)
        score -= 0.7 * min(2, header.unknown_words) + 0.6 * header.has("product", "reply")
        return (
            score
            - 1.2 * header.has("aggregate", "label")
            + column.filled / 2
            - len(column.name) / 1000
        )
    if firm <= 0.7 or header.has("product", "product_code", "person", "aggregate"):
        return 0
    if header.ends_with("review", "label") or (header.is_question and header.has("label")):
        return 2 + 0.2 * header.is_familiar
    if _STATED_SCALE.search(fold(column.heading)) or fold(column.name) in words("marks"):
        return 1.8
    if forms.count("marked") + forms.count("word") > 0.7 * len(forms):
        return 1.5
    return 0 if header.senses or header.is_question or _counts_rows(column) else 1


def label_score(column: Column) -> float:
    header = column.header
    if header.has("count") or (
        not header.is_question and header.has("reply", "id", "link", "date")
    ):
        return 0
    if not column.is_named and not _starts_with_a_label(column):
        return 0
    is_named = header.has("label", "approval") or header.senses == ("liked",)
    if not column.cells:
        return 0.3 * (header.senses == ("label",) and header.is_familiar)
    if column.share(lambda cell: parse_label(cell) is not None) <= 0.7:
        return 0
    is_verdict = header.has("label") and column.share(is_polar) > 0.4  # "Sentiment category"
    if header.has("other") and not header.has("review") and not is_verdict:
        return 0
    doubt = 0.5 * min(2, header.unknown_words) + header.has("stars") * is_named
    if is_named:
        return 4 - doubt
    if header.has("stars"):
        return 3 - doubt
    if column.share(is_polar) > 0.4:
        return 2 + header.has("review")
    is_number = column.share(lambda cell: isinstance(parse_label(cell), float)) > 0.7
    return float(header.is_anonymous and is_number and not _counts_rows(column))


def _starts_with_a_label(column: Column) -> bool:
    """A glance, which spares sampling each column of a wide table."""
    values = column.values.drop_nulls() if column.values.has_nulls() else column.values
    if values.dtype.is_temporal():
        return False
    labels = [parse_label(str(cell)) for cell in values.slice(0, _GLANCE_CELLS).to_list()]
    return sum(isinstance(x, str) or x in _CLASS_NUMBERS for x in labels) >= len(labels) / 4


def may_count_votes(column: Column) -> bool:
    """Beside a rating, numbers under "thumbs up" are other readers' votes."""
    return column.header.has("approval") and column.share(lambda cell: cell.isdigit()) > 0.5


def stated_top(column: Column) -> str | None:
    """The best rating, if that is what the column repeats, as `bestRating` does."""
    is_named = column.header.has("stars") and any(w in fold(column.name) for w in words("tops"))
    return column.cells[0] if is_named and column.variety == 1 else None


def is_within(part: Column, whole: Column) -> bool:
    """Whether each review already holds its part, as in a file that plaudit converted."""
    pairs = zip(own_words(part.values, is_answer=True), as_text(whole.values), strict=True)
    found = [piece in (text or "") for piece, text in islice(pairs, SAMPLE_CELLS) if piece]
    return bool(found) and all(found)


def _repeats(column: Column, text: Column) -> bool:
    """Whether many different reviews share each value, as they share a product."""
    is_full = len(column.cells) >= 0.8 * len(text.cells)
    return is_full and 0 < column.variety <= 0.35 * text.variety and column.wordiness > 0.5


def _counts_rows(column: Column) -> bool:
    numbers = as_text(column.values.head(10)).cast(pl.Float64, strict=False)
    return not column.name or (
        len(numbers) > 2 and numbers[0] in (0, 1) and bool((numbers.diff() == 1).all())
    )
