def write_workbook(batches, file):
    import polars as pl

    pl.concat(batches).write_excel(file)
