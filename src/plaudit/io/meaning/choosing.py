"""Giving each role to the column that suits it best, or that the user named."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import polars as pl

from plaudit.errors import PlauditError
from plaudit.io.columns import flatten
from plaudit.io.meaning import roles
from plaudit.io.meaning.dates import depends_on_order, possible_orders
from plaudit.io.meaning.labels import CLASS_NUMBERS, Coding, infer_coding
from plaudit.io.meaning.plan import SCHEMA, Plan
from plaudit.io.meaning.sampling import Column
from plaudit.io.meaning.stars import Scale, infer_scale, parse_rating, parse_scale
from plaudit.io.meaning.survey import survey
from plaudit.io.meaning.vocabulary import fold, words
from plaudit.io.options import ReadOptions
from plaudit.io.table import Table

_SAMPLE_ROWS = 100
_MOST_LISTED = 30
_MOST_VERDICT_CANDIDATES = 4
# Scores closer than this do not tell two columns apart.
_CLOSE = {"text": 0.6, "stars": 0.05, "label": 0.05}


class NoReviewsError(PlauditError):
    """The table is sound but holds no reviews, so another sheet or file may."""


def make_plan(
    table: Table,
    frames: Iterator[pl.DataFrame],
    name: str,
    options: ReadOptions,
    *,
    words_only: bool = False,
) -> Plan:
    """`frames` are the table's chunks, of which only as many are read as it takes.

    With `words_only`, just the text and the title are chosen.
    """
    head = [next(frames)]
    if options == ReadOptions() and SCHEMA.items() <= head[0].schema.items():
        return Plan({role: role for role in SCHEMA}, is_read=True, empty=head[0].clear())
    while sum(map(len, head)) < _SAMPLE_ROWS and (frame := next(frames, None)) is not None:
        head.append(frame)
    if not head[0].width:
        raise NoReviewsError(f"{name} is empty. Export the reviews again.")
    chooser = _Chooser(flatten(pl.concat(head)), table, name, options)
    text, plan = chooser.choose_words(), chooser.plan
    if not words_only:
        chooser.choose_others(text, map(flatten, chain(head, frames)))
    plan.columns = {role: plan.columns[role] for role in SCHEMA if role in plan.columns}
    plan.empty, plan.has_rows = head[0].clear(), any(map(len, head))
    return plan


class _Chooser:
    def __init__(self, head: pl.DataFrame, table: Table, name: str, options: ReadOptions) -> None:
        self.name, self.options, self.plan = name, options, Plan(notes=list(table.notes))
        self.is_sheet = table.sheet is not None
        self.columns = {
            values.name: Column(values, at, table.captions.get(values.name, ""))
            for at, values in enumerate(head)
        }
        self.named = {
            role: self._find(wanted, role)
            for role in SCHEMA
            if (wanted := getattr(options, f"{role}_column")) is not None
        }
        is_converted = head.columns[: len(SCHEMA)] == list(SCHEMA)
        settled = {role: role for role in SCHEMA} if is_converted else table.roles
        taken = set(self.named.values()) - {None}
        self.fixed = {role: c for role, c in settled.items() if c not in taken} | self.named
        for verdict in _own_verdicts(head.columns):
            if verdict not in taken:
                del self.columns[verdict]

    def choose_words(self) -> Column:
        return self._choose_title(self._choose_text())

    def choose_others(self, text: Column, frames: Iterable[pl.DataFrame]) -> None:
        date = self._take("date", self._rank("date", roles.date_score))
        stars = self._rank("stars", roles.stars_score)[:_MOST_VERDICT_CANDIDATES]
        labels = self._rank("label", roles.label_score)[:_MOST_VERDICT_CANDIDATES]
        if stars and stars[0][0] > 2 and "label" not in self.fixed:
            labels = [(score, c) for score, c in labels if not roles.may_count_votes(c)]
        order = self.options.date_order
        has_doubt = date is not None and not order and any(map(depends_on_order, date.cells))
        verdicts = list({column.name: None for _, column in stars + labels})
        found = survey(frames, verdicts, date.name if date and has_doubt else None)
        self._choose_label(labels, found.tallies)
        self._choose_stars(stars, found.tallies, text)
        if order or has_doubt:
            self.plan.orders = [order] if order else possible_orders(found.dates)
        if date and has_doubt and len(self.plan.orders) > 1:
            self.plan.notes.append(
                f"Cannot tell the day from the month in {date.name!r}, so its ambiguous dates are "
                f"left empty. Choose with --date-order {' or '.join(self.plan.orders)}."
            )
        self._take("product", self._rank("product", lambda c: roles.product_score(c, text)))

    def _choose_text(self) -> Column:
        # Scoring takes a sample, and is needed only to compare columns or sheets.
        is_sure = not self.is_sheet and "text" not in self.fixed
        if is_sure and (only := roles.only_text(self._free())):
            self.plan.columns["text"] = only.name
            return only
        candidates = [c for c in self.columns.values() if roles.text_promise(c.heading)]
        named = [column for column in candidates if column.is_named]
        if _leaves_no_doubt("text", (roles.text_score(c, c.most_variety) for c in named)):
            candidates = named
        variety = max((c.variety for c in candidates if c.wordiness > 0.3), default=1)
        ranked = self._rank("text", lambda column: roles.text_score(column, variety))
        if not ranked and "text" not in self.fixed:
            ranked = self._last_resort()
        if not ranked:
            raise NoReviewsError(
                f"No column of {self.name} holds review text; found {_listed(self.columns)}. "
                "If one does, name it with --text-column."
            )
        best = ranked[0][1]
        self.plan.score = roles.text_score(best, variety)
        parts = [c for c in self._free() if roles.is_part(c)] if "text" not in self.fixed else []
        sides = {side for c in parts for side in ("liked", "disliked") if c.header.has(side)}
        if len(sides) == 1 and not any(c.header.is_familiar for c in parts):
            parts = []  # One question about improvements is not half of a review.
        main = [(score, c) for score, c in ranked if c not in parts]
        if parts and best in parts:
            main = [(s, c) for s, c in main if roles.text_promise(c.heading) > 2.5]
        if self._take("text", main):
            parts = [column for column in parts if not roles.is_within(column, main[0][1])]
        whole = [column for _, column in main[:1]] + parts
        self.plan.columns["text"], *self.plan.more_text = (column.name for column in whole)
        self.plan.answers = [column.name for column in parts]
        return best

    def _choose_title(self, text: Column) -> Column:
        """Returns the text, which changes if a "review" is a few words and its "summary" long."""
        title = self._take("title", self._rank("title", lambda c: roles.title_score(c, text)))
        is_open = not self.fixed.keys() & {"text", "title"} and not self.plan.more_text
        if title and is_open and text.header.senses == ("review",) and len(text.cells) > 2:
            is_longer = 0 < text.mean_words < min(4, title.mean_words / 2)
            if is_longer and fold(title.name) in words("summaries"):
                self.plan.columns |= {"text": title.name, "title": text.name}
                return title
        return text

    def _last_resort(self) -> list[tuple[float, Column]]:
        """A table's only column of words, if nothing says that it is something else."""
        wordy = [column for column in self._free() if column.wordiness > 0.5]
        wordy = [column for column in wordy if not roles.label_score(column)] or wordy
        is_alone = len(self.columns) == 1 or (len(wordy) == 1 and not wordy[0].header.senses)
        titles = [c for c in wordy if c.header.senses[-1:] == ("title",) and c.mean_words >= 3]
        titles = [c for c in titles if not c.header.has("product", "product_code", "author")]
        if is_alone and wordy and (len(self.columns) <= 3 or wordy[0].header.is_anonymous):
            return [(1, wordy[0])]
        has_verdict = any(roles.stars_score(c) > 2 or roles.label_score(c) for c in self._free())
        return [(1, column) for column in titles[:1] if has_verdict]

    def _choose_label(
        self, ranked: list[tuple[float, Column]], tallies: dict[str, Counter]
    ) -> None:
        codings = {column.name: self._coding(column, tallies[column.name]) for _, column in ranked}
        column = self._take("label", [(s, c) for s, c in ranked if codings[c.name]])
        if column and (coding := codings[column.name]):
            self.plan.coding = coding
            if coding in CLASS_NUMBERS:
                self.plan.notes.append(f"Assumed that in {column.name!r}, {coding}.")
        elif name := self.named.get("label"):
            raise PlauditError(
                f"{name!r} in {self.name} does not hold labels such as 0 and 1, or positive and "
                f"negative; found {_listed(tallies[name])}. For ratings, use --stars-column."
            )

    def _coding(self, column: Column, tally: Counter[str]) -> Coding | None:
        coding = infer_coding(tally)
        if coding is None or "label" in self.fixed:
            return coding
        header = column.header
        numbers = {r.value for cell in tally if (r := parse_rating(cell)) and r.form == "number"}
        is_rating = header.has("stars", "nps") and not header.has("label")
        # A file whose ratings are all 1 is not a file of positive labels.
        are_thumbs = 1 in numbers and min(numbers) <= 0 and not numbers & {2, 3, 4, 5}
        if is_rating and numbers and not are_thumbs:
            return None
        if header.is_anonymous and len(tally) == 1 and numbers:
            return None
        if set(tally) == {"__label__1"}:
            self.plan.notes.append("Assumed that __label__1, the only label, is positive.")
        return None if is_rating and self.options.stars_scale else coding

    def _choose_stars(
        self, ranked: list[tuple[float, Column]], tallies: dict[str, Counter], text: Column
    ) -> None:
        ranked = [(s, c) for s, c in ranked if c.name != self.plan.columns.get("label")]
        if text.header.is_question and len(ranked) > 1:  # Survey tools add up all the answers.
            ranked = [(s, c) for s, c in ranked if fold(c.name) not in words("sums")]
        # A column that may be anything is used only if the headers say nothing at all.
        guesses = [c for s, c in ranked if s == 1 and "stars" not in self.fixed]
        scales = {c.name: self._scale(c, tallies[c.name], c in guesses) for _, c in ranked}
        usable = [(s, c) for s, c in ranked if scales[c.name]]
        if usable and usable[0][1] in guesses:
            is_clear = usable[0][1].header.is_anonymous or not text.header.senses
            if len(usable) > 1 or not is_clear:
                if "label" not in self.plan.columns:
                    self.plan.notes.append(
                        f"No rating was read, though {_listed(c.name for _, c in usable)} may "
                        "hold one. Name it with --stars-column."
                    )
                return
        column = self._take("stars", usable)
        if column and (scale := scales[column.name]):
            self.plan.scale = scale
        elif name := self.named.get("stars"):
            raise PlauditError(
                f"Cannot read {name!r} in {self.name} as ratings; found {_listed(tallies[name])}. "
                "Name another with --stars-column, or give the scale, as in --stars-scale 0-20."
            )
        elif ranked and ranked[0][0] > 2 and tallies[ranked[0][1].name]:
            self.plan.notes.append(
                f"{ranked[0][1].name!r} is on no usual scale, so no rating was read. "
                "If it is one, give its scale, as in --stars-scale 0-20."
            )

    def _scale(self, column: Column, tally: Counter[str], is_guess: bool) -> Scale | None:
        if tally and not any(map(parse_rating, tally)):
            return None
        if self.options.stars_scale:
            return parse_scale(self.options.stars_scale)
        header = column.header
        if header.has("nps") or (
            header.has("stars") and header.has("label") and header.is_question
        ):
            scale = infer_scale(tally, column.heading)
            return Scale(0, 10) if scale and (scale.high == 10 or header.has("nps")) else scale
        tops = (
            f" out of {top}" for c in self._free() if c != column and (top := roles.stated_top(c))
        )
        scale = infer_scale(
            tally, column.heading + next(tops, ""), from_zero=not header.has("stars")
        )
        if is_guess and scale:
            fits = sum(count for cell, count in tally.items() if scale.stars(cell) is not None)
            is_usual = scale.high <= (10 if header.is_anonymous else 5) and len(tally) > 1
            return scale if is_usual and fits >= 0.95 * tally.total() else None
        return scale

    def _rank(self, role: str, score: Callable[[Column], float]) -> list[tuple[float, Column]]:
        if role in self.fixed:
            name = self.fixed[role]
            return [] if name is None else [(9.0, self.columns[name])]
        free = self._free()
        scored = [(score(column), column) for column in free if column.is_named]
        if not _leaves_no_doubt(role, (figure for figure, _ in scored)):
            scored += ((score(column), column) for column in free if not column.is_named)
        return sorted((p for p in scored if p[0] > 0), key=lambda p: (-p[0], p[1].position))

    def _take(self, role: str, ranked: list[tuple[float, Column]]) -> Column | None:
        if not ranked:
            return None
        (best, column), *others = ranked
        self.plan.columns[role] = column.name
        rivals = [c.name for score, c in others if best - score < _CLOSE.get(role, 0) and c.cells]
        if role == "text":  # Each open question of a survey is worth knowing of.
            asked = (c.name for _, c in others if c.header.is_question and c.verdicts < 0.8)
            rivals += (name for name in asked if name not in rivals)
        if rivals:
            self.plan.notes.append(
                f"Took {column.name!r} as the {role}, but it could be {_listed(rivals, ' or ')}. "
                f"Choose with --{role}-column."
            )
        return column

    def _free(self) -> list[Column]:
        taken = {*self.plan.columns.values(), *self.plan.more_text, *self.fixed.values()}
        return [column for name, column in self.columns.items() if name not in taken]

    def _find(self, wanted: str, role: str) -> str | None:
        spellings = {fold(name): name for name in reversed(self.columns)}
        if wanted in self.columns or fold(wanted) in spellings:
            return wanted if wanted in self.columns else spellings[fold(wanted)]
        if fold(wanted) == "none" and role != "text":
            return None
        from difflib import get_close_matches

        close = get_close_matches(fold(wanted), spellings, 1)
        remedy = f"Try --{role}-column {spellings[close[0]]!r}." if close else ""
        raise NoReviewsError(
            f"No column {wanted!r} in {self.name}; found {_listed(self.columns)}. "
            + (remedy or f"Name one of them with --{role}-column.")
        )


def _leaves_no_doubt(role: str, scores: Iterable[float]) -> bool:
    """Whether a named column scores so well that no unnamed one need be looked into."""
    enough = roles.BEST_UNNAMED.get(role, math.inf) + _CLOSE.get(role, 0)
    return any(score > enough for score in scores)


def _own_verdicts(names: list[str]) -> list[str]:
    """The columns of plaudit's own verdicts, one for each scoring. They are not labels."""
    scorings = sum(name.replace("_original", "") == "p_positive" for name in names)
    verdicts = [name for name in names if name.replace("_original", "") == "sentiment"]
    return verdicts[::-1][:scorings]


def _listed(names: Iterable[str], separator: str = ", ") -> str:
    shown = [repr(name if len(name) <= 80 else f"{name[:77]}...") for name in names]
    more = f" and {len(shown) - _MOST_LISTED:,} more" if len(shown) > _MOST_LISTED else ""
    return (separator.join(shown[:_MOST_LISTED]) or "none") + more
