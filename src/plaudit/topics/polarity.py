"""The sentiment towards each mention, from a model's verdicts on the text around it.

The constants were chosen with the `fast` model, guided by regressions on the model-labelled
sentences and on SemEval-2014's training files, and by the aspect ratings in ja/hotels' pool rows.
"""

from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from plaudit.models.contract import Model, logistic, logit
from plaudit.text.roles import Role
from plaudit.text.words import Words
from plaudit.topics import doubts
from plaudit.topics.mentions import Mentions
from plaudit.topics.parsing import Parsed
from plaudit.topics.scopes import Runs, Scopes, holds_any

Floats = NDArray[np.float64]

MOST_LOG_ODDS = 6.0
# A model spreads its own work over the cores, and need not be safe to call from two threads.
_ONE_AT_A_TIME = Lock()


class Judgements(NamedTuple):
    sides: NDArray[np.int8]  # -1, 0 or 1.
    confidence: Floats
    phrase_agrees: NDArray[np.bool_]


def judge_mentions(
    parsed: Parsed,
    mentions: Mentions,
    scopes: Scopes,
    has_phrase: NDArray[np.bool_],
    judged: Floats,
    model: Model,
) -> Judgements:
    """`judged` holds the log-odds, from wording alone, that each is judged and not just named."""
    words = parsed.words
    texts = words.text_of(scopes.core[0])
    whole = words.offsets[texts], words.offsets[texts + 1]
    asked = scopes.core, scopes.near, scopes.side, scopes.sentence, whole
    (core, near, side, sentence, review), is_neutral = _verdicts(words, asked, model)
    wishes = np.flatnonzero(parsed.roles & Role.WISH.value)
    is_wish = holds_any(scopes.piece, wishes)
    has_contrast = np.subtract(*scopes.sentence) != np.subtract(*scopes.side)

    # Wider text counts for less the plainer the mention's own words are. What lies beyond a "but"
    # is likely to say the opposite.
    own = 0.4 * core * has_phrase + 0.45 * near
    heed = np.exp(-0.25 * np.abs(own))
    in_sentence = own + heed * (0.75 * side - 0.25 * sentence * has_contrast) - 0.8 * is_wish
    log_odds = in_sentence + 0.7 * review.clip(-3, 3) * np.exp(-0.7 * np.abs(own) * has_phrase)
    sides = np.where(log_odds > 0, 1, -1)

    # Kind words in a request say what is missing, and those for another product say nothing.
    is_kind = sides > 0
    asks, is_elsewhere = doubts.find_wishes(words, mentions, scopes.piece, is_kind | is_wish)
    is_request, is_elsewhere = asks & is_kind, is_elsewhere & is_kind
    sides[is_request] = -1

    # The rest of the review may settle which way a term is judged, but not that it is.
    is_setting = doubts.are_settings(parsed, mentions[:2], scopes.clause)
    is_setting &= ~mentions.is_statement & (sides * core < 1)
    wording = judged + has_phrase - is_wish - is_setting
    is_opinion = 0.4 * np.abs(in_sentence) + 0.6 * wording - 0.4 * is_neutral[2] > 0.5
    # A request in a glowing review is only a suggestion.
    is_complaint = review < np.where(has_phrase, 3, 0)
    is_opinion = np.where(is_request, is_complaint, is_opinion & ~is_elsewhere)

    # A quote is read alone, so it is as clear as the least clear of the stretches that it may be.
    is_supposed = holds_any(scopes.side, wishes) | doubts.are_questions(parsed, scopes.sentence)
    clarity = (
        0.15 * sides * in_sentence
        + 0.3 * np.minimum(sides * near, sides * side)
        + 0.25 * sides * core
        + 0.1 * sides * review
        + 0.3 * wording
        + 0.6 * has_phrase
        - 0.45 * np.log(scopes.piece[1] - scopes.piece[0])
        - np.where(sides > 0, 3, 1) * is_supposed
        - 1.5 * is_setting
        - 2 * doubts.are_parts_of_names(parsed, mentions)
        - 1.5 * doubts.go_against_their_words(parsed, scopes, sides)
    )
    confidence = is_opinion * logistic(clarity - 0.8)
    # "Better" is not what is said against a thing that ought to be better.
    phrase_agrees = (sides * core > -1) & ~asks
    return Judgements((sides * is_opinion).astype(np.int8), confidence, phrase_agrees)


def _verdicts(
    words: Words, scopes: tuple[Runs, ...], model: Model
) -> tuple[Floats, NDArray[np.bool_]]:
    """Log-odds and neutrality, a row for each scope."""
    firsts, ends = np.array(scopes).swapaxes(0, 1)
    # A run that repeats the previous mention's, or the narrower scope's, takes its answer.
    sources = np.arange(firsts.size).reshape(firsts.shape)
    for row in range(len(scopes)):
        is_new = (np.diff(firsts[row], prepend=-1) != 0) | (np.diff(ends[row], prepend=-1) != 0)
        sources[row] = np.maximum.accumulate(sources[row] * is_new)
        if row:
            is_same = (firsts[row] == firsts[row - 1]) & (ends[row] == ends[row - 1])
            sources[row, is_same] = sources[row - 1, is_same]
    is_asked = np.zeros(firsts.size, np.bool_)
    is_asked[sources] = True
    with _ONE_AT_A_TIME:
        verdicts = model.judge(words.stretch(firsts.ravel()[is_asked], ends.ravel()[is_asked]))

    log_odds = logit(verdicts.p_positive, 1 / (1 + np.exp(MOST_LOG_ODDS)))
    answers = (np.cumsum(is_asked) - 1)[sources]
    return log_odds[answers], verdicts.neutral[answers]
