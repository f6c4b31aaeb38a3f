"""Timing and tables, for every benchmark."""

import time

import polars as pl


def timed(work, *arguments, runs=1, **options):
    """The result, and the best time."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        result = work(*arguments, **options)
        times.append(time.perf_counter() - began)
    return result, min(times)


def show(rows: list[dict], *, mean: bool = False, decimals: int = 1) -> None:
    """Print a Markdown table. A mean is given only for columns with no gaps."""
    table = pl.DataFrame(rows, infer_schema_length=None)
    if mean:
        name, *figures = table.columns
        means = [pl.when(pl.col(c).null_count() == 0).then(pl.mean(c)) for c in figures]
        table = pl.concat([table, table.select(pl.lit("mean").alias(name), *means)])
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=-1,
        float_precision=decimals,
        fmt_str_lengths=90,
    ):
        print(str(table).replace("null", "    "), end="\n\n", flush=True)
