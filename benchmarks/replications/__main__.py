"""Run published studies again, and print our figures beside theirs as Markdown tables.

A study is a module of this package with a function `run`, which yields each `Figure`.
"""

import argparse
import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from time import perf_counter


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    studies = {module.name: import_module(f"{__package__}.{module.name}") for module in modules}
    studies = {name: study for name, study in studies.items() if hasattr(study, "run")}
    parser = argparse.ArgumentParser(prog=f"python -m {__package__}", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(studies)}")
    names = parser.parse_args().names or list(studies)
    if unknown := set(names) - set(studies):
        parser.error(f"There is no study {min(unknown)!r}. Choose from {', '.join(studies)}.")

    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    for name in names:
        started = perf_counter()
        print(f"## {name}\n\n{studies[name].__doc__.splitlines()[0]}\n")
        print("| | ours | published | target |\n|---|---|---|---|")
        for figure in studies[name].run():
            print(figure.as_row())
        print(f"\nTook {perf_counter() - started:.0f} s.\n")


if __name__ == "__main__":
    main()
