"""Looking down whole columns, since a file's first rows may all be alike."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from plaudit.io.columns import as_text
from plaudit.io.meaning.dates import depends_on_order, possible_orders, without_clock

# Past this, a column that has shown a good mix of its values is not followed to the end.
_ALWAYS_BYTES = 64_000_000
_MOST_VALUES_A_CHUNK = 1_000


@dataclass
class Survey:
    #: How often each value occurs, in the columns that may hold ratings or labels.
    tallies: dict[str, Counter[str]]
    #: The dates that can be read in more than one order.
    dates: set[str] = field(default_factory=set)


def survey(frames: Iterable[pl.DataFrame], verdicts: list[str], date: str | None) -> Survey:
    """Read on until more rows could hardly change a scale or the order of day and month."""
    found = Survey({name: Counter() for name in verdicts})
    unmixed, size = set(verdicts), 0
    for frame in frames:
        for name, tally in found.tallies.items():
            cells = frame[name] if frame[name].dtype.is_numeric() else as_text(frame[name])
            cells = cells.drop_nulls().alias("cell")
            counts = cells.value_counts(sort=True)
            commonest = counts.head(_MOST_VALUES_A_CHUNK)
            tally.update(dict(zip(as_text(commonest["cell"]), commonest["count"], strict=True)))
            # A sorted column changes value about as often as it has values.
            if name in unmixed and (cells != cells.shift()).sum() > 10 * counts.height > 0:
                unmixed.remove(name)
        if date is not None:
            days = without_clock(as_text(frame[date]).drop_nulls()).unique()
            found.dates.update(filter(depends_on_order, days))
        size += int(frame.estimated_size())
        if size > _ALWAYS_BYTES or (not verdicts and date is None):
            is_sorted = any(found.tallies[name] for name in unmixed)
            if not is_sorted and len(possible_orders(found.dates)) == 1:
                break
    return found
