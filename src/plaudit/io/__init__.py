"""Review files in, tables out."""
