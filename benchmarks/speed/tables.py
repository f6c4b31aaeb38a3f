"""Results as Markdown."""

import re

from benchmarks.speed.inputs import Reviews
from benchmarks.speed.runner import Job, Row, Section

UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6}


def table(section: Section, results: dict[str, dict]) -> str:
    """`results` holds what `measure_section` gave for each job."""
    lines = [["", *map(str, section.cases), "peak MB", "beside (aim; peak MB)"]]
    lines.append(["---"] * len(lines[0]))
    for row in section.rows:
        if all(job.name in results for job in (row.ours, *row.beside)):
            cells = [_cell(row, case, results) for case in section.cases]
            peers = ", ".join(_peer(*peer, results) for peer in row.beside.items())
            lines.append([row.ours.name, *cells, _megabytes(row.ours, results), peers])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def with_table(page: str, name: str, new: str) -> str:
    """The page, with `new` in place of the table under the comment `<!-- name -->`."""
    page, count = re.subn(rf"(?m)^(<!-- {name} -->\n\n)(\|.*\n)+", lambda old: old[1] + new, page)
    if not count:
        raise SystemExit(f"The page has no table under <!-- {name} -->.")
    return page


def _cell(row: Row, case: Reviews, results: dict[str, dict]) -> str:
    """Our time, and how many times as fast as the fastest peer that is. Bold for a miss."""
    times = {job: results[job.name]["seconds"].get(str(case)) for job in (row.ours, *row.beside)}
    if (ours := times.pop(row.ours)) is None:
        return ""
    unit = next((unit for unit, size in UNITS.items() if ours >= size), "µs")
    time = f"{_figure(ours / UNITS[unit])} {unit}"
    ratios = {job: seconds / ours for job, seconds in times.items() if seconds is not None}
    if not ratios:
        return time
    cell = f"{time}, {_figure(min(ratios.values()))}×"
    return f"**{cell}**" if any(ratios[job] < (row.beside[job] or 0) for job in ratios) else cell


def _peer(job: Job, aim: float | None, results: dict[str, dict]) -> str:
    wanted = f"{round(aim, 2):g}×" if aim else "none"
    return f"{job.name} ({wanted}; {_megabytes(job, results)})"


def _megabytes(job: Job, results: dict[str, dict]) -> str:
    return f"{peak:,.0f}" if (peak := results[job.name]["megabytes"]) else "unknown"


def _figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 9.95 else f"{number:#.2g}"
