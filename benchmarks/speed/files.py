"""Reading and writing, beside the library that would otherwise do it."""

from functools import partial

import polars as pl

import plaudit
from benchmarks.speed.inputs import WRITERS, Reviews, scratch
from benchmarks.speed.runner import Job, Row, Section, python

#: Where the work is a library's own, we add at most a fifth.
THIN = 1 / 1.2
CASES = [
    *(Reviews("en", count) for count in (1, 1000, 20_000)),
    Reviews("en", 20_000, "wide"),
    *(Reviews(language, 1_000_000) for language in ("en", "zh")),
]
#: Workbooks and XML are slow for any tool, and their columns past the first three are left out.
SLOW = dict.fromkeys(["xlsx", "xml"], lambda reviews: reviews in CASES[:3])
POLARS_CONVERSIONS = {
    "streamed": "pl.scan_csv(source).sink_parquet(output)",
    "in memory": "pl.read_csv(source).write_parquet(output)",
}


def read_xml(path):
    import pandas as pd

    return pd.read_xml(path)


def reading(format, name, peer_name, peer, takes=lambda _: True):
    takes = SLOW.get(format, takes)
    ours = Job(f"read {name}", lambda r: partial(plaudit.read, r.path), format, takes)
    return Row(ours, {Job(peer_name, lambda r: partial(peer, r.path), format): THIN})


def encoded(format, encoding, language):
    def decode_and_read(path):
        return pl.read_csv(path, encoding=encoding, try_parse_dates=True)

    names = f"CSV in {encoding}", f"Polars, {encoding}"
    return reading(format, *names, decode_and_read, lambda r: r.language == language)


def writing(format, name, peer_name):
    def prepare(write, reviews):
        return partial(write, reviews.table(), scratch() / f"out.{format}")

    takes = SLOW.get(format, lambda _: True)
    ours = Job(f"write {name}", partial(prepare, plaudit.convert), takes=takes)
    return Row(ours, {Job(peer_name, partial(prepare, WRITERS[format])): THIN})


def polars_conversion(name, code):
    script = f"import sys, polars as pl; _, source, output = sys.argv; {code}"
    return Job(
        f"Polars, {name}", lambda r: python("-c", script, r.path, scratch() / "out.parquet"), "csv"
    )


def convert_command(reviews):
    return python("-m", "plaudit", "convert", reviews.path, "-o", scratch() / "out.parquet")


SECTIONS = {
    "read": Section(
        CASES,
        [
            reading("csv", "CSV", "`read_csv`", partial(pl.read_csv, try_parse_dates=True)),
            encoded("utf16.csv", "UTF-16", "en"),
            encoded("gb18030.csv", "GB18030", "zh"),
            reading("parquet", "Parquet", "`read_parquet`", pl.read_parquet),
            reading("jsonl", "JSON lines", "`read_ndjson`", pl.read_ndjson),
            reading("json", "JSON", "`read_json`", pl.read_json),
            reading("xlsx", "Excel", "`read_excel`", pl.read_excel),
            reading("xml", "XML", "pandas", read_xml),
        ],
    ),
    "write": Section(
        CASES,
        [
            writing("csv", "CSV", "`write_csv`"),
            writing("parquet", "Parquet", "`write_parquet`"),
            writing("jsonl", "JSON lines", "`write_ndjson`"),
            writing("json", "JSON", "`write_json`"),
            writing("xlsx", "Excel", "`write_excel`"),
            writing("xml", "XML", "pandas"),
            Row(
                Job("`plaudit convert`, CSV to Parquet", convert_command, "csv"),
                {polars_conversion(*pair): THIN for pair in POLARS_CONVERSIONS.items()},
            ),
        ],
    ),
}
