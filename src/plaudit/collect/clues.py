"""The patterns in `clues.toml`."""

import re
import tomllib
from functools import cache
from importlib.resources import files


@cache
def clue(*names: str) -> re.Pattern[str]:
    """One pattern for every entry of the named lists."""
    lists = tomllib.loads((files("plaudit.collect") / "clues.toml").read_text("utf-8"))
    return re.compile("|".join(entry for name in names for entry in lists[name]))
