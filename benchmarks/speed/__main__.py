"""Time every feature beside its fastest peer, or write the results into docs/speed.md."""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.inputs import REPOSITORY
from benchmarks.speed.runner import measure_section, sections
from benchmarks.speed.tables import table, with_table

PAGE = REPOSITORY / "docs" / "speed.md"
RESULTS = REPOSITORY / "build" / "speed.json"


def main() -> None:
    known = sections()
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(known)}; all by default")
    parser.add_argument("--results", type=Path, default=RESULTS, help="where results are kept")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--most", type=int, help="a trial on at most this many reviews, not kept")
    mode.add_argument("--render", action="store_true", help="write the kept results to the page")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(known):
        parser.error(f"There is no section {min(unknown)!r}. Choose from {', '.join(known)}.")
    kept = json.loads(options.results.read_bytes()) if options.results.exists() else {}

    if options.render:
        page = PAGE.read_text("utf-8")
        for name in kept.keys() & (options.sections or known):
            page = with_table(page, name, table(known[name], kept[name]))
        PAGE.write_text(page, "utf-8", newline="\n")
        return

    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    options.results.parent.mkdir(exist_ok=True)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as os.environ["TMPDIR"]:
        for name in options.sections or known:
            kept[name], began = {}, time.perf_counter()
            for job, result in measure_section(name, options.most):
                kept[name][job] = result
                if not options.most:
                    options.results.write_text(json.dumps(kept, indent=1), "utf-8")
            seconds = time.perf_counter() - began
            print(f"{name}, in {seconds:.0f} s\n\n{table(known[name], kept[name])}")


if __name__ == "__main__":
    main()
