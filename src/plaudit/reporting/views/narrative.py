"""Findings as sentences, the same in every view."""

from dataclasses import dataclass
from typing import NamedTuple

from plaudit.reporting.findings import Agreement, Change, Findings, Quote, Side, Topic, Trend
from plaudit.reporting.views.words import Words

LONGEST_NAME_IN_A_SENTENCE = 40
# A cost whose interval is narrower than this many stars takes a third decimal.
NARROW_INTERVAL = 0.02
# A share of fewer mentions says no more than the counts do.
FEWEST_FOR_SHARE = 10


class Cost(NamedTuple):
    """Rounded alike, so that the cost never seems to lie outside its interval."""

    cost: str
    low: str
    high: str


class Highlight(NamedTuple):
    name: str
    facts: list[str]
    quotes: list[Quote]
    cost: str = ""
    trend: Trend | None = None


class Highlights(NamedTuple):
    """What to fix first (`negative`) or what customers love (`positive`)."""

    sentiment: str
    heading: str
    items: list[Highlight]
    otherwise: str


@dataclass(frozen=True)
class Narrative:
    findings: Findings
    words: Words

    def headline(self) -> str:
        overall = self.findings.overall
        if not overall.scored or self.findings.is_thin:
            return self.words("headline.thin" if overall.scored else "headline.unscored")
        moods = [
            ("delighted", overall.positive, 0.85),
            ("happy", overall.positive, 0.6),
            ("unhappy", overall.negative, 0.6),
            ("neutral", overall.neutral, 0.5),
        ]
        if _is_divided(overall.positive, overall.negative):
            mood = "divided"
        else:
            mood = "rather_happy" if overall.positive > overall.negative else "rather_unhappy"
        mood = next((m for m, count, least in moods if count > least * overall.scored), mood)
        return self.words(f"headline.{mood}")

    def totals(self) -> str:
        say, overall, counts = self.words, self.findings.overall, self.findings.sentiment
        sentences = []
        if not self.findings.is_thin:
            key = "split" if overall.scored == overall.reviews else "split_of_some"
            shares = {side: n / overall.scored for side, n in counts.items()}
            sentences.append(say(f"verdict.{key}", n=overall.scored, **shares))
        elif overall.scored:
            sentences.append(say("verdict.split_thin", **counts))
        if overall.mean_stars is not None:
            sentences.append(say("verdict.stars", stars=overall.mean_stars))
        return say.paragraph(sentences)

    def conclusions(self) -> str:
        say, findings = self.words, self.findings
        if findings.is_thin:
            return say("verdict.thin") if findings.overall.scored else ""
        sentences = [self._costliest()] if findings.fix_first else []
        growing = [(t.trend, t.name) for t in findings.topics if t.trend and t.is_growing]
        if growing:
            trend, name = max(
                growing, key=lambda g: (g[1] in findings.fix_first, g[0].after - g[0].before)
            )
            sentences.append(say(f"verdict.{trend.kind}", topic=name, since=self._since(trend)))
        if findings.loved:
            sentences.append(say("verdict.loved", topics=findings.loved))
        for worst in findings.topics_named(findings.fix_first[:1]):
            if worst.mentions >= FEWEST_FOR_SHARE and _is_divided(worst.positive, worst.negative):
                sentences.append(say("verdict.divisive", topic=worst.name))
        return say.paragraph(sentences)

    def _costliest(self) -> str:
        """The dearest complaint, or all those that the figures cannot tell from it."""
        worst, *others = self.findings.topics_named(self.findings.fix_first)
        basis = "" if self.findings.impact_basis == "stars" else "_predicted"
        if not worst.costs_stars:
            return self.words(f"verdict.no_costliest{basis}")
        least, _ = worst.star_impact_interval or (0, 0)
        rivals = [t.name for t in others if t.costs_stars and (t.star_impact or 0) >= least]
        if rivals:
            return self.words(f"verdict.costly{basis}", topics=[worst.name, *rivals])
        return self.words(f"verdict.costliest{basis}", topic=worst.name, cost=self.cost(worst).cost)

    @staticmethod
    def cost(topic: Topic) -> Cost:
        low, high = topic.star_impact_interval or (0, 0)
        places = 3 if high - low < NARROW_INTERVAL else 2
        amounts = topic.star_impact or 0, low, high
        return Cost(*(f"{amount:z.{places}f}".replace("-", "−") for amount in amounts))

    def dates(self) -> str:
        dates = self.findings.dates
        return self.words.range(*map(self.words.period, dates)) if dates else ""

    def highlights(self) -> list[Highlights]:
        say, findings = self.words, self.findings
        fixes = [self._fix(topic) for topic in findings.topics_named(findings.fix_first)]
        loves = [
            Highlight(
                topic.name, [self._share(topic, "positive")], _lead_quote(topic, topic.praise)
            )
            for topic in findings.topics_named(findings.loved)
        ]
        thin = findings.is_thin
        fix, love = ("complaints_so_far", "praise_so_far") if thin else ("fix_first", "loved")
        return [
            Highlights("negative", say(f"label.{fix}"), fixes, say("highlight.no_complaints")),
            Highlights("positive", say(f"label.{love}"), loves, say("highlight.no_praise")),
        ]

    def _fix(self, topic: Topic) -> Highlight:
        facts = [self._share(topic, "negative")] + [
            self.words("highlight.mostly", group=_clipped(group.name))
            for group in self.findings.groups
            if topic.name in group.stands_out and 2 * group.complaints[topic.name] > topic.negative
        ]
        cost = self.words("highlight.cost", cost=self.cost(topic).cost) if topic.costs_stars else ""
        return Highlight(topic.name, facts, _lead_quote(topic, topic.complaints), cost, topic.trend)

    def _share(self, topic: Topic, side: str) -> str:
        n = getattr(topic, side)
        counts = self.words(f"highlight.{side}", n=n, mentions=topic.mentions)
        share = self.words("highlight.share", share=n / topic.mentions)
        is_few = self.findings.is_thin or topic.mentions < FEWEST_FOR_SHARE
        return counts if is_few else counts + share

    def alarm(self, item: Highlight) -> str:
        return " · ".join(filter(None, [item.cost, self.trend(item.trend)]))

    def cost_caveat(self) -> str:
        if not any(topic.star_impact_interval for topic in self.findings.topics):
            return ""
        keys = ["association"] + ["predicted"] * (self.findings.impact_basis != "stars")
        return self.words.paragraph([self.words(f"highlight.{key}") for key in keys])

    def topic(self, topic: Topic) -> str:
        sentences = [self.words("topics.split", **vars(topic))]
        if topic.star_impact_interval:
            key = "topics.cost" if topic.costs_stars else "topics.no_cost"
            sentences.append(self.words(key, **self.cost(topic)._asdict()))
        if trend := topic.trend:
            values = vars(trend) | {"since": self._since(trend)}
            sentences.append(self.words("topics.trend", **values))
        return self.words.paragraph(sentences)

    def trend(self, trend: Trend | None) -> str:
        return self.words(f"trend.{trend.kind}", since=self._since(trend)) if trend else ""

    def _since(self, trend: Trend) -> str:
        unit = self.findings.period_unit
        return self.words.period(trend.since, {"week": "day", "quarter": "month"}.get(unit, unit))

    def comparison(self, change: Change) -> str:
        unit = self.findings.period_unit
        earlier, latest = (
            self.words.range(
                *(e if isinstance(e, str) else self.words.period(e, unit) for e in (s[0], s[-1]))
            )
            for s in (change.earlier, change.latest)
        )
        sizes = {"before": change.before.reviews, "after": change.after.reviews}
        sentence = self.words("change.against", earlier=earlier, latest=latest, **sizes)
        return sentence[0].upper() + sentence[1:] if change.of == "period" else sentence

    def moves(self, change: Change) -> list[str]:
        sentences = []
        for move in change.moves:
            way = "up" if move.after > move.before else "down"
            key = way if move.topic else f"overall_{way}"
            sentences.append(self.words(f"change.{key}", **vars(move)))
        return sentences or [self.words("change.none")]

    def laggard(self) -> str:
        """Of the groups that are clearly behind, the one with the most negative reviews."""
        overall, behind = self.findings.overall, [g for g in self.findings.groups if g.is_behind]
        if not behind or self.findings.is_thin:
            return ""
        worst = max(behind, key=lambda group: group.negative)
        own = worst.negative / worst.scored
        others = (overall.negative - worst.negative) / (overall.scored - worst.scored)
        return self.words("groups.behind", group=_clipped(worst.name), own=own, others=others)

    def group_label(self) -> str:
        return self.findings.by or self.words("label.product")

    def group_heading(self) -> str:
        return self._of_groups("groups.heading")

    def mix_caveat(self) -> str:
        return self._of_groups("trends.mix") if self.findings.mix_shifts else ""

    def _of_groups(self, key: str) -> str:
        return self.words(key, by=self.findings.by or self.words("groups.product"))

    def agreement(self, agreement: Agreement) -> str:
        share, n = agreement.agreed / agreement.compared, agreement.at_odds
        return self.words.paragraph(
            [
                self.words("agreement.rate", share=share, **vars(agreement)),
                self.words("agreement.at_odds" if n else "agreement.none", n=n),
            ]
        )

    def list_cap(self) -> str:
        coverage = self.findings.coverage
        is_capped = coverage.listed < coverage.listable
        return self.words("list.capped", **vars(coverage)) if is_capped else ""

    def coverage(self) -> list[str]:
        """What was read and skipped."""
        say, findings, coverage = self.words, self.findings, self.findings.coverage
        sentences = [say("about.read", n=findings.reviews, name=findings.name)]
        if len(coverage.languages) > 1:
            counts = [f"{say(f'language.{code}')} {n:,}" for code, n in coverage.languages.items()]
            sentences.append(say("about.languages", languages=say.entries["comma"].join(counts)))
        charted = sum(period.reviews for period in findings.periods)
        left_out = self._counted(
            undated=charted and findings.reviews - charted,
            outside_dates=coverage.outside_dates,
        )
        return sentences + self.set_aside() + left_out

    def set_aside(self) -> list[str]:
        counts = vars(self.findings.coverage)
        return self._counted(
            **{key: counts[key] for key in ("no_text", "other_language", "copies")}
        )

    def _counted(self, **counts: int) -> list[str]:
        say, coverage = self.words, self.findings.coverage
        chosen = say.range(*(say.period(d) if d else "…" for d in (coverage.since, coverage.until)))
        return [say(f"about.{key}", n=n, range=chosen) for key, n in counts.items() if n]

    def footnote(self) -> str:
        caveat = self.cost_caveat() if self.findings.has_costs else ""
        return self.words.paragraph([caveat, *self.set_aside()])

    def method(self) -> list[str]:
        """What was sampled, and how far to trust the figures."""
        say, coverage = self.words, self.findings.coverage
        sentences = [
            say("about.model"),
            say("about.sampled", n=coverage.topic_sample) if coverage.is_sampled else "",
            self.list_cap(),
            self.mix_caveat(),
            self.cost_caveat(),
            say("about.joint") if self.cost_caveat() else "",
            say("about.privacy"),
        ]
        return [sentence for sentence in sentences if sentence]


def _is_divided(positive: int, negative: int) -> bool:
    """Whether the smaller side is at least half the size of the larger."""
    return 2 * min(positive, negative) >= max(positive, negative)


def _lead_quote(topic: Topic, side: Side) -> list[Quote]:
    """The best quote, if there is any, of those that name the topic where some do."""
    return sorted(side.quotes, key=lambda q: topic.name.casefold() not in q.text.casefold())[:1]


def _clipped(name: str) -> str:
    return name[:LONGEST_NAME_IN_A_SENTENCE] + "…" * (len(name) > LONGEST_NAME_IN_A_SENTENCE)
