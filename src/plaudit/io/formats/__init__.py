"""One module a file format. Each gives tables of cells, and knows nothing of their meaning."""
