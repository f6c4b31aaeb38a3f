"""A report's own words, and how numbers and dates are written among them."""

import tomllib
from datetime import date
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from plaudit.errors import PlauditError

_WORDING = files("plaudit.reporting.views") / "wording"
REPORT_LANGUAGES = sorted(path.name.removesuffix(".toml") for path in _WORDING.iterdir())


def percent(share: float) -> str:
    """Never rounds some down to none, or most up to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.995 <= share < 1:
        return f"{min(share, 0.999):.1%}"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


class Words(Formatter):
    """`words("topics.more", n=3)` is that entry of the language's file, filled in."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self.entries = entries

    def __call__(self, key: str, /, **values: Any) -> str:
        section, name = key.split(".")
        return self.format(self.entries[section][name], **values)

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            return format_spec.split("|")[value != 1]
        if format_spec == "q":
            names = [value] if isinstance(value, str) else value
            return self.listing([self.entries["quoted"].format(name) for name in names])
        if format_spec == "%":
            return percent(value)
        return format(value, format_spec or ("," if isinstance(value, int) else ""))

    def listing(self, items: list[str]) -> str:
        leading = self.entries["comma"].join(items[:-1])
        return self.entries["last_comma"].join(filter(None, [leading, items[-1]]))

    def paragraph(self, sentences: list[str]) -> str:
        return self.entries["space"].join(filter(None, sentences))

    def period(self, start: date, unit: str = "day", style: str = "period") -> str:
        return self.entries[style][unit].format(
            year=start.year,
            quarter=(start.month + 2) // 3,
            month=start.month,
            last_month=start.month + 2,
            month_name=self.entries.get("months", range(12))[start.month - 1],
            day=start.day,
        )

    def range(self, first: str, last: str) -> str:
        return first if first == last else self.entries["range"].format(first=first, last=last)


def known_language(language: str) -> str:
    """`zh` for `zh`, `ZH` or `zh-CN`."""
    code = language.lower().replace("_", "-").partition("-")[0]
    if code not in REPORT_LANGUAGES:
        raise PlauditError(
            f"A report cannot be written in {language!r}. "
            f"Choose one of {', '.join(REPORT_LANGUAGES)}."
        )
    return code


@cache
def words_in(language: str) -> Words:
    return Words(tomllib.loads((_WORDING / f"{language}.toml").read_text(encoding="utf-8")))
