"""What a report says, as plain data. Every view shows these, and the JSON is these."""

from dataclasses import dataclass
from datetime import date

# With fewer scored reviews than this, a report gives counts and draws no conclusion.
FEWEST_FOR_CONCLUSIONS = 50
# One person's remark is not a finding.
FEWEST_VOICES = 2
SMALLEST_COST = 0.005
# A change from longer ago than three years is history, not a trend.
TREND_DAYS = 1096


@dataclass(frozen=True)
class Tally:
    """Counts for some of the reviews."""

    reviews: int
    positive: int
    neutral: int
    negative: int
    rated: int
    mean_stars: float | None
    #: Reviews that were searched for topics: those scored, less the copies.
    searched: int
    #: Reviews that complain, by topic.
    complaints: dict[str, int]

    @property
    def scored(self) -> int:
        return self.positive + self.neutral + self.negative


@dataclass(frozen=True)
class Period(Tally):
    start: date


def recent(periods: list[Period]) -> list[Period]:
    return [period for period in periods if (periods[-1].start - period.start).days <= TREND_DAYS]


@dataclass(frozen=True)
class Point:
    """One group's reviews in one period."""

    start: date
    reviews: int
    positive: int
    neutral: int
    negative: int
    rated: int
    mean_stars: float | None


@dataclass(frozen=True)
class Group(Tally):
    name: str
    #: Whether significantly more of its reviews are negative than elsewhere.
    is_behind: bool
    #: Topics that draw significantly more complaints here than elsewhere.
    stands_out: list[str]
    #: The periods in which it has reviews.
    timeline: list[Point]


@dataclass(frozen=True)
class Quote:
    text: str
    stars: float | None
    date: date | None
    group: str | None


@dataclass(frozen=True)
class Side:
    """What is said for a topic, or against it."""

    phrases: list[str]
    quotes: list[Quote]


@dataclass(frozen=True)
class Trend:
    """A step in the share of reviews that complain: `new`, `rising` or `falling`."""

    kind: str
    since: date
    before: float
    after: float


@dataclass(frozen=True)
class Topic:
    name: str
    terms: list[str]
    mentions: int
    positive: int
    neutral: int
    negative: int
    star_impact: float | None
    star_impact_interval: tuple[float, float] | None
    trend: Trend | None
    #: The quotes of both sides, the commoner side first.
    quotes: list[str]
    praise: Side
    complaints: Side

    @property
    def costs_stars(self) -> bool:
        """Whether the cost is surely above nothing, and large enough to show."""
        low, high = self.star_impact_interval or (0, 0)
        return low > 0 and (low + high) / 2 > SMALLEST_COST

    @property
    def is_growing(self) -> bool:
        return self.trend is not None and self.trend.kind != "falling"


@dataclass(frozen=True)
class Move:
    """A significant change in a topic's complaints or, with no topic, in negative reviews."""

    topic: str | None
    before: float
    after: float


@dataclass(frozen=True)
class Change:
    """The latest periods or versions (`of`) against those just before them."""

    of: str
    earlier: list[date] | list[str]
    latest: list[date] | list[str]
    before: Tally
    after: Tally
    moves: list[Move]


@dataclass(frozen=True)
class Review:
    text: str | None
    title: str | None
    stars: float
    date: date | None
    product: str | None
    sentiment: str


@dataclass(frozen=True)
class Agreement:
    """The model against the stars, on reviews of at most two or at least four stars."""

    compared: int
    agreed: int
    at_odds: int
    examples: list[Review]


@dataclass(frozen=True)
class Coverage:
    """What was read, skipped and sampled."""

    since: date | None
    until: date | None
    outside_dates: int
    no_text: int
    other_language: int
    copies: int
    languages: dict[str, int]
    groups_found: int
    #: The distinct texts that topics were found in, and whether there were more.
    topic_sample: int
    is_sampled: bool
    listed: int
    listable: int


@dataclass(frozen=True)
class Findings:
    name: str
    reviews: int
    sentiment: dict[str, int]
    overall: Tally
    stars: dict[int, int]
    dates: tuple[date, date] | None
    fix_first: list[str]
    loved: list[str]
    #: `stars`, or `sentiment` where predicted sentiment stands in for missing stars.
    impact_basis: str
    topics: list[Topic]
    period_unit: str
    periods: list[Period]
    by: str | None
    groups: list[Group]
    #: Versions are listed oldest first, and other groups largest first.
    groups_are_versions: bool
    #: Whether the groups' shares of the reviews change enough over time to move the trends.
    mix_shifts: bool
    changes: list[Change]
    agreement: Agreement | None
    coverage: Coverage

    @property
    def is_thin(self) -> bool:
        return self.overall.searched < FEWEST_FOR_CONCLUSIONS

    @property
    def has_costs(self) -> bool:
        return any(topic.costs_stars for topic in self.topics)

    def topics_named(self, names: list[str]) -> list[Topic]:
        return [topic for name in names for topic in self.topics if topic.name == name]
